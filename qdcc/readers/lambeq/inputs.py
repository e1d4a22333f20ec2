"""The diagrams and the ansatz that a user gives, in each of the forms that they may take."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import CIRCUITS, Ansatz, Counts
from qdcc.readers.lambeq.diagrams import StringDiagram
from qdcc.readers.lambeq.documents import read_diagram
from qdcc.readers.lambeq.holes import parse_hole
from qdcc.readers.lambeq.names import NameSpace
from qdcc.readers.lambeq.pickles import read_export
from qdcc.support import limits
from qdcc.support.diagnostics import UsageError, listed

CountsLike = int | str | Mapping[Any, int]

_CIRCUIT = re.compile(r"\s*(?P<name>\w+)\s*(?:\(\s*(?:(?:n_)?layers\s*=)?\s*(?P<layers>[0-9]{1,9})\s*\))?\s*")
_DEFAULT_LAYERS = 3


def ansatz_of(
    circuit: str, qubits: CountsLike, ancillas: CountsLike, single_qubit_params: int, discard: bool
) -> Ansatz:
    sizes, spare = _counts("qubits", qubits, 1), _counts("ancillas", ancillas, 0)
    rotations = _count("single-qubit-params", single_qubit_params)
    return Ansatz(*_circuit(circuit), sizes, spare, rotations, discard)


def diagrams_of(given: Any, holes: str | Sequence[str], ansatz: Ansatz) -> list[StringDiagram]:
    """At least one diagram. Each has a name of its own, and a meaning under the ansatz."""
    wirings = [parse_hole(hole) for hole in ([holes] if isinstance(holes, str) else holes)]
    names = NameSpace()
    diagrams = [
        read_diagram(names.of(index, name), place, document, wirings)
        for index, (name, place, document) in enumerate(_documents(given, "diagram", ""))
    ]
    if not diagrams:
        raise messages.NOT_A_DIAGRAM.error(place="the input", cause="it is empty")
    for diagram in diagrams:
        ansatz.check(diagram)
    return diagrams


def loaded(given: Any, name: str, how_to_save: str) -> tuple[Any, str]:
    """A value or a JSON file's, and what messages call it."""
    return (read_export(given, how_to_save), f"`{given}`") if isinstance(given, str | os.PathLike) else (given, name)


def _documents(given: Any, name: str, file: str, depth: int = 0) -> Iterator[tuple[str, str, object]]:
    """Each diagram's name, its place for messages, and its JSON."""
    if isinstance(given, str | os.PathLike) and not file:
        yield from _documents(read_export(given, messages.SAVE_DIAGRAMS), Path(given).stem, os.fspath(given))
    elif isinstance(given, list | tuple) and not depth:
        for number, each in enumerate(given, 1):
            yield from _documents(each, f"{name}_{number}", file, 1)
    elif isinstance(given, Mapping) and not depth and not isinstance(given.get("entity"), str):
        for key, each in given.items():
            yield from _documents(each, str(key), file, 1)
    else:
        place = f"`{name}` in `{file}`" if file else f"`{name}`"
        yield name, place, given.to_json() if hasattr(given, "to_json") else given


def _circuit(ansatz: str) -> tuple[str, int]:
    """The name of a standard circuit, and its layers. lambeq's spellings, such as `IQPAnsatz(2)`, count too."""
    if found := _CIRCUIT.fullmatch(str(ansatz)):
        by_letters = {circuit.replace("_", ""): circuit for circuit in CIRCUITS}
        name = by_letters.get(re.sub("_|ansatz$", "", found["name"].lower()))
        layers = int(found["layers"] or _DEFAULT_LAYERS)
        if name and 0 < layers <= limits.LAYERS:
            return name, layers
    known = listed(CIRCUITS)
    raise UsageError(f"`--ansatz` takes one of {known} with its layers, as in `iqp(layers = 1)`, not `{ansatz}`")


def _counts(option: str, given: Any, usual: int) -> Counts:
    if isinstance(given, str) and "=" in given:
        entries = (entry.rpartition("=") for entry in given.split(","))
        given = {name: count for name, _, count in entries}
    if not isinstance(given, Mapping):
        return Counts(_count(option, given), {})
    # lambeq's own mappings have types and boxes for keys.
    return Counts(usual, {str(getattr(key, "name", key)).strip(): _count(option, given[key]) for key in given})


def _count(option: str, given: object) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", str(given)) or int(str(given)) > limits.WORD_QUBITS:
        raise UsageError(f"`--{option}` takes whole numbers from 0 to {limits.WORD_QUBITS:,}, not `{given}`")
    return int(str(given))
