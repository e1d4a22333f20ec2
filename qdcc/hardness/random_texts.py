"""Theorem 6: random texts, and word embeddings under which such a text runs a given circuit.

The text is drawn without regard to the circuit. Each of the circuit's gates then becomes the meaning of a verb that
occurs once, on the right nouns and in the right order, and every other word means nothing.
"""

import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import ceil, pi
from typing import NamedTuple

from qdcc.compiler.synthesis.one_qubit import merged
from qdcc.hardness.decision import LABELS, Decision
from qdcc.ir.fusion import Run, runs_of
from qdcc.ir.gates import Gate, flatten, placed
from qdcc.language import printer
from qdcc.language.printer import Call
from qdcc.support import limits
from qdcc.support.diagnostics import Message, UsageError

TOO_FEW_VERBS = Message(
    "a random text of {boxes:,} boxes has too few verbs that occur once to hold this circuit",
    note="such a text has about {verbs:,} of them, shared among all pairs of its {nouns} nouns",
    help="try another `--seed`, more `--boxes`, or a smaller circuit; `qdcc reduce` takes far larger ones",
)
FEW_NOUNS = Message("the circuit needs {needed:,} nouns, and the text {problem}", help="`qdcc reduce` takes any number")

GAMMA = 4.25
"""A text on k nouns has at least k to this power boxes. The theorem needs more than 4."""

_USUAL_NOUNS = 4
_WIDTHS, _SHARES = (1, 2, 3), (3, 6, 1)
_LONE_VERBS = 0.7  # a text of w boxes has about this many times √w verbs that occur once


class WordUse(NamedTuple):
    """One box of a random text."""

    rank: int
    """The rank of its word, in Zipf's law. Words of one rank and different widths are different words."""
    nouns: tuple[int, ...]


Meanings = Mapping[int, Sequence[Gate]]
"""The gates of some verbs, by rank."""


def require_size(nouns: int | None, boxes: int | None) -> None:
    if nouns is not None and not 2 <= nouns <= _most_nouns():
        raise UsageError(f"a random text needs from 2 to {_most_nouns()} nouns, not {nouns}")
    if boxes is not None and not 1 <= boxes <= limits.STATEMENTS:
        raise UsageError(f"a random text needs from 1 to {limits.STATEMENTS:,} boxes, not {boxes:,}")


def trainable_source(nouns: int | None, boxes: int | None, seed: int) -> str:
    """The source of a random text whose words are trainable."""
    nouns = nouns or _USUAL_NOUNS
    return _source(random_text(nouns, boxes or _least_boxes(nouns), seed), nouns, seed, None, 0)


def embedded_source(decision: Decision, nouns: int | None, boxes: int | None, seed: int) -> str:
    """The source of a random text whose words run the circuit. Without `boxes`, it grows until the circuit fits."""
    needed = len(decision.qubits)
    if needed > (nouns or _most_nouns()):
        raise FEW_NOUNS.error(needed=needed, problem=f"has {nouns}" if nouns else f"can have at most {_most_nouns()}")
    nouns = nouns or max(2, needed)
    length = boxes or _least_boxes(nouns)
    runs = _two_qubit_runs(decision)
    while True:
        text = random_text(nouns, length, seed)
        meanings = _meanings(runs, text)
        if meanings is not None:
            return _source(text, nouns, seed, meanings, decision.qubits.index(decision.output))
        if boxes or length == limits.STATEMENTS:
            raise TOO_FEW_VERBS.error(boxes=length, verbs=round(_LONE_VERBS * length**0.5), nouns=nouns)
        length = min(4 * length, limits.STATEMENTS)


def random_text(nouns: int, boxes: int, seed: int) -> list[WordUse]:
    """A draw from the paper's distribution D_k. A longer text from the same seed begins with the shorter."""
    return list(islice(_word_uses(nouns, random.Random(f"random text {seed}")), boxes))


def _least_boxes(nouns: int) -> int:
    return ceil(float(nouns**GAMMA))


def _most_nouns() -> int:
    return int(limits.STATEMENTS ** (1 / GAMMA))


def _word_uses(nouns: int, draw: random.Random) -> Iterator[WordUse]:
    while True:
        (width,) = draw.choices(_WIDTHS[:nouns], _SHARES[:nouns])
        # Rank r has the chance 1/(r(r + 1)). So w boxes have about √(πw) words (Heaps), and half of those occur once.
        yield WordUse(int(1 / (1 - draw.random())), tuple(draw.sample(range(nouns), width)))


def _two_qubit_runs(decision: Decision) -> list[Run]:
    """The circuit in runs that each need one verb. Noun i stands for `decision.qubits[i]`."""
    blocks = placed(decision.blocks, {qubit: noun for noun, qubit in enumerate(decision.qubits)})
    # A run has one qubit only if the whole circuit has.
    return [run if len(run.qubits) == 2 else run._replace(qubits=(0, 1)) for run in runs_of(blocks)]


def _meanings(runs: Sequence[Run], text: Sequence[WordUse]) -> Meanings | None:
    """Give each run to the first verb that occurs once and can take it. The result is None if the verbs run out."""
    waiting: dict[int, deque[Run]] = {}
    for run in runs:
        for noun in run.qubits:
            waiting.setdefault(noun, deque()).append(run)
    verbs = [use for use in text if len(use.nouns) == 2]
    occurrences = Counter(verb.rank for verb in verbs)
    meanings = {}
    for verb in verbs:
        first, second = (waiting.get(noun) for noun in verb.nouns)
        if occurrences[verb.rank] == 1 and first and second and first[0] is second[0]:
            run = first.popleft()
            second.popleft()
            meanings[verb.rank] = Run(list(merged(flatten(run.gates))), verb.nouns).renumbered()
    return meanings if len(meanings) == len(runs) else None


def _source(text: Sequence[WordUse], nouns: int, seed: int, meanings: Meanings | None, output: int) -> str:
    """The text and a question about the noun `output`. Without `meanings`, its words are trainable."""
    names = [f"n{noun}" for noun in range(nouns)]
    heading = printer.comment(f"A random text on {nouns} nouns, from seed {seed}.")
    circuits = []
    if meanings is not None:
        heading += printer.comment("Its words run a circuit: each score is the chance of that outcome.")
        heading += printer.model({"ansatz": "nothing"})
        circuits = [printer.circuit("nothing", []), printer.circuit("flip", [printer.gate("x", [0])])]
        circuits += [printer.circuit(f"gate{rank}", list(_instructions(gates))) for rank, gates in meanings.items()]

    declared = [printer.noun(name) for name in names]
    for rank, width in sorted({(use.rank, len(use.nouns)) for use in text}):
        has_meaning = meanings is not None and width == 2 and rank in meanings
        settings = {"ansatz": f"gate{rank}"} if has_meaning else None
        declared.append(printer.box(f"w{rank}", printer.placeholders(width), settings))
    declared.append(printer.box("is_zero", ["a"]))
    declared.append(printer.box("is_one", ["a"], None if meanings is None else {"ansatz": "flip"}))

    calls = {use: Call(f"w{use.rank}", tuple([names[noun] for noun in use.nouns])) for use in set(text)}
    story = printer.text("story", [calls[use] for use in text])
    answers = [(Call(box, (names[output],)),) for box in ("is_zero", "is_one")]
    question = printer.question("outcome", "story", dict(zip(LABELS, answers, strict=True)))
    return printer.paragraphs([heading + printer.declarations(declared), *circuits, story, question])


def _instructions(gates: Iterable[Gate]) -> Iterator[str]:
    """The gates as source. The language has no `u`, so that is written as its Euler rotations."""
    for gate in gates:
        if gate.name == "u":
            theta, phi, lam = map(float, gate.angles)
            turns = (("rz", lam), ("ry", theta), ("rz", phi))
            yield from (printer.gate(axis, gate.qubits, [angle % (2 * pi)]) for axis, angle in turns if angle)
        else:
            yield printer.gate(gate.name, gate.qubits, map(float, gate.angles))
