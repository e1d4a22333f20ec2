"""Task lowering: one closed diagram for each label, whose readout is that label's score."""

from collections.abc import Iterable, Sequence

from qdcc.ir.diagram import Diagram, Op, Step, Wire
from qdcc.ir.gates import Gate
from qdcc.ir.readout import OverlapTest, Readout
from qdcc.ir.word import Word, fixed_word
from qdcc.language.check.checked import Predefined
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program, Task
from qdcc.lower.sandwich import Action


def lower_task(program: Program, task: Task, test: OverlapTest = "inverse") -> dict[str, Diagram]:
    """By label, or for a discourse by part. Scalars and discourses state their own tests, and ignore `test`."""
    if isinstance(task, DiscourseTask):
        return {part.name: part.diagram for part in task.parts}
    story = _Builder(program)
    story.run(task.text.actions)
    diagrams = {}
    for label, other in task.others.items():
        if other is None:
            diagrams[label] = story.finish()
            continue
        builder, pure = story.copy(), other
        compared = _names(other.actions if task.kind == "question" else task.text.actions + other.actions)
        if other.mixed:  # the overlap is symmetric, and only a pure side can be undone
            builder, pure = _Builder(program), task.text
            builder.run(other.actions)
        diagrams[label] = _TESTS[test](builder, pure.actions, compared)
    return diagrams


def words_of(task: Task, diagrams: Iterable[Diagram]) -> list[Word]:
    """Every word that a task's scores depend on."""
    parts = task.parts if isinstance(task, DiscourseTask) else ()
    return [*(word for diagram in diagrams for word in diagram.words()), *(s for part in parts for s in part.saliences)]


def _names(actions: Iterable[Action]) -> list[str]:
    return list(dict.fromkeys([name for action in actions for name in action.wires]))


class _Builder:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.wires: list[Wire] = []
        self.steps: list[Step] = []
        self.open: dict[str, int] = {}

    def copy(self) -> "_Builder":
        twin = _Builder(self.program)
        twin.wires, twin.steps, twin.open = self.wires.copy(), self.steps.copy(), self.open.copy()
        return twin

    def new_wire(self, name: str, qubits: int | None = None) -> int:
        self.wires.append(Wire(name, qubits or self.program.model.qubits))
        return len(self.wires) - 1

    def wire(self, name: str) -> int:
        if name not in self.open:
            self.open[name] = self.new_wire(name)
            self.steps.append(Step(Op.PREPARE, (self.open[name],), self.program.lexicon.noun(name)))
        return self.open[name]

    def close(self, name: str) -> int:
        self.wire(name)
        return self.open.pop(name)

    def test(self, name: str, noun: str) -> None:
        self.steps.append(Step(Op.TEST, (self.close(name),), self.program.lexicon.noun(noun)))

    def run(self, actions: Iterable[Action]) -> None:
        for what, names, inverse, _ in actions:
            if isinstance(what, Word):
                self.steps.append(Step(Op.APPLY, tuple([self.wire(name) for name in names]), what, inverse))
            elif what is Predefined.SWAP:
                self.open[names[1]], self.open[names[0]] = self.wire(names[0]), self.wire(names[1])
            elif what is Predefined.CAP:
                self.open |= {name: self.new_wire(name) for name in names}
                self.steps.append(Step(Op.CAP, tuple(map(self.wire, names))))
            elif what is Predefined.CUP:
                self.steps.append(Step(Op.CUP, tuple(map(self.close, names))))
            elif what is Predefined.TEST:
                self.test(names[0], names[-1])
            else:
                self.close(names[0])

    def beside(self, actions: Iterable[Action], names: Sequence[str]) -> list[tuple[int, int]]:
        """Run the actions on wires of their own, and pair each named wire with its counterpart."""
        ours = [self.wire(name) for name in names]
        self.open = {}
        self.run(actions)
        return list(zip(ours, map(self.wire, names), strict=True))

    def finish(self, readout: Readout = Readout.ZEROS) -> Diagram:
        return Diagram(tuple(self.wires), tuple(self.steps), readout)


def _inverse_test(builder: _Builder, pure: Sequence[Action], names: Sequence[str]) -> Diagram:
    builder.run(action.inverted() for action in reversed(pure))
    for name in names:
        builder.test(name, name)
    return builder.finish()


def _swap_test(builder: _Builder, pure: Sequence[Action], names: Sequence[str]) -> Diagram:
    pairs, n = builder.beside(pure, names), builder.program.model.qubits
    control = builder.new_wire("control", 1)
    plus = fixed_word("h", (1,), Gate("h", (0,)))
    swaps = fixed_word("cswap", (1, n, n), *[Gate("cswap", (0, 1 + i, 1 + n + i)) for i in range(n)])
    builder.steps.append(Step(Op.PREPARE, (control,), plus))
    builder.steps += [Step(Op.APPLY, (control, *pair), swaps) for pair in pairs]
    builder.steps.append(Step(Op.TEST, (control,), plus))
    return builder.finish(Readout.SWAP)


def _bell_test(builder: _Builder, pure: Sequence[Action], names: Sequence[str]) -> Diagram:
    """The singlet, the swap's only negative eigenvector, reads 11 in the Bell basis."""
    pairs, n = builder.beside(pure, names), builder.program.model.qubits
    basis = fixed_word("bell", (n, n), *[gate for i in range(n) for gate in (Gate("cx", (i, n + i)), Gate("h", (i,)))])
    for pair in pairs:
        builder.steps += [Step(Op.APPLY, pair, basis), Step(Op.MEASURE, pair)]
    return builder.finish(Readout.BELL)


_TESTS = {"inverse": _inverse_test, "swap": _swap_test, "bell": _bell_test}
