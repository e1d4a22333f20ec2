"""Writing any diagrams as texts, each with a question whose answers are the outcomes of its output qubits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from qdcc.language.sllm.formulas import SimpleType
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.circuits import Circuit, Statement, Wire
from qdcc.readers.lambeq.diagrams import StringDiagram, Word, spelling
from qdcc.readers.lambeq.frames import fold
from qdcc.readers.lambeq.names import Names
from qdcc.readers.lambeq.translation import Translation
from qdcc.support import limits
from qdcc.support.diagnostics import counted, spelled

_NOUN = SimpleType("n")
_FIXED = {
    "_bell": "for i in 0..len(wire(0)) { h(q[i]); cx(q[i], q[len(q) - 1 - i]) }",
    "_copy": "cx(q[0], q[1])",
    "_plus": "h(q[0])",
}


def write_questions(diagrams: Sequence[StringDiagram], expects: Mapping[str, str], ansatz: Ansatz) -> Translation:
    boxes = [box for diagram in diagrams for _, box in diagram.layers]
    words = {box.word for box in boxes if box.kind == "word"}
    sizes = {ansatz.size((wire,)) for box in boxes for wire in box.dom + box.cod} - {0}
    sizes |= {1 for word in words if ansatz.ancillas.of(word.name) and not ansatz.discard}
    grain = sizes.pop() if len(sizes) == 1 else 1
    # A noun cannot be undone in a text, so a state that is also used as an effect is a box on zeros.
    effects = {box.word for box in boxes if box.is_dagger != box.is_conjugate}
    nouns = {word for word in words - effects if not word.dom and ansatz.size(word.cod) == ansatz.width(word) == grain}

    circuits = [Circuit(diagram, ansatz, grain, nouns) for diagram in diagrams]
    texts, slices = fold([c.statements for c in circuits], lambda w: _is_plain(w) and not ansatz.ancillas.of(w.name))
    writer = _Writer(ansatz, grain)
    bodies = [list(writer.statements(text)) for text in texts]
    for (name, index, width), word in slices.items():
        writer.origins[f"{writer.frames.of(name, name)}.{index}/{width}"] = word

    names, lines, taskless, factors = Names(writer.callees | {"swap"}), [], [], dict[str, float]()
    for diagram, circuit, body in zip(diagrams, circuits, bodies, strict=True):
        text = spelled(names.of(diagram.name, diagram.name))
        lines += ["", f"text {text} {{", *body, "}"]
        if len(circuit.outputs) * grain > limits.OUTCOME_QUBITS:
            taskless.append(text)
            for state, uses in circuit.counts.items():  # so that tasks written later can name them all
                writer.wires(Wire(state, number + 1) for number in range(uses))
        else:
            lines += writer.question(diagram.name, text, circuit, expects.get(diagram.name), names)
            factors |= {} if circuit.outputs else {diagram.name: circuit.factor}

    tested = sum(bool(c.tested) and 0 < len(c.outputs) * grain <= limits.OUTCOME_QUBITS for c in circuits)
    warnings = [messages.NOT_NORMALISED.at(None, count=counted(tested, "question"))] if tested else []
    if scaled := [name for name in factors if factors[name] != 1]:
        count, first = counted(len(scaled), "diagram"), scaled[0]
        warnings += [messages.SCALED.at(None, count=count, name=first, factor=factors[first])]
    if taskless:
        warnings += [messages.NO_TASK.at(None, count=counted(len(taskless), "diagram"), limit=limits.OUTCOME_QUBITS)]
    lines = [*ansatz.model(str(grain)), "", *writer.declarations(), *lines]
    states = tuple(key for key, word in writer.origins.items() if word in nouns)
    return Translation(lines, writer.origins, factors, tuple(taskless), states, tuple(warnings))


def _is_plain(word: Word) -> bool:
    return word.dom == word.cod and set(word.dom) == {_NOUN}


def _title(word: Word, is_plain: bool) -> str:
    """A name says the types unless they are the usual ones, so that it means the same in every converted file."""
    dom, cod = (" ".join(map(spelling, wires)) for wires in (word.dom, word.cod))
    return word.name if is_plain and word.name != "swap" else f"{word.name} : {dom}{' -> ' * bool(dom)}{cod}"


class _Writer:
    """Spells statements, and gathers the declarations that they need."""

    def __init__(self, ansatz: Ansatz, grain: int) -> None:
        self._ansatz, self._grain = ansatz, grain
        self._nouns = Names(["_zero"])
        self._reserved = [*_FIXED, *(f"_is_{n:0{grain}b}" for n in range(1 << min(grain, limits.OUTCOME_QUBITS)))]
        self._boxes: dict[int, Names] = defaultdict(lambda: Names(self._reserved))
        self._declared: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._circuits: dict[str, str] = {}
        self.frames = Names()
        self.callees = set(self._reserved)
        self.origins: dict[str, Word] = {}

    def declarations(self) -> Iterator[str]:
        yield from (f"circuit {name}(q) {{ {body} }}" for name, body in sorted(self._circuits.items()))
        yield ""
        for kind in ("noun", "box", "frame"):
            yield from (f"{kind} {', '.join(items)}{end}" for (k, end), items in self._declared.items() if k == kind)

    def statements(self, statements: Iterable[Statement]) -> Iterator[str]:
        for statement in statements:
            holes = (" {{ {} }}".format("; ".join(self.statements(hole))) for hole in statement.holes)
            name, prime = spelled(self._callee(statement)), "'" * statement.inverse
            yield f"{name}{prime}({self.wires(statement.wires)}){''.join(holes)}"

    def question(self, name: str, text: str, circuit: Circuit, expects: str | None, names: Names) -> Iterator[str]:
        """An answer acts on its nouns' starting states, so each wire that is read first moves onto one of zeros."""
        moved = {wire: circuit.new_wire() for wire in circuit.outputs + circuit.tested if wire.state}
        if moved:
            story, text = text, spelled(names.of((name, "read"), f"{name}_read"))
            yield from (f"text {text} {{", story, *(f"swap({self.wires(pair)})" for pair in moved.items()), "}")
        passes = []
        if tests := [self._is("0" * self._grain, moved.get(wire, wire)) for wire in circuit.tested]:
            passes = [spelled(names.of((name, "passes"), f"{name}_passes"))]
            yield from (f"text {passes[0]} {{", *tests, "}")
        yield f"question {spelled(name)} about {text}" + (f' expects "{expects}" {{' if expects else " {")
        qubits, grain = len(circuit.outputs) * self._grain, self._grain
        for outcome in range(1 << qubits):
            bits = f"{outcome:0{qubits}b}"
            reads = [self._is(bits[i * grain :][:grain], moved.get(w, w)) for i, w in enumerate(circuit.outputs)]
            yield f"{spelled(bits if qubits else 'value')} {{ {'; '.join(reads + passes)} }}"
        yield "}"

    def wires(self, wires: Iterable[Wire]) -> str:
        return ", ".join(map(self._wire, wires))

    def _wire(self, wire: Wire) -> str:
        if wire.state is None:
            self._circuits["_zero"] = ""
            self._declared["noun", " { ansatz = _zero }"]["_zero"] = None
            first, name = "_zero", self._nouns.of(wire, f"_{wire.number}")
        else:
            first = self._nouns.of(Wire(wire.state, 1), _title(wire.state, wire.state.cod == (_NOUN,)))
            name = self._nouns.of(wire, f"{first} #{wire.number}")
            self.origins[first] = wire.state
            self._declared["noun", ""][spelled(first)] = None
        if name != first:
            self._declared["noun", f" = {spelled(first)}"][spelled(name)] = None
        return spelled(name)

    def _is(self, bits: str, wire: Wire) -> str:
        flips = "; ".join(f"x(q[{index}])" for index, bit in enumerate(bits) if bit == "1")
        self._fix(f"_is_{bits}", flips, 1)
        return f"_is_{bits}({self._wire(wire)})"

    def _callee(self, statement: Statement) -> str:
        callee, width = statement.callee, len(statement.wires)
        if isinstance(callee, Word):
            name = self._boxes[width].of(callee, _title(callee, _is_plain(callee)))
            ancillas = self._ansatz.ancillas.of(callee.name) * self._ansatz.discard
            self._declare("box", name, width, f"{{ ancillas = {ancillas} }}" if ancillas else "")
            self.origins[f"{name}/{width}"] = callee
        elif statement.holes:
            self._declare("frame", name := self.frames.of(callee, callee), len(statement.holes))
        else:
            self._fix(name := callee, _FIXED[callee], width)
        return name

    def _fix(self, name: str, body: str, width: int) -> None:
        self._circuits[name] = body
        self._declare("box", name, width, f"{{ ansatz = {name} }}")

    def _declare(self, kind: str, name: str, count: int, settings: str = "") -> None:
        parameters = ", ".join(chr(ord("a") + index) if count <= 26 else f"a{index}" for index in range(count))
        self._declared[kind, ""][f"{spelled(name)}({parameters}) {settings}"] = None
        self.callees.add(name)
