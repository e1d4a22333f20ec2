"""Theorem 3: a quantum circuit as a story over dense adjectives and one entangling verb.

Each score of the story's question is within `Reduction.error` of the circuit's chance of that outcome. The error is
the sum of every approximation's distance in operator norm, which bounds the trace distance of the states.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from qdcc.hardness.conditions import Hardness
from qdcc.hardness.decision import Decision
from qdcc.hardness.nets import Approximator
from qdcc.hardness.source import block, circuit_source, question_source
from qdcc.hardness.verbs import Verb, distance
from qdcc.hardness.vocabulary import Vocabulary
from qdcc.ir.embedding.matrices import I2, Matrix, X, matrix_of
from qdcc.support import limits
from qdcc.support.diagnostics import Message, spelled
from qdcc.support.progress import Progress

NOT_HARD = Message(
    "these words do not meet Theorem 3's conditions: {findings}", help="`qdcc hardness` gives the margins"
)
TOO_LONG = Message(
    "the story would pass the limit of {limit:,} statements",
    help="allow a larger `--error`, or use a smaller circuit; or, {limit.raising}",
)
TOO_FINE = Message(
    "an error of {error:g} is below the rounding error of so many gates", help="allow a larger `--error`"
)

_FINEST = 1e-11  # for one gate


class Reduction(NamedTuple):
    source: str
    error: float
    """A bound on each score's distance from the circuit's chance of that outcome."""
    qubit: int
    """The circuit's output."""
    nouns: int
    sentences: int
    words: tuple[str, ...]
    """The keys of the adjectives, and then the verb's."""
    bit: int | None
    """The bit that the output is measured into, if any."""

    def to_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if name != "source"}


class _Step(NamedTuple):
    """A one-qubit gate, or with no matrix the verb."""

    qubits: tuple[int, ...]
    matrix: Matrix | None


def reduction_of(
    decision: Decision, words: Vocabulary, hardness: Hardness, error: float, progress: Progress | None
) -> Reduction:
    if not hardness.hard:
        findings = (c.finding for c in hardness.conditions.values() if not c.holds and c.finding != "not tested")
        raise NOT_HARD.error(findings="; ".join(findings))
    (noun,), adjectives, (verb,) = hardness.nouns.witnesses, hardness.dense.witnesses, hardness.entangling.witnesses
    to_zero = words.matrix(noun).conj().T
    steps, spent = _steps(decision, Verb(words.matrix(verb)), to_zero)
    # A score feels the errors of the text and of its own answer.
    shares = sum(step.matrix is not None for step in steps) + 1
    if (each := (error - spent) / shares) < _FINEST:
        raise TOO_FINE.error(error=error)
    approximator = Approximator([words.matrix(key) for key in adjectives])
    names = [spelled(key.removesuffix("/1")) for key in adjectives] + [spelled(verb.removesuffix("/2"))]

    def sentences(step: _Step) -> tuple[list[str], float]:
        letters, gap = ((-1,), 0.0) if step.matrix is None else approximator.approximate(step.matrix, each)
        choices = [f"{name}({', '.join(f'q{q}' for q in step.qubits)})" for name in names]
        return [choices[letter] for letter in letters], gap

    story: list[str] = []
    for done, step in enumerate(steps, 1):
        lines, gap = sentences(step)
        story += lines
        spent += gap
        # Steps cost much the same, so a hopeless story is refused early.
        if len(story) * (len(steps) / done / 2 if 200 < done < len(steps) / 2 else 1) > limits.STATEMENTS:
            raise TOO_LONG.error(limit=limits.STATEMENTS)
        if progress:
            progress(done, len(steps))
    answers = [sentences(_Step((decision.output,), gate @ to_zero)) for gate in (I2, X)]
    spent += max(gap for _, gap in answers)
    # An answer must mention its noun, even where the noun's own state is the one wanted.
    blocks = [lines or [f"{names[0]}(q{decision.output})", f"{names[0]}'(q{decision.output})"] for lines, _ in answers]
    title = next(name for name in ("story" + "_" * n for n in count()) if name not in names)
    parts = [
        f"# Each score is within {error:g} of the chance of that outcome on the circuit's qubit {decision.qubit}.",
        *_declarations(words, noun, [*adjectives, verb], decision.qubits),
        block(f"text {title}", story),
        question_source(title, blocks),
    ]
    source = "\n\n".join(parts) + "\n"
    return Reduction(source, spent, decision.qubit, len(decision.qubits), len(story), (*adjectives, verb), decision.bit)


def _steps(decision: Decision, verb: Verb, to_zero: Matrix) -> tuple[list[_Step], float]:
    """The circuit from the nouns' states, with one gate on a qubit between two uses of the verb; and its error."""
    pending = dict.fromkeys(decision.qubits, to_zero)
    steps, error = [], 0.0
    for gate in decision.blocks:
        matrix = matrix_of(gate)
        if len(gate.qubits) == 1:
            pending[gate.qubits[0]] = matrix @ pending[gate.qubits[0]]
            continue
        layers = verb.layers(matrix)
        error += distance(verb.product(layers), matrix)
        for index, layer in enumerate(layers):
            if index:
                steps += [*(_Step((q,), pending.pop(q)) for q in gate.qubits), _Step(gate.qubits, None)]
            pending.update((q, turn @ pending.get(q, I2)) for q, turn in zip(gate.qubits, layer, strict=True))
        if len(steps) > limits.STATEMENTS // 10:
            raise TOO_LONG.error(limit=limits.STATEMENTS)
    return [*steps, _Step((decision.output,), pending[decision.output])], error


def _declarations(words: Vocabulary, noun: str, boxes: list[str], qubits: list[int]) -> Iterator[str]:
    circuits = {noun: "state", **{key: f"adjective{n}" for n, key in enumerate(boxes[:-1], 1)}, boxes[-1]: "verb"}
    lines = ["noun person { ansatz = state }", f"noun {', '.join(f'q{q}' for q in qubits)} = person"]
    for key in boxes:
        wires = "who, whom" if key == boxes[-1] else "who"
        lines.append(f"box {spelled(key[:-2])}({wires}) {{ ansatz = {circuits[key]} }}")
    yield "\n".join(lines)
    for key, name in circuits.items():
        yield circuit_source(name, words.embedding.body(words.word(key)).gates)
