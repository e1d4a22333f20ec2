"""Any diagram as unitaries on numbered wires, gate for gate the circuit that lambeq makes of it.

A post-selected wire is only set aside, to be tested at the end. Nothing touches it meanwhile, so the outcomes are kept.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.diagrams import LambeqBox, StringDiagram, Ty, Word


class Wire(NamedTuple):
    state: Word | None
    """The noun that it starts as, or None for zeros."""
    number: int
    """Which of the diagram's wires with that state it is."""


class Unitary(NamedTuple):
    """A step of the circuit. It becomes a statement once its word and its wires have been given names."""

    callee: Word | str
    """A word, a fixed box's name, or, with holes, a frame's."""
    wires: tuple[Wire, ...]
    inverse: bool = False
    holes: tuple[tuple[Unitary, ...], ...] = ()


class DiagramCircuit:
    """`grain` is the qubits of a wire, and `nouns` the words that are a wire's starting state."""

    def __init__(self, diagram: StringDiagram, ansatz: Ansatz, grain: int, nouns: Collection[Word]) -> None:
        self._place, self._ansatz, self._grain, self._nouns = diagram.place, ansatz, grain, nouns
        self.counts: Counter[Word | None] = Counter()
        self.unitaries: list[Unitary] = []
        self.tested: list[Wire] = []
        self.factor = 1.0
        """What lambeq's unnormalised cups, caps and spiders multiply each probability by."""
        bundles: list[list[Wire]] = []  # the wires that carry each of the diagram's own
        for offset, box in diagram.layers:
            taken = slice(offset, offset + len(box.dom))
            outputs = iter(self._box(box, [wire for bundle in bundles[taken] for wire in bundle]))
            bundles[taken] = [list(islice(outputs, self._count((type,)))) for type in box.cod]
        self.outputs = [wire for bundle in bundles for wire in bundle]

    def new_wire(self, state: Word | None = None) -> Wire:
        self.counts[state] += 1
        return Wire(state, self.counts[state])

    def _count(self, wires: Ty) -> int:
        return self._ansatz.size(wires) // self._grain

    def _apply(self, callee: Word | str, *wires: Wire, inverse: bool = False) -> None:
        if wires:
            self.unitaries.append(Unitary(callee, wires, inverse))

    def _box(self, box: LambeqBox, inputs: list[Wire]) -> list[Wire]:
        half = self._count((box.dom or box.cod)[:1])
        match box.kind:
            case "swap":
                return inputs[half:] + inputs[:half]
            case "cup":
                self._cups(inputs)
                return []
            case "cap":
                return self._caps(half)
            case "spider":
                return self._spider(inputs, len(box.cod)) if half and (len(box.dom), len(box.cod)) != (1, 1) else inputs
        if not box.is_conjugate:
            return self._word(box.word, inputs, box.is_dagger)
        # The conjugate is the transpose of the dagger, and a transpose is the box with its wires bent round.
        count = self._count(box.cod)
        bent = self._caps(count)
        self._cups(self._word(box.word, bent[:count], not box.is_dagger) + inputs)
        return bent[count:]

    def _word(self, word: Word, inputs: list[Wire], inverse: bool) -> list[Wire]:
        if word in self._nouns:
            return [self.new_wire(word)]
        dom, cod, ansatz = self._count(word.dom), self._count(word.cod), self._ansatz
        if inverse and ansatz.discard and ansatz.width(word) > ansatz.size(word.cod):
            raise messages.MIXED_DAGGER.error(place=self._place, name=word.name)
        # Ancillas that are discarded are a setting of the box, and need no wires.
        width = max(dom, cod) if ansatz.discard else ansatz.width(word) // self._grain
        wires = inputs + [self.new_wire() for _ in range(width - len(inputs))]
        self._apply(word, *wires, inverse=inverse)
        kept = dom if inverse else cod
        if inverse or not ansatz.discard:
            self.tested += wires[kept:]
        return wires[:kept]

    def _caps(self, count: int) -> list[Wire]:
        wires = [self.new_wire() for _ in range(2 * count)]
        self._pair(wires, inverse=False)
        return wires

    def _cups(self, wires: Sequence[Wire]) -> None:
        self._pair(wires, inverse=True)
        self.tested += wires

    def _pair(self, wires: Sequence[Wire], inverse: bool) -> None:
        for index in range(len(wires) // 2):
            self._apply("_bell", wires[index], wires[-1 - index], inverse=inverse)
            self.factor *= 2.0**self._grain

    def _spider(self, inputs: Sequence[Wire], outputs: int) -> list[Wire]:
        first = inputs[0] if inputs else self.new_wire()
        if not inputs:
            self._apply("_plus", first)
            self.factor *= 2
        copies = [self.new_wire() for _ in range(outputs - 1)]
        for other in (*inputs[1:], *copies):
            self._apply("_copy", first, other)
        self.tested += inputs[1:]
        if not outputs:
            self._apply("_plus", first)
            self.tested.append(first)
            self.factor *= 2
        return [first, *copies] if outputs else []
