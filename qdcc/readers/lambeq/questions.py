"""Writing any diagrams as texts, each with a question whose answers are the outcomes of its output qubits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from qdcc.language import printer
from qdcc.language.printer import Block, Call, Declared
from qdcc.language.sllm.formulas import SimpleType
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.circuits import DiagramCircuit, Unitary, Wire
from qdcc.readers.lambeq.diagrams import StringDiagram, Word, spelling
from qdcc.readers.lambeq.frames import fold
from qdcc.readers.lambeq.names import NameSpace
from qdcc.readers.lambeq.translation import Translation
from qdcc.support import limits
from qdcc.support.diagnostics import Diagnostic, counted

_NOUN = SimpleType("n")
# Only this noun has settings, so they stand in its ending, and it is declared by itself.
_ZERO = Declared("noun", " { ansatz = _zero }", "_zero")
_FIXED = {
    "_bell": "for i in 0..len(wire(0)) { h(q[i]); cx(q[i], q[len(q) - 1 - i]) }",
    "_copy": "cx(q[0], q[1])",
    "_plus": "h(q[0])",
}


def write_questions(diagrams: Sequence[StringDiagram], expects: Mapping[str, str], ansatz: Ansatz) -> Translation:
    boxes = [box for diagram in diagrams for _, box in diagram.layers]
    words = {box.word for box in boxes if box.kind == "word"}
    sizes = {ansatz.size((wire,)) for box in boxes for wire in box.dom + box.cod} - {0}
    if not ansatz.discard and any(ansatz.ancillas.of(word.name) for word in words):
        sizes.add(1)  # each ancilla is tested, and so is a wire
    grain = sizes.pop() if len(sizes) == 1 else 1
    # A noun cannot be undone in a text, so a state that is also used as an effect is a box on zeros.
    effects = {box.word for box in boxes if box.is_dagger != box.is_conjugate}
    nouns = {word for word in words - effects if not word.dom and ansatz.size(word.cod) == ansatz.width(word) == grain}

    circuits = [DiagramCircuit(diagram, ansatz, grain, nouns) for diagram in diagrams]
    texts, slices = fold([c.unitaries for c in circuits], lambda w: _is_plain(w) and not ansatz.ancillas.of(w.name))
    writer = _Writer(ansatz, grain)
    bodies = [writer.calls(text) for text in texts]
    for (name, index, width), word in slices.items():
        writer.origins[f"{writer.frames.of(name, name)}.{index}/{width}"] = word

    names = NameSpace(writer.callees | {"swap"})
    tasks, taskless, factors = list[str](), list[str](), dict[str, float]()
    for diagram, circuit, body in zip(diagrams, circuits, bodies, strict=True):
        text = names.of(diagram.name, diagram.name)
        tasks.append(_text(text, body))
        if len(circuit.outputs) * grain > limits.OUTCOME_QUBITS:
            taskless.append(text)
            for state, uses in circuit.counts.items():  # so that tasks written later can name them all
                writer.wires(Wire(state, number + 1) for number in range(uses))
        else:
            tasks[-1] += writer.question(diagram.name, text, circuit, expects.get(diagram.name), names)
            if not circuit.outputs:
                factors[diagram.name] = circuit.factor

    source = printer.paragraphs([ansatz.model(grain), *writer.declarations(), *tasks])
    states = tuple(key for key, word in writer.origins.items() if word in nouns)
    post_selected = sum(bool(c.tested) and 0 < len(c.outputs) * grain <= limits.OUTCOME_QUBITS for c in circuits)
    warnings = tuple(_warnings(post_selected, factors, len(taskless)))
    return Translation(source, writer.origins, factors, tuple(taskless), states, warnings)


def _warnings(post_selected: int, factors: Mapping[str, float], taskless: int) -> Iterator[Diagnostic]:
    if post_selected:
        yield messages.NOT_NORMALISED.at(None, count=counted(post_selected, "question"))
    if scaled := [name for name in factors if factors[name] != 1]:
        yield messages.SCALED.at(None, count=counted(len(scaled), "diagram"), name=scaled[0], factor=factors[scaled[0]])
    if taskless:
        yield messages.NO_TASK.at(None, count=counted(taskless, "diagram"), limit=limits.OUTCOME_QUBITS)


def _text(name: str, calls: Iterable[Call]) -> str:
    """Each call is left on one line, for the formatter to wrap with the rest of the program."""
    return printer.text(name, [(call,) for call in calls])


def _is_plain(word: Word) -> bool:
    return word.dom == word.cod and set(word.dom) == {_NOUN}


def _title(word: Word, is_plain: bool) -> str:
    """A name says the types unless they are the usual ones, so that it means the same in every converted file."""
    if is_plain and word.name != "swap":
        return word.name
    dom, cod = (" ".join(map(spelling, wires)) for wires in (word.dom, word.cod))
    return f"{word.name} : {dom} -> {cod}" if dom else f"{word.name} : {cod}"


class _Writer:
    """Gives names to words and wires, and gathers the declarations that they need."""

    def __init__(self, ansatz: Ansatz, grain: int) -> None:
        self._ansatz, self._grain = ansatz, grain
        self._nouns = NameSpace(["_zero"])
        self._reserved = [*_FIXED, *(f"_is_{n:0{grain}b}" for n in range(1 << min(grain, limits.OUTCOME_QUBITS)))]
        self._boxes: dict[int, NameSpace] = defaultdict(lambda: NameSpace(self._reserved))
        self._declared: dict[Declared, None] = {}  # in order of first use
        self._circuits: dict[str, str] = {}
        self.frames = NameSpace()
        self.callees = set(self._reserved)
        self.origins: dict[str, Word] = {}

    def declarations(self) -> tuple[str, str]:
        """The source of the fixed circuits, and that of the words."""
        circuits = (printer.circuit(name, [body] if body else []) for name, body in sorted(self._circuits.items()))
        alike: dict[tuple[str, str], list[Declared]] = defaultdict(list)
        for declared in sorted(self._declared, key=lambda each: ("noun", "box", "frame").index(each.keyword)):
            alike[declared.keyword, declared.ending].append(declared)
        return "".join(circuits), "".join(printer.declaration(*items) for items in alike.values())

    def calls(self, unitaries: Iterable[Unitary]) -> Block:
        return tuple(
            Call(
                self._callee(unitary), self.wires(unitary.wires), tuple(map(self.calls, unitary.holes)), unitary.inverse
            )
            for unitary in unitaries
        )

    def question(self, name: str, text: str, circuit: DiagramCircuit, expects: str | None, names: NameSpace) -> str:
        """An answer acts on its nouns' starting states, so each wire that is read first moves onto one of zeros."""
        source = ""
        moved = {wire: circuit.new_wire() for wire in circuit.outputs + circuit.tested if wire.state}
        if moved:
            story, text = text, names.of((name, "read"), f"{name}_read")
            source += _text(text, [Call(story), *(Call("swap", self.wires(pair)) for pair in moved.items())])
        passes: Block = ()
        if tests := [self._is("0" * self._grain, moved.get(wire, wire)) for wire in circuit.tested]:
            passes = (Call(names.of((name, "passes"), f"{name}_passes")),)
            source += _text(passes[0].name, tests)
        answers: dict[str, Block] = {}
        values = [f"{value:0{self._grain}b}" for value in range(1 << self._grain)] if circuit.outputs else []
        for outcome in product(values, repeat=len(circuit.outputs)):
            reads = (self._is(bits, moved.get(wire, wire)) for bits, wire in zip(outcome, circuit.outputs, strict=True))
            answers["".join(outcome) or "value"] = (*reads, *passes)
        return source + printer.question(name, text, answers, expects)

    def wires(self, wires: Iterable[Wire]) -> tuple[str, ...]:
        return tuple(map(self._wire, wires))

    def _wire(self, wire: Wire) -> str:
        if wire.state is None:
            self._circuits["_zero"] = ""
            self._declared[_ZERO] = None
            first, name = "_zero", self._nouns.of(wire, f"_{wire.number}")
        else:
            first = self._nouns.of(Wire(wire.state, 1), _title(wire.state, wire.state.cod == (_NOUN,)))
            name = self._nouns.of(wire, f"{first} #{wire.number}")
            self.origins[first] = wire.state
            self._declared[printer.noun(first)] = None
        if name != first:
            self._declared[printer.noun(name, state=first)] = None
        return name

    def _is(self, bits: str, wire: Wire) -> Call:
        """The box that turns zeros into these bits."""
        flips = "; ".join(printer.gate("x", [index]) for index, bit in enumerate(bits) if bit == "1")
        self._declare_fixed(f"_is_{bits}", flips, 1)
        return Call(f"_is_{bits}", (self._wire(wire),))

    def _callee(self, unitary: Unitary) -> str:
        callee, width = unitary.callee, len(unitary.wires)
        if isinstance(callee, Word):
            name = self._boxes[width].of(callee, _title(callee, _is_plain(callee)))
            ancillas = self._ansatz.ancillas.of(callee.name) if self._ansatz.discard else 0
            settings = {"ancillas": ancillas} if ancillas else None
            self._declare(name, printer.box(name, printer.placeholders(width), settings))
            self.origins[f"{name}/{width}"] = callee
        elif unitary.holes:
            name = self.frames.of(callee, callee)
            self._declare(name, printer.frame(name, printer.placeholders(len(unitary.holes))))
        else:
            name = callee
            self._declare_fixed(name, _FIXED[name], width)
        return name

    def _declare_fixed(self, name: str, body: str, width: int) -> None:
        """A box whose circuit has the same name, and no angles."""
        self._circuits[name] = body
        self._declare(name, printer.box(name, printer.placeholders(width), {"ansatz": name}))

    def _declare(self, callee: str, declared: Declared) -> None:
        self._declared[declared] = None
        self.callees.add(callee)
