"""The oracles' options. This imports nothing heavy, so `--help` stays quick."""

from typing import Literal

from qdcc.support.diagnostics import UsageError

Construction = Literal["cheapest", "narrowest", "paper"]
OracleFormat = Literal["qasm", "qasm2", "qasm3", "pytket"]

PRECISIONS = range(2, 33)
"""The bits of an angle. Finer steps would drown in the rounding of floats."""
DEFAULT_PRECISION = 12
DEFAULT_ERROR = 0.1
"""With no precision given, bits are added to the default until the error bound is within this."""

REPORT = "oracle.json"


def file_names(format: OracleFormat) -> dict[str, str]:
    return {name: f"{name}.{'tket.json' if format == 'pytket' else 'qasm'}" for name in "VW"}


def require_precision(precision: int) -> None:
    if not isinstance(precision, int) or precision not in PRECISIONS:
        raise UsageError(f"the precision must be from {PRECISIONS[0]} to {PRECISIONS[-1]} bits, not {precision}")
