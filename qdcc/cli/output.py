"""Results go to standard output, and messages to standard error."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from qdcc.cli.progress_lines import ProgressLines
from qdcc.support.diagnostics import Diagnostic
from qdcc.support.files import write_files
from qdcc.support.progress import Progress

_SECONDS_BEFORE_A_BAR = 0.5


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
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


@contextmanager
def progress_bar(activity: str) -> Iterator[Progress]:
    """A callback that takes the amount done and the total. A long job gets a bar on a terminal, and lines elsewhere."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield ProgressLines(activity).update
        return
    start = time.monotonic()
    with ExitStack() as stack:
        bars: list[tuple[Any, Any]] = []

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() - start > _SECONDS_BEFORE_A_BAR:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(activity)))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)

        yield update
