"""The options of a simulated run, besides those of its compile."""

from dataclasses import dataclass
from numbers import Integral, Real

from qdcc.compiler.options import CompileOptions
from qdcc.experiments.checks import require_share, require_shots
from qdcc.experiments.planning.planner import ROUNDS, Goal
from qdcc.experiments.statistics.intervals import CONFIDENCE
from qdcc.support.diagnostics import UsageError

SHOTS = 1000
DELTA = 0.05
MAX_SECONDS = 60.0
_LEAST_EPSILON = 1e-6


class RunOptions(CompileOptions, total=False):
    """The options of `qdcc run`. `RunSettings` has their defaults."""

    shots: int | None
    epsilon: float | None
    delta: float | None
    budget: float | None
    until_called: bool
    rounds: int | None
    stitch: bool | None
    seed: int
    noise: bool
    confidence: float
    max_seconds: float


@dataclass(frozen=True)
class RunSettings:
    shots: int | None = None
    epsilon: float | None = None
    delta: float | None = None
    budget: float | None = None
    until_called: bool = False
    rounds: int | None = None
    stitch: bool | None = None
    """By default, only a planned run is stitched."""
    seed: int = 0
    noise: bool = False
    confidence: float = CONFIDENCE
    max_seconds: float = MAX_SECONDS

    def check(self, options: CompileOptions) -> None:
        """Refuse a setting that is wrong by itself, or together with these options."""
        if self.goal and (self.shots is not None or self.epsilon is not None):
            raise UsageError("`budget` and `until_called` choose the shots, so leave out `shots` and `epsilon`")
        if self.rounds is not None and not self.goal:
            raise UsageError("`rounds` goes with `budget` or `until_called`")
        if self.stitch and self.epsilon is not None:
            raise UsageError("`stitch` does not go with `epsilon`; `until_called` chooses shots, and stitches")
        if self.epsilon is None:
            if self.delta is not None:
                raise UsageError("`delta` goes with `epsilon`")
            require_shots(self.fixed_shots)
        elif self.shots is not None:
            raise UsageError("give `shots`, or `epsilon` to choose them, but not both")
        elif require_share("epsilon", self.epsilon) < _LEAST_EPSILON:
            raise UsageError(f"`epsilon` must be at least {_LEAST_EPSILON:g}; `qdcc eval` gives exact scores")
        require_share("delta", self.risk)
        require_share("confidence", self.confidence)
        if not isinstance(self.seed, Integral):
            raise UsageError(f"`seed` must be a whole number, not `{self.seed}`")
        if not (isinstance(self.max_seconds, Real) and self.max_seconds > 0):
            raise UsageError("`max_seconds` must be above 0")
        if options.get("symbolic"):
            raise UsageError("a circuit with symbolic angles cannot be run")
        if self.noise and options.get("target") == "logical":
            raise UsageError("the target `logical` has no device, and so no noise; choose another target")

    @property
    def fixed_shots(self) -> int:
        """The shots of each circuit if no `epsilon` chooses them."""
        return SHOTS if self.shots is None else self.shots

    @property
    def risk(self) -> float:
        """The chance of missing `epsilon`."""
        return DELTA if self.delta is None else self.delta

    @property
    def goal(self) -> Goal | None:
        """What the planner is to aim for, if it chooses the shots."""
        if self.budget is None and not self.until_called:
            return None
        return Goal(self.budget, self.until_called, self.confidence, ROUNDS if self.rounds is None else self.rounds)

    @property
    def stitches(self) -> bool:
        return self.goal is not None if self.stitch is None else self.stitch
