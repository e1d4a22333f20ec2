"""What `import qdcc` offers, and what a wheel holds."""

import ast
import re
import tomllib
from inspect import isfunction, signature

import qdcc
from tests.helpers import ROOT


def test_a_type_checker_sees_every_export():
    tree = ast.parse((ROOT / "qdcc/__init__.py").read_text("utf-8"))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    assert {name.asname for node in imports for name in node.names if name.asname} == {*qdcc.__all__, "ir", "testing"}


def test_every_result_type_is_exported():
    functions = [value for name in qdcc.__all__ if isfunction(value := getattr(qdcc, name))]
    results = {name for each in functions for name in re.findall(r"\b[A-Z]\w+", str(signature(each).return_annotation))}
    assert {"Run", "Trial"} < results
    assert results - set(qdcc.__all__) == {"TorchModule"}  # naming it would need PyTorch


def test_the_wheel_has_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "qdcc").rglob("__init__.py")}
    assert set(listed) == found | {"qdcc.grammar", "qdcc.stdlib"}
