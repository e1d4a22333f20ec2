"""qdcc report"""

from pathlib import Path
from typing import Any

import click

import qdcc
from qdcc.cli import arguments
from qdcc.cli.output import print_json
from qdcc.support.diagnostics import printable
from qdcc.support.files import require_apart
from qdcc.views.report.report import Axis, format_of
from qdcc.views.report.stories import BINS, Size
from qdcc.views.style import Style


@click.command()
@click.argument("runs", nargs=-1, required=True, type=arguments.PATH, metavar="RUN.json...")
@click.option(
    "-o",
    "--output",
    "outputs",
    type=arguments.PATH,
    metavar="FILE",
    multiple=True,
    help="A .png, .svg or .pdf plot, or a .csv table. May be repeated.",
)
@arguments.choice("--by", Axis, None, "What to set accuracy against (default size with --program, or else cost).")
@click.option("--program", type=arguments.PATH, metavar="FILE", help="The source that was run, for its stories' sizes.")
@arguments.choice("--size", Size, "nouns", "What to count in a story.")
@click.option("--bins", default=BINS, show_default=True, metavar="N", help="Group the sizes into at most N bins.")
@click.option("--name", "names", metavar="NAME", multiple=True, help="What to call each run, in order.")
@arguments.confidence
@arguments.choice("--style", Style, "colour", "Monochrome is for print.")
@arguments.json
def report(runs: tuple[Path, ...], outputs: tuple[Path, ...], json: bool, **options: Any) -> None:
    """Tabulate and plot accuracy against story size or cost.

    Each run is what `eval`, `run` or `collect` printed with --json.
    """
    for output in outputs:
        format_of(output)
        require_apart(output, [*runs, options["program"]])
    result = qdcc.report(runs, **options)
    result.save(*outputs)
    if json:
        print_json({**result.to_json(), "files": list(map(str, outputs))})
        return
    result.table().print()
    for output in outputs:
        print(f"Wrote {printable(str(output))}")
