"""Tables of results, for a terminal or a page. Cells are shown as typed, and never read as markup."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple, TextIO

from qdcc.support.diagnostics import printable

TERMINAL_ROWS = 12
NOTEBOOK_ROWS = 30
_LONGEST_CELL = 40
_NAME_COLUMNS = 2


class Table(NamedTuple):
    """The first two columns are names, and the rest figures. A row may be shorter than the header."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    footer: Sequence[str] = ()

    def of_total(self, total: int) -> "Table":
        """The table with a last row that counts the rows that it leaves out, if it has fewer than `total`."""
        if len(self.rows) >= total:
            return self
        return self._replace(rows=[*self.rows, [f"and {total - len(self.rows):,} more"]])

    def print(self, file: TextIO | None = None) -> None:
        from rich import box, console, table

        shown = table.Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=bool(self.footer))
        for index, title in enumerate(self.header):
            footer = self.footer[index] if self.footer else ""
            shown.add_column(title, footer, justify="left" if index < _NAME_COLUMNS else "right")
        for row in self.rows:
            shown.add_row(*map(_shortened, row))
        # Wide enough that no figure is ever cut short.
        console.Console(file=file, width=400, markup=False, emoji=False, highlight=False).print(shown)

    def html(self) -> str:
        rows = [*self.rows, self.footer] if self.footer else self.rows
        return html_table(map(html_text, self.header), (html_row(map(html_text, row)) for row in rows))


def html_text(text: str) -> str:
    """A notebook finds no formula between dollar signs that stand in elements of their own."""
    return escape(printable(text)).replace("$", "<span>$</span>")


def html_row(cells: Iterable[str], css_class: str = "") -> str:
    """The cells are HTML already."""
    start = f'<tr class="{css_class}">' if css_class else "<tr>"
    return start + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n"


def html_table(header: Iterable[str], rows: Iterable[str]) -> str:
    """The titles and the rows are HTML already."""
    titles = "".join(f"<th>{title}</th>" for title in header)
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{titles}</tr></thead>\n{"".join(rows)}</table>'


def inert_cell(cell: str) -> str:
    """A spreadsheet would run a name that starts like a formula, so such a name gets a leading quote."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell


def _shortened(cell: str) -> str:
    return printable(cell if len(cell) <= _LONGEST_CELL else cell[: _LONGEST_CELL - 1] + "…")
