"""A round on disk: its programs, and which circuit each of their bits belongs to. Its jobs are in its own ledger."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from qdcc.compiler.compiled import SUFFIXES, CompiledCircuit
from qdcc.compiler.formats.dialect import dialect_of
from qdcc.compiler.formats.registers import Registers
from qdcc.compiler.options import Format
from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.records.ledger import Counts, DeviceJob
from qdcc.ir.readout import Readout
from qdcc.support.diagnostics import Message
from qdcc.support.files import json_bytes, read_json, write_files

if TYPE_CHECKING:
    from qdcc.experiments.stitching.programs import Programs

LAYOUT = "round.json"
_FORMAT = 1

DAMAGED = Message(
    "`{path}` is not a record of a run that qdcc wrote, so it is left alone",
    help="restore it, or move its run's folder away if none of its jobs matters",
)


class Place(NamedTuple):
    """One use of a circuit in a program."""

    circuit: str
    """The key of the circuit's entry."""
    bits: tuple[int, ...]
    """The program's bits that hold the circuit's scored bits."""


@dataclass(frozen=True)
class Layout:
    folder: Folder
    """The programs, as a folder of circuits that a vendor can be given."""
    shots: Mapping[Entry, int]
    places: Mapping[str, tuple[Place, ...]]
    """By the key of each program."""

    def unstitched(self, job: DeviceJob) -> DeviceJob:
        """The job as if it had run each circuit by itself. A circuit is listed once for each of its places."""
        places = [(index, place) for index, key in enumerate(job.circuits) for place in self.places[key]]
        counts, errors = job.counts, job.readout_errors
        return replace(
            job,
            circuits=tuple(place.circuit for _, place in places),
            counts=counts and tuple(_marginal(counts[index], place.bits) for index, place in places),
            readout_errors=errors and tuple(tuple(errors[index][bit] for bit in place.bits) for index, place in places),
        )


def _marginal(counts: Counts, bits: Sequence[int]) -> Counts:
    marginal: Counter[str] = Counter()
    for outcome, shots in counts.items():
        marginal["".join([outcome[bit] for bit in bits])] += shots
    return marginal


def write_round(path: Path, programs: "Programs", circuits: Folder) -> Layout:
    """Write the programs, in a format that their device takes, and last of all their layout."""
    keys = {(entry.task, entry.label): entry.key for entry in circuits.entries}
    device = programs[0].compiled.device
    assert device
    # pytket's reader of OpenQASM takes minutes over a stitched program, so it is given its own format.
    format: Format = "pytket" if device.couplers is None and device.default_format == "qasm" else device.default_format
    files, described = [], []
    for number, (program, runs) in enumerate(programs.runs.items(), 1):
        compiled = program.compiled
        file, content = f"program-{number}.{SUFFIXES[format]}", _content(compiled, format)
        files.append((path / file, content))
        described.append(
            {
                "file": file,
                "shots": program.shots * runs,
                "sha256": sha256(content).hexdigest(),
                "registers": list(compiled.describe()["readout"]["sizes"].items()),
                "price_per_shot": compiled.cost.price.per_shot if compiled.cost.price else 0,
                "places": [{"circuit": keys[slot.key], "bits": list(slot.bits)} for slot in program.slots],
            }
        )
    heading = {"qdcc_round": _FORMAT, "target": circuits.target, "device": device.name, "format": format}
    write_files([*files, (path / LAYOUT, json_bytes({**heading, "programs": described}))])
    return read_round(path)


def _content(compiled: CompiledCircuit, format: Format) -> bytes:
    """pytket's own `to_dict` slows with the square of a program's length, so the commands are listed here."""
    if format != "pytket":
        return compiled.to_bytes(format)
    from pytket import Qubit

    from qdcc.compiler.formats.tket import PytketWriter

    circuit = compiled.circuit
    qubits = [Qubit(index) for index in range(circuit.qubits)]
    writer = PytketWriter(qubits, Registers.of(circuit, dialect_of(compiled.device)))
    commands = [writer.command_json(gate) for gate in circuit.gates]
    document = writer.empty(circuit.used_qubits()).to_dict() | {"commands": commands}
    return json.dumps(document, separators=(",", ":")).encode()


def read_round(path: Path) -> Layout:
    document = read_json(path / LAYOUT)
    try:
        if document["qdcc_round"] != _FORMAT:
            raise ValueError
        programs = {_entry(path, program): program for program in document["programs"]}
        target, device, format = (str(document[name]) for name in ("target", "device", "format"))
        return Layout(
            Folder(path, target, device, format, tuple(programs), {}, {}),
            {entry: int(program["shots"]) for entry, program in programs.items()},
            {entry.key: _places(entry, program["places"]) for entry, program in programs.items()},
        )
    except (KeyError, OverflowError, TypeError, ValueError):
        raise DAMAGED.error(path=path / LAYOUT) from None


def _entry(path: Path, program: Mapping[str, Any]) -> Entry:
    """A program is never scored as a whole, so only its file, its registers and its price matter."""
    file, price = str(program["file"]), float(program["price_per_shot"])
    if Path(file).name != file or not 0 <= price < float("inf"):
        raise ValueError
    registers = tuple((str(name), int(size)) for name, size in program["registers"])
    return Entry(path.name, file, file, str(program["sha256"]), Readout.ZEROS, registers, price, 1, None)


def _places(program: Entry, described: Sequence[Mapping[str, Any]]) -> tuple[Place, ...]:
    places = tuple(Place(str(place["circuit"]), tuple(map(int, place["bits"]))) for place in described)
    width = sum(size for _, size in program.registers)
    if not all(0 <= bit < width for place in places for bit in place.bits):
        raise ValueError
    return places
