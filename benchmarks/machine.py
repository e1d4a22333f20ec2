"""What the figures were measured on."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

from qdcc.support.limits import cores

LIBRARIES = ("qdcc", "numpy", "qiskit", "qiskit-ibm-runtime", "pytket", "pytket-quantinuum")


def described() -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"{cores()} cores of {_processor()}, {platform.system()}, Python {platform.python_version()}, {versions}"


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*:\s*(.+)", details.read_text(), re.MULTILINE) if details.is_file() else None
    return found[1] if found else platform.processor() or platform.machine()
