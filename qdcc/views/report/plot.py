"""The plot of a report, the size of a column of a paper."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from qdcc.support.figures import figure_bytes
from qdcc.views.drawing.fonts import families_for
from qdcc.views.drawing.scene import shown
from qdcc.views.report.points import Point, SizePoint
from qdcc.views.style import COLOURS, Style

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_INCHES = 4.8, 3.2
_DOTS_PER_INCH = 300
_FONT = "DejaVu Sans"
_MARKERS = "os^DvP*"
_DASHES = ("-", "--", ":", "-.")
_WIDE_RANGE = 10
"""Costs go on a logarithmic axis if the greatest is this many times the least."""
_SETTINGS = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    # Words are shown as typed, and stay text.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}


class _Look(NamedTuple):
    """Runs differ in all three, so that they can be told apart without colour."""

    colour: str
    marker: str
    dashes: str


def plotted(points: Sequence[Point], unit: str, confidence: float, style: Style, format: str) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    runs: dict[str, list[Point]] = {}
    for point in points:
        runs.setdefault(point.run, []).append(point)
    names = list(map(shown, runs)) if len(runs) > 1 else []  # a lone run needs no legend
    unit = shown(unit)
    families = [_FONT, "sans-serif"] if format == "svg" else [_FONT, *families_for([*names, unit])]
    with matplotlib.style.context(["default", {**_SETTINGS, "font.family": families}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently")  # an SVG's viewer finds the fonts
        figure = Figure(_INCHES, layout="constrained")
        axes = figure.subplots()
        positions = sorted({point.position for point in points if point.position is not None})
        spacing = 0.0
        if isinstance(points[0], SizePoint):
            _size_axis(axes, points, unit)
            # Runs stand a little apart, or their intervals would hide one another.
            spacing = min((b - a for a, b in pairwise(positions)), default=1) * min(0.15, 0.6 / len(runs))
        else:
            _cost_axis(axes, positions, unit)
        looks = map(_Look, cycle(COLOURS if style == "colour" else ["black"]), cycle(_MARKERS), cycle(_DASHES))
        handles = [
            _draw_run(axes, own, next(looks), spacing * (index - (len(runs) - 1) / 2))
            for index, own in enumerate(runs.values())
        ]
        _accuracy_axis(axes, points, confidence)
        if names:
            _legend(axes, handles, names)
        return figure_bytes(figure, format, _DOTS_PER_INCH)


def _draw_run(axes: Axes, points: Sequence[Point], look: _Look, shift: float) -> Artist:
    """Draw a run, and give what stands for it in the legend. One without a cost is a level across the plot."""
    accuracies = [point.score.accuracy for point in points]
    lows, highs = [point.score.low for point in points], [point.score.high for point in points]
    xs = [point.position + shift for point in points if point.position is not None]
    if not xs:
        axes.axhspan(lows[0], highs[0], color=look.colour, alpha=0.08, linewidth=0)
        return axes.axhline(accuracies[0], color=look.colour, linestyle=look.dashes, linewidth=1)
    bars: dict[str, Any] = {"color": look.colour, "linewidth": 0.8, "alpha": 0.6}
    axes.vlines(xs, lows, highs, **bars)
    axes.plot([*xs, *xs], [*lows, *highs], linestyle="none", marker="_", markersize=4, **bars)
    dashes = look.dashes if len(xs) > 1 else "none"
    return axes.plot(xs, accuracies, color=look.colour, marker=look.marker, linestyle=dashes, ms=4, lw=1.2)[0]


def _size_axis(axes: Axes, points: Sequence[Point], unit: str) -> None:
    from matplotlib.ticker import MaxNLocator

    sizes = [size for point in points if isinstance(point, SizePoint) for size in (point.smallest, point.largest)]
    margin = max(0.5, 0.04 * (max(sizes) - min(sizes)))
    axes.set_xlim(min(sizes) - margin, max(sizes) + margin)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.set_xlabel(f"{unit.capitalize()} in the story")


def _cost_axis(axes: Axes, costs: Sequence[float], unit: str) -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    least, greatest = costs[0], costs[-1]
    if least > 0 and greatest >= _WIDE_RANGE * least:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if greatest < 1000 * least else (1,)))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_xlim(0, 1.05 * greatest or 1)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set_xlabel(f"Cost ({unit})")


def _accuracy_axis(axes: Axes, points: Sequence[Point], confidence: float) -> None:
    """The axis reaches down to a half at least, so that small differences do not look large."""
    axes.set_ylim(min(0.5, *(point.score.low for point in points)) - 0.02, 1.02)
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.set_ylabel(f"Accuracy, with {100 * confidence:g}% interval")
    axes.grid(axis="y", color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)


def _legend(axes: Axes, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """The legend stands above the plot, where it hides nothing."""
    columns = max(1, min(len(names), 64 // (max(map(len, names)) + 8)))
    # Matplotlib leaves out a label that starts with an underscore, so the names go in afterwards.
    legend = axes.figure.legend(handles, ["run"] * len(names), loc="outside upper center", ncols=columns, frameon=False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
