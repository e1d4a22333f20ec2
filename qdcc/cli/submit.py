"""qdcc submit"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import qdcc
from qdcc.cli import arguments
from qdcc.cli.output import complain, print_json, progress_bar
from qdcc.support.diagnostics import counted, printable

if TYPE_CHECKING:
    from qdcc.experiments.vendors.quotes import Quote


@click.command()
@arguments.folder
@click.option("--shots", type=int, required=True, metavar="N", help="For each circuit, with those already sent.")
@click.option(
    "--max-cost", type=float, metavar="COST", help="Spend at most so many HQC, or seconds at IBM, with those sent."
)
@click.option("-y", "--yes", is_flag=True, help="Accept the estimated cost and its margin.")
@click.option("--device", metavar="NAME", help="Another device than the one compiled for, such as H2-2E.")
@click.option("--local", is_flag=True, help="Rehearse on IBM's snapshot of the device, on this computer.")
@click.option("--project", default="qdcc", show_default=True, metavar="NAME", help="The project in Nexus.")
@click.option("--instance", metavar="NAME", help="The IBM instance that pays, by its name or CRN.")
@click.option("--group", metavar="NAME", help="The Nexus group that pays.")
@click.option("--retry", is_flag=True, help="Send the shots of failed jobs again.")
@arguments.tasks
@arguments.json
def submit(folder: Path, max_cost: float | None, yes: bool, tasks: tuple[str, ...], json: bool, **options: Any) -> None:
    """Send a folder of compiled circuits to a device."""

    def confirm(quote: "Quote") -> bool:
        is_approved = yes or max_cost is not None or quote.is_local
        if not is_approved and not (sys.stdin and sys.stdin.isatty()):
            return False
        click.echo(printable(f"{quote}."), err=True)
        return is_approved or click.confirm("Submit?", err=True)

    with progress_bar("submitting") as progress:
        submission = qdcc.submit(
            folder, max_cost=max_cost, confirm=confirm, tasks=tasks or None, progress=progress, **options
        )
    complain(submission.warnings)
    if json:
        print_json(submission.to_json())
        return
    record = printable(shlex.join([str(folder), "--device", submission.quote.device]))
    print(f"Sent {counted(len(submission.sent), 'job')}, after {len(submission.earlier):,} sent before.")
    if failed := sum(job.failure is not None for job in submission.earlier if not options["retry"]):
        print(f"{counted(failed, 'earlier job')} failed or stopped; `--retry` sends again what is still owed.")
    print(f"The ids are in jobs.json. Fetch the scores with `qdcc collect {record}`.")
