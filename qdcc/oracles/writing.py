"""Writing routines as a stream of text, in memory that does not grow with their length."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from qdcc.compiler.formats.qasm import qasm2, qasm3
from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import Gate
from qdcc.oracles.choices import REPORT, OracleFormat, file_names
from qdcc.oracles.routine import Parity, Routine, Scan, Walk, digits, flip
from qdcc.support import limits
from qdcc.support.diagnostics import Message, QdccError, UsageError, listed
from qdcc.support.files import StrPath, json_bytes, read_json, write_files

if TYPE_CHECKING:
    from qdcc.oracles.devices import Placed

FOREIGN_REPORT = Message("`{path}` is not from qdcc, so it is left alone", help="choose another output folder")
TOO_LONG = Message(
    "{name} has {gates:,} gates, and the limit for writing is {limit:,}",
    help="leave out `-o` to count it, or {limit.raising}",
)

Line = Callable[[Gate], str]


def write_oracle(
    routines: Mapping[str, Routine],
    placed: Mapping[str, Placed],
    report: dict[str, Any],
    folder: StrPath,
    format: OracleFormat,
) -> dict[str, Any]:
    if format not in get_args(OracleFormat):
        raise UsageError(f"the format must be one of {listed(get_args(OracleFormat))}, not `{format}`")
    path = Path(folder, REPORT)
    if path.is_file() and not _is_report(path):
        raise FOREIGN_REPORT.error(path=path)
    for name, routine in routines.items():
        if (gates := sum(routine.counts) - routine.counts.t_gates) > limits.ORACLE_GATES:
            raise TOO_LONG.error(name=name, gates=gates, limit=limits.ORACLE_GATES)
    files = file_names(format)
    report = {**report, "format": format, "files": files}
    texts = {n: _on_device(placed[n], format) if placed else text_of(routines[n], format) for n in routines}
    circuits = [(Path(folder, files[name]), map(str.encode, text)) for name, text in texts.items()]
    write_files([*circuits, (path, json_bytes(report))])
    return report


def _is_report(path: Path) -> bool:
    try:
        document = read_json(path)
    except QdccError:
        return False
    return isinstance(document, dict) and "qdcc_oracle" in document


def _on_device(placed: Placed, format: OracleFormat) -> Iterable[str]:
    if format == "pytket":
        from qdcc.compiler.formats.tket import to_pytket

        return [json.dumps(to_pytket(placed.circuit, placed.device).to_dict())]
    is_third = format == "qasm3" or (format == "qasm" and placed.device.target == "ibm")
    return [(qasm3 if is_third else qasm2)(placed.circuit, placed.device)]


def text_of(routine: Routine, format: OracleFormat = "qasm") -> Iterator[str]:
    """OpenQASM, by default version 2, or pytket's JSON."""
    return _pytket(routine) if format == "pytket" else _qasm(routine, format == "qasm3")


def _qasm(routine: Routine, is_third: bool) -> Iterator[str]:
    measure, conditional, declaration = (
        ("m{0}[0] = measure {1};\n", "if (m{0}[0]) {{ {1}; }}\n", "bit[1] m{};\n")
        if is_third
        else ("measure {1} -> m{0}[0];\n", "if(m{0}==1) {1};\n", "creg m{}[1];\n")
    )

    def line(gate: Gate) -> str:
        operands = ", ".join([f"q[{q}]" for q in gate.qubits])
        head = f"{gate.name}({angle_text(gate.angles[0])})" if gate.angles else gate.name
        if gate.bit is None:
            return f"{head} {operands};\n"
        if gate.name == "measure":
            return measure.format(gate.bit, operands)
        return conditional.format(gate.bit, f"{head} {operands}")

    # The usual writer makes the heading, with the definitions of those gates that the include file lacks.
    used = {name for tally in routine.block.tallies.values() for name in tally.names}
    samples = tuple(Gate(name, (0,)) for name in ("swap", "cswap") if name in used)
    heading = (qasm3 if is_third else qasm2)(Circuit(max(1, routine.qubits), 0, samples), None).splitlines(True)
    yield from heading[: len(heading) - len(samples)]
    yield from map(declaration.format, range(routine.bits))
    yield from (f"// {name}: {' '.join(map(str, on))}\n" for name, on in routine.registers.items() if on)
    yield from _lines(routine, line)


def _pytket(routine: Routine) -> Iterator[str]:
    from qdcc.oracles.tket import serialiser

    frame, command = serialiser(routine)
    compact = json.JSONEncoder(separators=(",", ":")).encode
    lines = filter(None, _lines(routine, lambda gate: ",\n" + compact(command(gate))))
    yield compact(frame)[:-1] + ',"commands":[' + next(lines, "").removeprefix(",")
    yield from lines
    yield "]}\n"


def _lines(routine: Routine, line: Line) -> Iterator[str]:
    """Nearly all gates are in parities and lookups, whose lines are made once and then only chosen."""

    @lru_cache(1 << 16)
    def text(gate: Gate) -> str:
        return "".join(map(line, routine.lowered(gate)))

    @lru_cache(64)
    def fan_in(sources: tuple[int, ...], target: int) -> list[str]:
        return [text(flip(q, target)) if q < 0 or (q in routine.numbers and q != target) else "" for q in sources]

    @lru_cache(8)
    def steps(walk: Walk, targets: tuple[int, ...]) -> list[tuple[str, list[str], int]]:
        flips = {q: [text(flip(q, target)) for target in targets] for q in {control for _, control, _ in walk.steps}}
        return [("".join(map(text, gates)), flips[control], entry) for gates, control, entry in walk.steps]

    for leaf in routine.block.leaves():
        if isinstance(leaf, Gate):
            yield text(leaf)
        elif isinstance(leaf, Parity):
            yield "".join(compress(fan_in(leaf.sources, leaf.target), digits(leaf.mask)))
        elif isinstance(leaf, Scan):
            rows = leaf.rows()
            for before, flips, entry in steps(leaf.walk, leaf.targets):
                yield before + "".join(compress(flips, rows[entry]))
            yield from map(text, leaf.walk.closing)
        else:
            yield from map(text, leaf.gates())
