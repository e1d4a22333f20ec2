"""Making each `Word` of a program once, when it is first needed."""

from collections.abc import Sequence

from qdcc.ir.word import SALIENCE, Template, Word
from qdcc.language.check import messages
from qdcc.language.check.checked import Ansatz, Box, CheckedProgram, Entry, Frame, TypedWord
from qdcc.language.check.circuits import Circuits
from qdcc.language.check.settings import Settings
from qdcc.language.check.templates import Interpreter
from qdcc.language.sllm.formulas import SimpleType
from qdcc.support.diagnostics import QdccError, Report, Span, counted

_BROKEN = Template((), 0)


class Lexicon:
    def __init__(self, program: CheckedProgram, settings: Settings, circuits: Circuits, report: Report) -> None:
        self._program, self._circuits, self._report = program, circuits, report
        self.settings = settings
        self._joins: dict[int, Word] = {}
        self._saliences: dict[str, Word] = {}
        self._words: dict[tuple[Entry, str], Word] = {}
        self._owners: dict[str, tuple[Entry, Word]] = {}
        self._templates: dict[tuple[Ansatz, tuple[int, ...], int], Template] = {}

    def noun(self, name: str) -> Word:
        state = self._program.nouns[name]
        return self._word(state, state.name, self._nouns(1))

    def box(self, box: Box, width: int) -> Word:
        """A frame may leave a box fewer wires than it names. A declaration of that width then takes over."""
        if width != len(box.parameters):
            box = self._program.boxes.get((box.name, width), box)
        return self._word(box, f"{box.name}/{width}", self._nouns(width), box.ancillas)

    def layer(self, frame: Frame, index: int, width: int) -> Word:
        return self._word(frame, f"{frame.name}.{index}/{width}", self._nouns(width))

    def state(self, word: TypedWord, wires: Sequence[SimpleType]) -> Word:
        qubits = tuple(self.settings.qubits_of(wire.atom) for wire in wires)
        return self._word(word, f"{word.name}:{' '.join(map(str, wires))}", qubits)

    def join(self, qubits: int, span: Span) -> Word:
        """The box that joins two sentences of so many qubits each."""
        if qubits not in self._joins:
            self._joins[qubits] = self._word(Entry("join", span, self.settings.ansatz), "join/2", (qubits, qubits))
        return self._joins[qubits]

    def salience(self, name: str) -> Word:
        """No gates, and one number: what the word adds to the logarithm of its sentence's weight."""
        return self._saliences.setdefault(name, Word(f"{name}{SALIENCE}", (), 0, Template((), 1), "salience"))

    def _nouns(self, width: int) -> tuple[int, ...]:
        return (self._program.model.qubits,) * width

    def _word(self, entry: Entry, key: str, wires: tuple[int, ...], ancillas: int = 0) -> Word:
        if word := self._words.get((entry, key)):
            return word
        template = self._template(entry, key, wires, ancillas)
        word = Word(key, wires, ancillas, template, entry.ansatz.text if entry.ansatz else "")
        if template.angles:
            owner, first = self._owners.setdefault(key, (entry, word))
            if (owner.name, first.template, first.ancillas) == (entry.name, template, ancillas):
                word = first
            else:
                self._report.add(messages.KEY_CLASH.at(entry.span, key=key, first=owner.span))
        self._words[entry, key] = word
        return word

    def _template(self, entry: Entry, key: str, wires: tuple[int, ...], ancillas: int) -> Template:
        if entry.ansatz is None:
            return _BROKEN
        shape, qubits = (entry.ansatz, wires, ancillas), sum(wires) + ancillas
        if shape not in self._templates:
            context = f"while making `{key}` on {counted(qubits, 'qubit')}, declared at {entry.span}"
            try:
                self._templates[shape] = Interpreter(self._circuits, context, wires).template(entry.ansatz, qubits)
            except QdccError as error:
                self._report.add(*error.diagnostics)
                self._templates[shape] = _BROKEN
        return self._templates[shape]
