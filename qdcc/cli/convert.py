"""qdcc convert"""

from pathlib import Path
from typing import Any

import click

from qdcc.api.converting import from_lambeq, weights_path
from qdcc.cli import arguments
from qdcc.cli.output import deliver_source, print_diagnostics, print_json
from qdcc.readers.lambeq.converting import Kind
from qdcc.support.diagnostics import UsageError
from qdcc.support.files import require_apart


@click.command()
@click.argument("files", nargs=-1, required=True, type=arguments.PATH)
@click.option("--ansatz", required=True, metavar="CIRCUIT", help="lambeq's ansatz, such as 'iqp(layers = 1)'.")
@click.option("--qubits", default="1", metavar="N|n=N,s=M", help="For each wire, or by type. By default 1.")
@click.option("--ancillas", default="0", metavar="N|WORD=N,…", help="lambeq's n_ancillas. By default 0.")
@click.option(
    "--single-qubit-params", default=3, show_default=True, metavar="N", help="The angles of a one-qubit word."
)
@click.option("--discard", is_flag=True, help="Discard spare outputs, as with lambeq's discard=True.")
@click.option("--weights", type=arguments.PATH, metavar="FILE", help="JSON that maps each symbol to its value.")
@click.option("--labels", type=arguments.PATH, metavar="FILE", help="A JSON list with a label for each diagram.")
@click.option(
    "--hole", "holes", multiple=True, metavar="WORD(NOUN,…)", help="A hole's wires, where several fit. May be repeated."
)
@arguments.choice("--kind", Kind, None, "The task for each diagram. By default discourses, if all can be.")
@click.option("-o", "--output", type=arguments.PATH, metavar="FILE", help="Where to write, if not standard output.")
@arguments.json
def convert(files: tuple[Path, ...], output: Path | None, json: bool, **options: Any) -> None:
    """Turn lambeq's diagrams, saved as JSON, into a program.

    The weights go beside it, in NAME.weights.json.
    """
    inputs = [*files, options["weights"], options["labels"]]
    require_apart(output, inputs)
    if options["weights"] and not output:
        raise UsageError("`--weights` needs `-o FILE`, since the converted weights are written beside the program")
    if options["weights"] and output:
        require_apart(weights_path(output), inputs)
    conversion = from_lambeq(files, **options)
    print_diagnostics(conversion.warnings)
    if not output:
        deliver_source(conversion.source, None, json)
        return
    written = conversion.write(output)
    if json:
        print_json(dict(zip(("file", "weights"), map(str, written), strict=False)))
