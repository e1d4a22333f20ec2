"""Checks of the options that simulated runs and device runs share."""

from numbers import Integral, Real

from qdcc.experiments.statistics.passing import MOST_SIMULATED
from qdcc.support.diagnostics import UsageError


def require_shots(shots: object) -> int:
    if not isinstance(shots, Integral) or not 1 <= int(shots) <= MOST_SIMULATED:
        raise UsageError(f"`shots` must be a whole number from 1 to {MOST_SIMULATED:.0e}, not `{shots}`")
    return int(shots)


def require_share(name: str, value: float) -> float:
    if not (isinstance(value, Real) and 0 < value < 1):
        raise UsageError(f"`{name}` must be above 0 and below 1, not `{value}`")
    return value
