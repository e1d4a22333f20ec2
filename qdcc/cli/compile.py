"""qdcc compile"""

import sys
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, TextIO

import click

import qdcc
from qdcc.cli import arguments
from qdcc.cli.output import MOST_ROWS, complain, print_json, print_table, progress_bar
from qdcc.support.diagnostics import Message, UsageError, counted, printable
from qdcc.support.files import write_files
from qdcc.support.options import Format, Pass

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
        _summarise(compilation, sys.stdout)
        print(f"Wrote {counted(len(compilation), 'circuit')} and manifest.json to {printable(str(output))}")
    elif len(compilation) == 1:
        sys.stdout.buffer.write(compilation.circuits[0].to_bytes(emit))
        sys.stdout.flush()
        _summarise(compilation, sys.stderr)
    else:
        raise UsageError(f"there are {len(compilation):,} circuits, so name a folder for them with `-o DIR`")


def _summarise(compilation: "qdcc.Compilation", file: TextIO) -> None:
    costs = [compiled.cost for compiled in compilation]
    columns: dict[str, tuple[str, list[float | None]]] = {
        "qubits": (".1f", [cost.qubits for cost in costs]),
        "2q gates": (".1f", [cost.two_qubit_gates for cost in costs]),
        "2q depth": (".1f", [cost.two_qubit_depth for cost in costs]),
        "depth": (".1f", [cost.depth for cost in costs]),
        "HQC/1000 shots": (".1f", [cost.hqc(1000) for cost in costs]),
        "fidelity": (".3f", [cost.fidelity for cost in costs]),
        "pass chance": (".3g", [compiled.pass_chance for compiled in compilation]),
        "shots a pass": (",.4g", [c.pass_chance and 1 / c.pass_chance for c in compilation]),
        "qubits saved": (".1f", [c.unoptimised.qubits - c.cost.qubits for c in compilation]),
        "2q saved": (".1f", [c.unoptimised.two_qubit_gates - c.cost.two_qubit_gates for c in compilation]),
    }
    if compilation.options["level"] == 3:
        columns["boxes folded"] = (".1f", [cost.folded for cost in costs])
    known = {name: column for name, column in columns.items() if any(value is not None for value in column[1])}

    def cell(value: float | None, form: str) -> str:
        return "" if value is None else format(value, "d" if isinstance(value, int) else form)

    rows = [
        [compiled.task, compiled.label, *(cell(values[index], form) for form, values in known.values())]
        for index, compiled in enumerate(compilation.circuits[:MOST_ROWS])
    ]
    if len(costs) > MOST_ROWS:
        rows.append([f"and {len(costs) - MOST_ROWS:,} more"])
    means = ["mean", "", *(format(fmean(v for v in values if v is not None), form) for form, values in known.values())]
    print_table(["task", "label", *known], rows, means if len(costs) > 1 else (), file)
