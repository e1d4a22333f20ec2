"""The options of a search, and their limits."""

from dataclasses import dataclass
from typing import Literal

from qdcc.oracles.options import require_sizes
from qdcc.oracles.search.estimator import MOST_ESTIMATES
from qdcc.support.diagnostics import UsageError
from qdcc.support.keywords import require_choice

Simulator = Literal["auto", "aer", "closed-form"]

EPSILON = 0.1
_LEAST_EPSILON = 0.001
_MOST_PHASE_BITS = 16


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """A number that is None is worked out from `epsilon`."""

    seed: int
    epsilon: float
    phase_bits: int | None
    estimates: int | None
    precision: int | None
    simulator: Simulator

    def __post_init__(self) -> None:
        require_choice("simulator", self.simulator, Simulator)
        if not _LEAST_EPSILON <= self.epsilon < 1:
            raise UsageError(f"`epsilon` must be at least {_LEAST_EPSILON} and below 1, not {self.epsilon}")
        if self.phase_bits is not None and not 1 <= self.phase_bits <= _MOST_PHASE_BITS:
            raise UsageError(f"there can be from 1 to {_MOST_PHASE_BITS} phase bits, not {self.phase_bits}")
        if self.estimates is not None and self.estimates not in range(1, MOST_ESTIMATES + 1, 2):
            raise UsageError(
                f"a median needs an odd number of estimates from 1 to {MOST_ESTIMATES}, not {self.estimates}"
            )
        require_sizes(self.precision, max_qubits=None)
