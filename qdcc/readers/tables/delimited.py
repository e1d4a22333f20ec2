"""Cutting a table into rows of cells, so that a quotation mark in a text swallows no row."""

import csv
import re
from collections.abc import Collection, Sequence
from io import StringIO
from itertools import accumulate
from typing import NamedTuple

from qdcc.readers.options import Quoting
from qdcc.readers.tables import messages
from qdcc.support.diagnostics import Diagnostic, Source, Span, counted


class Line(NamedTuple):
    """One row of a table, which quotes may spread over several lines of its file."""

    span: Span
    cells: list[str]

    @property
    def text(self) -> str:
        return self.span.source.text[self.span.start : self.span.end].strip("\n")


class Table(NamedTuple):
    delimiter: str
    titles: list[Line]
    header: Line
    """If the file has none, this has the columns' numbers."""
    rows: list[Line]
    broken: list[Diagnostic]
    """The rows whose quotes do not close."""

    @property
    def width(self) -> int:
        return 1 + max(index for index, name in enumerate(self.header.cells) if name.strip())

    def fits(self, row: Line) -> bool:
        width = self.width
        return len(row.cells) >= width and not "".join(row.cells[width:]).strip()

    def faults(self) -> list[Diagnostic]:
        found = list(self.broken)
        for span, cells in self.titles:
            if all(cell.strip() for cell in cells) and len(cells) >= self.width:
                found.append(messages.BAD_ROW.at(span, cause="it fills every column, but stands above the header"))
        for row in self.rows:
            if not self.fits(row):
                cause = f"it has {counted(len(row.cells), 'cell')}, where {self.width} are expected"
                found.append(messages.BAD_ROW.at(row.span, cause=cause))
        return found


class Swallowing(NamedTuple):
    """Rows whose quoted cell runs over lines that could be rows themselves."""

    likely: list[Line]
    """Several of their lines have a label that the table uses."""
    possible: list[Line]
    """Their lines only have the right number of cells."""


def lines_of(source: Source, delimiter: str, quoting: Quoting) -> tuple[list[Line], list[Diagnostic]]:
    """The rows that are not blank, and an error for each whose quotes do not close."""
    lines = StringIO(source.text).readlines()
    starts = [0, *accumulate(map(len, lines))]
    csv.field_size_limit(max(csv.field_size_limit(), len(source.text)))
    quote = '"' if quoting == "csv" else None
    # Strict, since a quote that is left open would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
    rows, broken = [], []
    while (first := reader.line_num) < len(lines):
        try:
            if "".join(cells := next(reader)).strip():
                rows.append(Line(Span(source, starts[first], starts[reader.line_num]), cells))
        except csv.Error as error:
            broken.append(messages.BAD_QUOTES.at(Span(source, starts[first], starts[first + 1]), cause=error))
    return rows, broken


def swallowing(table: Table, label_column: int | None) -> Swallowing:
    labels: set[str] = set()
    if label_column is not None:
        labels = {row.cells[label_column].strip().casefold() for row in table.rows if table.fits(row)} - {""}
    found, boundary = Swallowing([], []), _cell_boundary(table)
    for row in table.rows:
        lines = [boundary.split(line) for line in row.text.split("\n") if line.strip()]
        if len(lines) < 2 or table.width < 2:
            continue
        if label_column is not None and sum(_has_label(line, table.width, label_column, labels) for line in lines) > 1:
            found.likely.append(row)
        elif all(_is_like_a_row(line, table.width, label_column) for line in lines):
            found.possible.append(row)
    return found


def shows_quoting(table: Table, doubtful: Swallowing) -> bool:
    """Whether the table has quotes that only a program would write: around its header, or with a need for them."""
    spans = {row.span for row in (*doubtful.likely, *doubtful.possible)}
    for row in table.rows:
        if any('"' in cell and '"' + cell.replace('"', '""') + '"' in row.text for cell in row.cells):
            return True
        if row.span not in spans and any("\n" in cell or "\t" in cell for cell in row.cells):
            return True
    return any(f'"{name}"' in table.header.text for name in table.header.cells)


def _cell_boundary(table: Table) -> re.Pattern[str]:
    """A comma before a space is a sentence's own, as in "Yes, of course", unless the table spaces its cells so."""
    spaced = f"{table.delimiter} "
    outside_quotes = (re.sub(r'"[^"]*"', '""', row.text) for row in (table.header, *table.rows))
    may_be_spaced = table.delimiter == "\t" or any(spaced in text for text in outside_quotes)
    return re.compile(re.escape(table.delimiter) + ("" if may_be_spaced else "(?! )"))


def _has_label(cells: Sequence[str], width: int, column: int, labels: Collection[str]) -> bool:
    """A text with commas has too many cells, so the column is also counted from the right."""
    if len(cells) < width:
        return False
    return any(cells[index].strip('" ').casefold() in labels for index in (column, column - width))


def _is_like_a_row(cells: Sequence[str], width: int, column: int | None) -> bool:
    """In a text a space follows each comma, and a label is one word."""
    if len(cells) != width or any(cell.startswith(" ") for cell in cells[1:]):
        return False
    return column is None or bool(re.fullmatch(r"\S+", cells[column]))
