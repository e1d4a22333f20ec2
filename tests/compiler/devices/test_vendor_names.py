"""A device brings its own gates, formats, costs and noise, so other modules have no need to name a vendor."""

import ast
import re

from tests.helpers import ROOT

VENDORS = re.compile(r"quantinuum|helios|hqc|hqslib|nexus|ibm|\bH2-|\biqm\b|ionq", re.IGNORECASE)
OWN_MODULES = re.compile(
    r"(devices|vendors)/(quantinuum|nexus|helios|emulators|ibm\w*|registry|calibrations)\.py|hardness/hqslib\.py"
)
ALLOWED = {
    "compiler/options.py": {"quantinuum", "ibm"},  # the names of the targets
    "compiler/cost.py": {"hqc"},  # `cost.hqc` and `cost.hqc_per_shot`
    "hardness/qasm.py": {"quantinuum", "hqslib"},  # it reads a user's file in that dialect
    "hardness/messages.py": {"hqslib"},
}


def vendors_in(source):
    """The vendors that a module names in its code. Its prose, and the help of its options, may name any."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
        elif isinstance(node, ast.FunctionDef):
            node.decorator_list = []
        elif isinstance(node, ast.keyword) and node.arg == "help":
            node.value = ast.Constant("")
    return {name.lower() for name in VENDORS.findall(ast.unparse(tree))}


def test_a_test_for_a_vendor_is_seen():
    assert vendors_in('"""Not for Helios."""\nis_physical = device.target == "ibm"') == {"ibm"}


def test_only_their_own_modules_name_vendors():
    named = {}
    for path in (ROOT / "qdcc").rglob("*.py"):
        name, source = path.relative_to(ROOT / "qdcc").as_posix(), path.read_text("utf-8")
        if VENDORS.search(source) and not OWN_MODULES.search(name):
            named[name] = vendors_in(source) - ALLOWED.get(name, set())
    assert {name: vendors for name, vendors in named.items() if vendors} == {}
