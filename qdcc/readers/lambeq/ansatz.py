"""The arguments of a lambeq ansatz, which a diagram's JSON does not record."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from qdcc.language import printer
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.diagrams import StringDiagram, Ty, Word
from qdcc.support import limits
from qdcc.support.diagnostics import Diagnostic, did_you_mean

CIRCUITS = ("iqp", "sim4", "sim9", "sim9cx", "sim14", "sim15", "strongly_entangling")


class Counts(NamedTuple):
    """A number for most names, and others by name."""

    usual: int
    named: Mapping[str, int]

    def of(self, name: str) -> int:
        return self.named.get(name, self.usual)


class Ansatz(NamedTuple):
    circuit: str
    layers: int
    qubits: Counts
    """The qubits of each atom."""
    ancillas: Counts
    """The ancillas of each word."""
    single_qubit_params: int
    discard: bool

    def size(self, wires: Ty) -> int:
        return sum(self.qubits.of(wire.atom) for wire in wires)

    def width(self, word: Word) -> int:
        """The qubits of the word's circuit."""
        return max(self.size(word.dom), self.size(word.cod)) + self.ancillas.of(word.name)

    def check(self, diagram: StringDiagram) -> None:
        """Raise for a box that this ansatz gives no meaning."""
        for _, box in diagram.layers:
            wires = box.dom + box.cod
            if box.kind == "spider" and self.size(wires[:1]) > 1:
                if (len(box.dom), len(box.cod)) != (1, 1):
                    raise messages.WIDE_SPIDER.error(place=diagram.place, atom=wires[0].atom)
            elif self.width(box.word) > limits.WORD_QUBITS:
                raise messages.TOO_WIDE.error(place=diagram.place, name=box.word.name, limit=limits.WORD_QUBITS)

    def unused(self, diagrams: Sequence[StringDiagram]) -> Iterator[Diagnostic]:
        """A misspelled name would leave its type or word with the usual count."""
        boxes = [box for diagram in diagrams for _, box in diagram.layers]
        atoms, words = {wire.atom for box in boxes for wire in box.dom + box.cod}, {box.word.name for box in boxes}
        for option, counts, known in (("qubits", self.qubits, atoms), ("ancillas", self.ancillas, words)):
            for name, count in counts.named.items():
                if name not in known and count != counts.usual:
                    yield messages.UNUSED_NAME.at(None, hint=did_you_mean(name, known), option=option, name=name)

    def model(self, qubits: int | Mapping[str, int]) -> str:
        """The source that sets this ansatz."""
        if self.single_qubit_params == 3:  # as in the standard ansatzes
            return printer.model({"ansatz": printer.invocation(self.circuit, layers=self.layers), "qubits": qubits})
        axes = cycle(("rz", "ry") if self.circuit == "strongly_entangling" else ("rx", "rz"))
        turns = "; ".join(printer.invocation(axis, "?", "q[0]") for axis in islice(axes, self.single_qubit_params))
        wider = printer.invocation(self.circuit, "q", layers=self.layers)
        circuit = printer.braced("circuit lambeq(q)", [f"if len(q) == 1 {{ {turns} }} else {{ {wider} }}"])
        return printer.model({"ansatz": "lambeq", "qubits": qubits}) + circuit
