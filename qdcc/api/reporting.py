"""Accuracy against the size of the story or the cost of the run."""

from collections.abc import Sequence

from qdcc.api.programs import ProgramLike, load
from qdcc.experiments.statistics.intervals import CONFIDENCE
from qdcc.support.keywords import checks_keywords
from qdcc.views.report.choices import report_of
from qdcc.views.report.report import Axis, Report
from qdcc.views.report.runs import RunLike
from qdcc.views.report.stories import BINS, Size
from qdcc.views.style import Style


@checks_keywords()
def report(
    runs: RunLike | list[RunLike] | tuple[RunLike, ...],
    *,
    by: Axis | None = None,
    program: ProgramLike | None = None,
    size: Size = "nouns",
    bins: int = BINS,
    names: Sequence[str] = (),
    confidence: float = CONFIDENCE,
    style: Style = "colour",
) -> Report:
    """The accuracy of one run or several, with exact intervals: by size if there is a `program`, or else by cost.

    A run is a result of `evaluate`, `run` or `collect`, its JSON, or a file of that JSON.
    """
    several = runs if isinstance(runs, list | tuple) else [runs]
    names = [names] if isinstance(names, str) else names
    return report_of(several, by, None if program is None else load(program), size, bins, names, confidence, style)
