"""Under CI a skip is a failure, unless it is for ../shared and that folder is really absent."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT

SKIPS = {
    "tool": '@pytest.mark.skip(reason="needs a browser")\ndef test_it(): pass',
    "library": 'pytest.importorskip("no_such_library")',
    "data": '@pytest.mark.skip(reason="../shared is absent")\ndef test_it(): pass',
}


@pytest.mark.parametrize(
    ("want", "ci", "has_shared", "is_failure"),
    [
        ("tool", "", False, False),
        ("tool", "true", False, True),
        ("library", "true", False, True),
        ("data", "true", False, False),
        ("data", "true", True, True),
    ],
)
def test_a_skip(want, ci, has_shared, is_failure, tmp_path):
    tests = tmp_path / "checkout/tests"
    tests.mkdir(parents=True)
    shutil.copy(ROOT / "tests/conftest.py", tests)
    (tests / "test_one.py").write_text(f"import pytest\n{SKIPS[want]}\n")
    if has_shared:
        (tmp_path / "shared").mkdir()
    environment = os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    finished = subprocess.run([sys.executable, "-m", "pytest"], cwd=tests, env=environment, capture_output=True)
    assert (finished.returncode != 0, b"1 skipped" not in finished.stdout) == (is_failure, is_failure)
