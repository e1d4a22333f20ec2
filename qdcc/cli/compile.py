"""qdcc compile"""

import sys
from pathlib import Path
from typing import Any, Literal

import click

import qdcc
from qdcc.cli import arguments
from qdcc.cli.output import complain, print_json, progress_bar
from qdcc.compiler.options import Format, Pass
from qdcc.support.diagnostics import Message, UsageError, counted, printable
from qdcc.support.files import write_files
from qdcc.support.tables import TERMINAL_ROWS

KEPT = Message(
    "device jobs were sent for circuits that this compile replaces",
    note="those circuits and the record of their jobs are kept in `{path}`",
    help="score them with `qdcc collect {path}`",
    severity="warning",
)


@click.command()
@arguments.file
@click.option("-o", "--output", type=arguments.PATH, metavar="DIR", help="The folder for circuits and manifest.json.")
@arguments.scores
@click.option("--symbolic", is_flag=True, help="Leave the angles as parameters.")
@arguments.circuits
@arguments.choice("--emit", Literal[Format, "ir"], None, "What to write.  [default: qir for Helios, else qasm]")
@arguments.choice("--after", Pass, None, "With --emit ir, the last pass to run.")
@click.option("--verify", is_flag=True, help="Contract each circuit, and fail unless it gives the source's score.")
@arguments.workers
@arguments.json
def compile(
    file: Path,
    output: Path | None,
    emit: Literal[Format, "ir"] | None,
    after: Pass | None,
    verify: bool,
    jobs: int,
    scheduler: str | None,
    json: bool,
    **options: Any,
) -> None:
    """Compile each score of a program to a circuit."""
    if after and emit != "ir":
        raise UsageError("`--after` goes with `--emit ir`")
    if verify and (emit == "ir" or options["symbolic"]):
        raise UsageError("`--verify` needs finished circuits with numeric angles, so not `--emit ir` or `--symbolic`")
    program = qdcc.load(file)
    complain(program.warnings)
    if emit == "ir":
        text = qdcc.ir_text(program, after, **options)
        if output:
            write_files([(output / f"{after or 'final'}.ir", text.encode())])
        elif json:
            print_json({"after": after, "ir": text})
        else:
            print("\n".join(map(printable, text.split("\n"))), end="")
        return

    with progress_bar("compiling") as progress:
        compilation = qdcc.compile(program, jobs=jobs, scheduler=scheduler, progress=progress, **options)
    if verify:
        with progress_bar("verifying") as progress:
            angles = {name: options[name] for name in ("weights", "random_weights")}
            gap = qdcc.verify(program, compilation, jobs=jobs, scheduler=scheduler, progress=progress, **angles)
        print(f"Verified {counted(len(compilation), 'circuit')}: scores differ by at most {gap:.0e}", file=sys.stderr)
    manifest = compilation.write(output, emit) if output else compilation.manifest()
    if output and "earlier" in manifest:
        complain([KEPT.at(None, path=output / manifest["earlier"])])
    if json:
        print_json(manifest)
    elif output:
        compilation.table(TERMINAL_ROWS).print(sys.stdout)
        print(f"Wrote {counted(len(compilation), 'circuit')} and manifest.json to {printable(str(output))}")
    elif len(compilation) == 1:
        sys.stdout.buffer.write(compilation.circuits[0].to_bytes(emit))
        sys.stdout.flush()
        compilation.table(TERMINAL_ROWS).print(sys.stderr)
    else:
        raise UsageError(f"there are {len(compilation):,} circuits, so name a folder for them with `-o DIR`")
