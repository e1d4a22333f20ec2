"""A simulated run's scores, with what a device would have billed for them."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from qdcc.experiments.statistics.estimates import Estimates
from qdcc.experiments.stitching.files import write_programs
from qdcc.experiments.stitching.programs import Programs
from qdcc.support.files import StrPath


class Milestone(NamedTuple):
    """Where a planned run stood after one round."""

    spent: float
    accuracy: float | None
    right: int
    labelled: int
    called: int

    @staticmethod
    def of(estimates: Estimates, spent: float) -> "Milestone":
        marks, called = estimates.marks, sum(not is_close for is_close in estimates.too_close.values())
        return Milestone(spent, estimates.accuracy, sum(marks), len(marks), called)


@dataclass(frozen=True)
class Run(Estimates):
    unit: str = ""
    history: tuple[Milestone, ...] = field(default=(), repr=False)
    programs: tuple[Programs, ...] = field(default=(), repr=False, compare=False)
    """The programs that ran in each round."""

    @property
    def spent(self) -> float:
        """The bill for every program that ran, fees included."""
        return sum(programs.cost for programs in self.programs)

    @property
    def rounds(self) -> int:
        return len(self.programs)

    def keep(self, folder: StrPath) -> None:
        """Write each program that ran, and `programs.json`, from which anyone can work out the bill."""
        write_programs(folder, chain.from_iterable(self.programs))

    def to_json(self) -> dict[str, Any]:
        history = {"history": [milestone._asdict() for milestone in self.history]} if self.history else {}
        return {**super().to_json(), "spent": self.spent, "unit": self.unit, "rounds": self.rounds, **history}
