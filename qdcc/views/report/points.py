"""The points of a report: so many right answers of so many, at a size or at a cost."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qdcc.experiments.statistics.intervals import Tally
from qdcc.ir.readout import Readout
from qdcc.lower.program import Program
from qdcc.support.diagnostics import Message, listed
from qdcc.views.report.runs import Run
from qdcc.views.report.stories import Size, bins_of, story_sizes

OTHER_PROGRAM = Message(
    "`{run}` is not a run of `{program}`", note="{cause}", help="give `--program` the file that was run"
)
NO_COST = Message(
    "no run has a cost",
    note="only a run on a priced device, simulated or real, has `spent`",
    help="give `--program FILE` for accuracy against the size of the story",
)
UNLIKE_COSTS = Message("the runs' costs are in {units}, which cannot share an axis", help="make a report for each unit")


class Accuracy(NamedTuple):
    right: int
    labelled: int
    accuracy: float
    low: float
    high: float
    """`low` and `high` are the ends of Clopper and Pearson's exact interval."""

    @staticmethod
    def of(right: int, labelled: int, confidence: float) -> "Accuracy":
        low, high = Tally(right, labelled, Readout.OUTCOME).bounds((1 - confidence) / 2)
        return Accuracy(right, labelled, right / labelled, low, high)


class SizePoint(NamedTuple):
    """One run's tasks whose stories have a size from `smallest` to `largest`."""

    run: str
    smallest: int
    largest: int
    score: Accuracy

    @property
    def position(self) -> float:
        return (self.smallest + self.largest) / 2


class CostPoint(NamedTuple):
    """One run after a round. Exact scores have no cost, and call nothing."""

    run: str
    round: int
    spent: float | None
    called: int | None
    score: Accuracy

    @property
    def position(self) -> float | None:
        return self.spent


Point = SizePoint | CostPoint


def size_points(runs: Sequence[Run], program: Program, size: Size, bins: int, confidence: float) -> list[SizePoint]:
    """All runs share the bins, so that they can be compared."""
    for run in runs:
        _require_run_of(program, run)
    sizes = story_sizes(program, size)
    spans = bins_of([sizes[task] for run in runs for task in run.marks], bins)
    points = []
    for run in runs:
        for span in spans:
            if marks := _marks_within(span, run, sizes):
                points.append(SizePoint(run.name, span[0], span[-1], Accuracy.of(sum(marks), len(marks), confidence)))
    return points


def _marks_within(span: range, run: Run, sizes: Mapping[str, int]) -> list[bool]:
    return [mark for task, mark in run.marks.items() if sizes[task] in span]


def _require_run_of(program: Program, run: Run) -> None:
    """Generated programs name their tasks alike, so the right answers are compared too."""
    for task, label in run.expects.items():
        if task not in program.tasks:
            cause = f"the program has no task `{task}`"
        elif program.tasks[task].expects != label:
            cause = f"the task `{task}` expects `{label}` in the run, but not in the program"
        else:
            continue
        raise OTHER_PROGRAM.error(run=run.name, program=program.name, cause=cause)


def cost_points(runs: Sequence[Run], confidence: float) -> list[CostPoint]:
    return [
        CostPoint(run.name, number, stage.spent, stage.called, Accuracy.of(stage.right, stage.labelled, confidence))
        for run in runs
        for number, stage in enumerate(run.stages, 1)
    ]


def shared_unit(runs: Sequence[Run]) -> str:
    units = list(dict.fromkeys(run.unit for run in runs if run.unit))
    if not units:
        raise NO_COST.error()
    if len(units) > 1:
        raise UNLIKE_COSTS.error(units=listed(units))
    return units[0]
