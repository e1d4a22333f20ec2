"""A finished report, as a table or a plot."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from qdcc.support.diagnostics import UsageError, listed
from qdcc.support.files import StrPath, write_files
from qdcc.support.tables import Table, inert_cell
from qdcc.views.report.plot import plotted
from qdcc.views.report.points import Point, SizePoint
from qdcc.views.style import Style

Axis = Literal["size", "cost"]
Format = Literal["png", "svg", "pdf", "csv"]


@dataclass(frozen=True)
class Report:
    """The accuracy of some runs. A notebook shows its plot."""

    by: Axis
    unit: str
    """What sizes or costs are counted in, such as `nouns`."""
    confidence: float
    points: tuple[Point, ...] = field(repr=False)
    style: Style = "colour"

    def to_json(self) -> dict[str, Any]:
        return {"by": self.by, "unit": self.unit, "confidence": self.confidence, "rows": list(map(_row, self.points))}

    def to_csv(self) -> str:
        rows = [{**_row(point), "run": inert_cell(point.run), "unit": inert_cell(self.unit)} for point in self.points]
        writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def table(self) -> Table:
        place = [self.unit] if self.by == "size" else ["round", self.unit, "called"]
        header = ["run", *place, "right", "of", "accuracy", f"{100 * self.confidence:g}% interval"]
        return Table(header, list(map(_cells, self.points)))

    def to_bytes(self, format: Format = "svg") -> bytes:
        if format not in get_args(Format):
            raise UsageError(f"the format must be one of {listed(get_args(Format))}, not `{format}`")
        if format == "csv":
            return self.to_csv().encode()
        return plotted(self.points, self.unit, self.confidence, self.style, format)

    def _repr_svg_(self) -> str:
        return self.to_bytes("svg").decode()

    def save(self, *paths: StrPath) -> None:
        """Write the plot or the table to each file, in the format that its name ends in."""
        write_files([(Path(path), self.to_bytes(format_of(path))) for path in paths])


def format_of(path: StrPath) -> Format:
    formats: tuple[Format, ...] = get_args(Format)
    for format in formats:
        if Path(path).suffix.lower() == f".{format}":
            return format
    raise UsageError(f"a report's name should end in one of {listed(f'.{f}' for f in formats)}, and `{path}` does not")


def _row(point: Point) -> dict[str, Any]:
    row = point._asdict()
    del row["score"]
    return row | point.score._asdict()


def _cells(point: Point) -> list[str]:
    if isinstance(point, SizePoint):
        place = [f"{point.smallest}–{point.largest}" if point.smallest < point.largest else f"{point.smallest}"]
    else:
        spent = "" if point.spent is None else f"{point.spent:,.2f}"
        place = [str(point.round), spent, "" if point.called is None else f"{point.called:,}"]
    right, labelled, accuracy, low, high = point.score
    return [point.run, *place, f"{right:,}", f"{labelled:,}", f"{accuracy:.1%}", f"{low:.1%} to {high:.1%}"]
