"""Theorem 3: a quantum circuit as a story over dense adjectives and one entangling verb.

Each score of the story's question is within `Reduction.error` of the circuit's chance of that outcome. The error is
the sum of every approximation's distance in operator norm, which bounds the trace distance of the states.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qdcc.hardness.conditions import NOT_TESTED, Hardness
from qdcc.hardness.decision import LABELS, Decision
from qdcc.hardness.nets import Approximator
from qdcc.hardness.verbs import Verb, distance
from qdcc.hardness.vocabulary import Vocabulary
from qdcc.ir.embedding.matrices import I2, Matrix, X, matrix_of
from qdcc.language import printer
from qdcc.language.printer import Call
from qdcc.support import limits
from qdcc.support.diagnostics import Message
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

_FINEST = 1e-11  # the least error for one gate
_SAMPLE = 200  # the steps from which the length of a story is foreseen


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
        failed = [condition for condition in hardness.conditions.values() if not condition.holds]
        raise NOT_HARD.error(findings="; ".join(condition.finding for condition in failed if condition != NOT_TESTED))
    (noun,), adjectives, (verb,) = hardness.nouns.witnesses, hardness.dense.witnesses, hardness.entangling.witnesses
    to_zero = words.matrix(noun).conj().T
    steps, spent = _steps(decision, Verb(words.matrix(verb)), to_zero)
    # A score feels the errors of the text and of its own answer.
    shares = sum(step.matrix is not None for step in steps) + 1
    each = (error - spent) / shares
    if each < _FINEST:
        raise TOO_FINE.error(error=error)
    approximator = Approximator([words.matrix(key) for key in adjectives])
    names = [_box_name(key) for key in adjectives]

    def sentences(step: _Step) -> tuple[list[Call], float]:
        """The sentences that carry out a step, and their distance from it."""
        nouns = tuple(map(_noun_name, step.qubits))
        if step.matrix is None:
            return [Call(_box_name(verb), nouns)], 0.0
        letters, gap = approximator.approximate(step.matrix, each)
        choices = [Call(name, nouns) for name in names]
        return [choices[letter] for letter in letters], gap

    story: list[Call] = []
    for done, step in enumerate(steps, 1):
        calls, gap = sentences(step)
        story += calls
        spent += gap
        _require_length(len(story), done, len(steps))
        if progress:
            progress(done, len(steps))

    zero, zero_gap = sentences(_Step((decision.output,), to_zero))
    one, one_gap = sentences(_Step((decision.output,), X @ to_zero))
    spent += max(zero_gap, one_gap)
    # An answer must mention its noun, even where the noun's own state is the one wanted.
    mention = Call(names[0], (_noun_name(decision.output),))
    answers = [tuple(calls or (mention, mention.inverse())) for calls in (zero, one)]

    title = "story"
    while title in (*names, _box_name(verb)):
        title += "_"
    promise = f"Each score is within {error:g} of the chance of that outcome on the circuit's qubit {decision.qubit}."
    parts = [
        printer.comment(promise),
        *_declarations(words, noun, adjectives, verb, decision.qubits),
        printer.text(title, story),
        printer.question("outcome", title, dict(zip(LABELS, answers, strict=True))),
    ]
    source = printer.paragraphs(parts)
    return Reduction(source, spent, decision.qubit, len(decision.qubits), len(story), (*adjectives, verb), decision.bit)


def _require_length(sentences: int, done: int, steps: int) -> None:
    """Steps cost much the same, so a story is refused early if it is on course for twice the limit."""
    foreseen = sentences * steps / done if done > _SAMPLE else 0
    if sentences > limits.STATEMENTS or foreseen > 2 * limits.STATEMENTS:
        raise TOO_LONG.error(limit=limits.STATEMENTS)


def _noun_name(wire: int) -> str:
    return f"q{wire}"


def _box_name(key: str) -> str:
    """A box's key is its name and its width, such as `meets/2`."""
    name, _, _ = key.rpartition("/")
    return name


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
            if index:  # the verb stands before each layer but the first
                steps += [_Step((q,), pending.pop(q)) for q in gate.qubits]
                steps.append(_Step(gate.qubits, None))
            for q, turn in zip(gate.qubits, layer, strict=True):
                pending[q] = turn @ pending.get(q, I2)
        if len(steps) > limits.STATEMENTS // 10:
            raise TOO_LONG.error(limit=limits.STATEMENTS)
    return [*steps, _Step((decision.output,), pending[decision.output])], error


def _declarations(
    words: Vocabulary, noun: str, adjectives: Sequence[str], verb: str, qubits: Sequence[int]
) -> Iterator[str]:
    """The paragraphs that declare the words with fixed gates, so that the story needs no weights file."""
    circuits = {noun: "state", **{key: f"adjective{n}" for n, key in enumerate(adjectives, 1)}, verb: "verb"}
    declared = [printer.noun("person", {"ansatz": circuits[noun]})]
    declared += [printer.noun(_noun_name(q), state="person") for q in qubits]
    declared += [printer.box(_box_name(key), ["who"], {"ansatz": circuits[key]}) for key in adjectives]
    declared.append(printer.box(_box_name(verb), ["who", "whom"], {"ansatz": circuits[verb]}))
    yield printer.declarations(declared)
    for key, name in circuits.items():
        gates = words.embedding.body(words.word(key)).gates
        yield printer.circuit(name, [printer.gate(gate.name, gate.qubits, map(float, gate.angles)) for gate in gates])
