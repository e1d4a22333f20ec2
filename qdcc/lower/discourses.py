"""From a discourse's reading to its diagram: a state for each word, a cup for each link, and the joins.

Each qubit is a wire of its own here, since cups and caps nest: they pair a first qubit with a last.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import exp
from typing import Literal, NamedTuple

from qdcc.ir.diagram import Diagram, Op, Step, Wire
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring
from qdcc.ir.spiders import CNOT, ZERO, spider
from qdcc.ir.word import Word
from qdcc.language.check.checked import CheckedDiscourse, CheckedPart, TypedWord
from qdcc.language.check.lexicon import Lexicon
from qdcc.language.check.wiring import wiring_of
from qdcc.language.sllm.formulas import wires_of
from qdcc.language.sllm.readings import Leg
from qdcc.support.diagnostics import spelled


class Part(NamedTuple):
    name: str
    text: str
    diagram: Diagram
    weight: float
    """As given in the source."""
    saliences: tuple[Word, ...]
    """One for each word of the text, if sentence weights are learnt."""


@dataclass(frozen=True)
class DiscourseTask:
    """A `discourse`, `bag` or `resolve`. It has a circuit for each part, not for each label."""

    name: str
    kind: Literal["discourse", "bag", "resolve"]
    expects: str | None
    labels: tuple[str, ...]
    outcomes: int
    parts: tuple[Part, ...]

    @property
    def circuits(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts)

    def subject(self, part: str) -> str:
        """A part, as a message names it."""
        return f"the task `{self.name}`" if self.kind == "discourse" else f"the part `{part}` of the task `{self.name}`"

    def scoring(self, weights: Weights | None) -> Scoring:
        """A part's weight is the given one times exp(the sum of its saliences). Without `weights` those are 0."""
        names = tuple(part.name for part in self.parts)
        if self.kind == "resolve":
            return Scoring(self.labels, names, self.outcomes, None)
        sums = [sum(weights.words[word.key][0] for word in part.saliences) if weights else 0.0 for part in self.parts]
        top = max(total for total, part in zip(sums, self.parts, strict=True) if part.weight)
        raw = [part.weight and part.weight * exp(total - top) for total, part in zip(sums, self.parts, strict=True)]
        whole = sum(raw)
        return Scoring(self.labels, names, self.outcomes, tuple(weight / whole for weight in raw))


def lower_discourse(task: CheckedDiscourse, lexicon: Lexicon) -> DiscourseTask:
    parts = []
    for part in task.parts:
        text = " ".join(" ".join(spelled(word.name) for word in sentence) + "." for sentence in part.sentences)
        is_learnt = task.kind == "bag" and lexicon.settings.learns_weights
        saliences = tuple(lexicon.salience(word.name) for sentence in part.sentences for word in sentence if is_learnt)
        parts.append(Part(part.name, text, _diagram(task, part, lexicon), part.weight, saliences))
    outcomes = 1 << len(parts[0].diagram.steps[-1].wires) if task.kind == "resolve" else len(task.labels)
    return DiscourseTask(task.name, task.kind, task.expects, task.labels, outcomes, tuple(parts))


def _diagram(task: CheckedDiscourse, part: CheckedPart, lexicon: Lexicon) -> Diagram:
    wires: list[Wire] = []
    steps: list[Step] = []
    legs: dict[Leg, tuple[int, ...]] = {}

    def new_leg(name: str, atom: str) -> tuple[int, ...]:
        first = len(wires)
        wires.extend([Wire(name, 1)] * lexicon.settings.qubits_of(atom))
        return tuple(range(first, len(wires)))

    for token, word in enumerate(word for sentence in part.sentences for word in sentence):
        copies = part.reading.copies[token]
        own = [new_leg(word.name, wire.atom) for wire in wires_of(word.type, copies)]
        legs |= {(token, index): leg for index, leg in enumerate(own)}
        steps += _state(word, copies, own, lexicon)

    goal = wires_of(task.goal)
    for link in part.reading.links:
        a, b = sorted(link)
        if a[0] >= 0:
            steps += [Step(Op.CUP, pair) for pair in zip(legs[a], reversed(legs[b]), strict=True)]
        elif b[0] >= 0:
            legs[a] = legs[b]
        else:  # two wires of the goal, which no word takes
            legs[a], legs[b] = new_leg("goal", goal[a[1]].atom), new_leg("goal", goal[b[1]].atom)
            steps += [Step(Op.CAP, pair) for pair in zip(legs[a], reversed(legs[b]), strict=True)]

    first, *rest = (
        tuple(q for i in range(len(goal)) for q in legs[~number, i]) for number in range(len(part.sentences))
    )
    for sentence in rest:
        if lexicon.settings.join == "box":
            steps.append(Step(Op.APPLY, first + sentence, lexicon.join(len(first), task.span)))
        else:
            steps += [Step(Op.APPLY, pair, CNOT) for pair in zip(first, sentence, strict=True)]
        steps += [Step(Op.TEST, (q,), ZERO) for q in sentence]
    return Diagram(tuple(wires), (*steps, Step(Op.MEASURE, first)), Readout.OUTCOME)


def _state(word: TypedWord, copies: int, legs: list[tuple[int, ...]], lexicon: Lexicon) -> list[Step]:
    wiring, types = wiring_of(word.type, word.definition, copies), wires_of(word.type, copies)
    assert wiring
    steps = []
    if qubits := tuple(q for i in wiring.trained for q in legs[i]):
        steps.append(Step(Op.PREPARE, qubits, lexicon.state(word, [types[i] for i in wiring.trained])))
    for joined in wiring.spiders:
        for on in zip(*(legs[i][:: -1 if is_reversed else 1] for i, is_reversed in joined), strict=True):
            steps.append(Step(Op.CAP, on) if len(on) == 2 else Step(Op.PREPARE, on, spider(len(on))))
    return steps
