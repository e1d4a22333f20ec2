"""qdcc collect"""

from pathlib import Path
from typing import Any, Literal

import click

import qdcc
from qdcc.cli import arguments
from qdcc.cli.run import show


@click.command()
@arguments.folder
@click.option("--counts", type=arguments.PATH, metavar="FILE", help="Score these counts, in JSON or CSV, not the jobs.")
@arguments.choice(
    "--bit-order",
    Literal["qiskit", "pytket", "integer"],
    None,
    "Qiskit puts bit 0 last, and pytket first. Helios gives integers.",
)
@click.option("--device", metavar="NAME", help="Whose jobs to score, if there are several devices'.")
@arguments.confidence
@arguments.tasks
@arguments.json
def collect(folder: Path, tasks: tuple[str, ...], json: bool, **options: Any) -> None:
    """Score the finished jobs of a folder, or counts of your own."""
    collection = qdcc.collect(folder, tasks=tasks or None, **options)
    show(collection, json)
    if not json and collection.bill:
        print(collection.bill)
