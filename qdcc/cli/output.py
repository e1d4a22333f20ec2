"""Results go to standard output, and messages to standard error."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from qdcc.cli.progress_lines import ProgressLines
from qdcc.support.diagnostics import Diagnostic, printable
from qdcc.support.files import write_files

MOST_ROWS = 12
_PATIENCE = 0.5  # seconds before a progress bar appears


def complain(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        print(diagnostic, end="\n\n", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1))


def deliver_source(source: str, output: Path | None, as_json: bool) -> None:
    """Write a program to its file, or else print it."""
    if output:
        write_files([(output, source.encode())])
    if as_json:
        print_json({"file": str(output)} if output else {"source": source})
    elif not output:
        click.echo(source.encode(), nl=False)  # source is UTF-8, whatever the locale


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], footer: Sequence[str] = (), file: TextIO | None = None
) -> None:
    """The first two columns are names, and the rest figures. Cells are shown as typed, never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=bool(footer))
    for index, title in enumerate(header):
        table.add_column(title, footer[index] if footer else "", justify="left" if index < 2 else "right")
    for row in rows:
        table.add_row(*(printable(cell if len(cell) <= 40 else cell[:39] + "…") for cell in row))
    # Wide enough that no figure is ever cut short.
    Console(file=file, width=400, markup=False, emoji=False, highlight=False).print(table)


@contextmanager
def progress_bar(activity: str) -> Iterator[Callable[[int, int], None]]:
    """A callback that takes the amount done and the total. A long job gets a bar on a terminal, and lines elsewhere."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield ProgressLines(activity).update
        return
    start = time.monotonic()
    with ExitStack() as stack:
        bars: list[tuple[Any, Any]] = []

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() - start > _PATIENCE:
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(activity)))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)

        yield update
