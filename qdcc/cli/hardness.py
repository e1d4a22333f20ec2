"""qdcc hardness"""

from pathlib import Path
from typing import Any

import click

import qdcc
from qdcc.api.hardness import TOLERANCE
from qdcc.cli import arguments
from qdcc.cli.output import print_json
from qdcc.support.diagnostics import listed, printable

_TITLES = ("One qubit a wire", "Proper nouns", "Dense adjectives", "Entangling verb")


@click.command()
@arguments.file
@click.option("--weights", type=arguments.PATH, metavar="FILE", help="The words' angles, if FILE is a program.")
@click.option("--random-weights", type=int, metavar="SEED", help="Use random angles.")
@click.option("--tolerance", default=TOLERANCE, show_default=True, metavar="T", help="The largest margin that is zero.")
@arguments.json
def hardness(file: Path, json: bool, **options: Any) -> None:
    """Test whether question answering with some words is BQP-hard. FILE is a weights file or a program."""
    result = qdcc.check_hardness(file, **options)
    if json:
        print_json(result.to_json())
        return
    for number, (title, condition) in enumerate(zip(_TITLES, result.conditions.values(), strict=True), 1):
        details = [condition.finding]
        if condition.witnesses:
            details.append(f"witnessed by {listed(condition.witnesses)}")
        details += [f"margin {name.replace('_', ' ')}: {margin:.3g}" for name, margin in condition.margins]
        print(printable(f"{number}. {title:<17} {'yes' if condition.holds else 'no ':<4} {'; '.join(details)}"))
    for reason in dict.fromkeys(reason for _, reason in result.skipped):
        print(printable(f"Left out, as {reason}: {listed(key for key, why in result.skipped if why == reason)}"))
    if result.assumed:
        print(f"The file records no model, so `{result.assumed}` was assumed. For another, give the program too.")
    if result.hard:
        print("All four conditions hold: question answering with these words is BQP-hard in the worst case.")
    else:
        print("Not shown to be hard: these words do not meet all four conditions.")
