"""From what a user asks for to a report."""

from collections.abc import Mapping, Sequence
from typing import Any

from qdcc.experiments.checks import require_share
from qdcc.experiments.statistics.intervals import CONFIDENCE
from qdcc.lower.program import Program
from qdcc.support.diagnostics import UsageError
from qdcc.support.files import StrPath
from qdcc.support.keywords import require_choice
from qdcc.views.report.points import cost_points, shared_unit, size_points
from qdcc.views.report.report import Axis, Report
from qdcc.views.report.runs import RunLike, read_runs
from qdcc.views.report.stories import BINS, Size
from qdcc.views.style import Style


def report_of(
    runs: Sequence[RunLike],
    by: Axis | None,
    program: Program | None,
    size: Size = "nouns",
    bins: int = BINS,
    names: Sequence[str] = (),
    confidence: float = CONFIDENCE,
    style: Style = "colour",
) -> Report:
    """The report that `qdcc.report` gives for these arguments."""
    by = by or ("size" if program else "cost")
    require_choice("by", by, Axis)
    require_choice("size", size, Size)
    require_choice("style", style, Style)
    require_share("confidence", confidence)
    if bins < 1:
        raise UsageError(f"`bins` must be at least 1, not {bins}")
    if by == "cost":
        read = read_runs(runs, names)
        return Report(by, shared_unit(read), confidence, tuple(cost_points(read, confidence)), style)
    if program is None:
        raise UsageError("the sizes of the stories come from their source, so give it with `--program FILE`")
    points = size_points(read_runs(runs, names), program, size, bins, confidence)
    return Report(by, size, confidence, tuple(points), style)


def plot_run(document: Mapping[str, Any], program: Program, path: StrPath) -> None:
    """Plot one run from its JSON: against cost if it was planned and billed, and otherwise against size."""
    by: Axis = "cost" if document.get("history") and document.get("unit") else "size"
    confidence = document.get("confidence", CONFIDENCE)
    report_of([document], by, program, names=[program.name], confidence=confidence).save(path)
