"""Theorem 6: random texts, and word embeddings under which such a text runs a given circuit.

The text is drawn without regard to the circuit. Each of the circuit's gates then becomes the meaning of a verb that
occurs once, on the right nouns and in the right order, and every other word means nothing.
"""

import random
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

from qdcc.compiler.synthesis.one_qubit import merged
from qdcc.hardness.decision import Decision
from qdcc.hardness.source import block, circuit_source, question_source
from qdcc.ir.gates import Gate, flatten, placed

GAMMA = 4.25
"""A text on k nouns has at least k to this power boxes. The theorem needs more than 4."""

_WIDTHS, _SHARES = (1, 2, 3), (3, 6, 1)


class Sentence(NamedTuple):
    rank: int
    """Of its word, in Zipf's law."""
    nouns: tuple[int, ...]


def least_boxes(nouns: int) -> int:
    return ceil(float(nouns**GAMMA))


def random_text(nouns: int, boxes: int, seed: int) -> list[Sentence]:
    """A draw from the paper's distribution D_k. A longer text from the same seed begins with the shorter."""
    return list(islice(_sentences(nouns, random.Random(f"random text {seed}")), boxes))


def _sentences(nouns: int, draw: random.Random) -> Iterator[Sentence]:
    while True:
        (width,) = draw.choices(_WIDTHS[:nouns], _SHARES[:nouns])
        # Rank r has the chance 1/(r(r + 1)). So w boxes have about √(πw) words (Heaps), and half of those occur once.
        yield Sentence(int(1 / (1 - draw.random())), tuple(draw.sample(range(nouns), width)))


def embed(decision: Decision, text: Sequence[Sentence]) -> dict[Sentence, list[Gate]] | None:
    """Gates for some verbs that occur once, or None if the text has too few. Noun i stands for `decision.qubits[i]`."""
    pairs = _pairs(decision)
    waiting: dict[int, deque[int]] = {}
    for index, (qubits, _) in enumerate(pairs):
        for qubit in qubits:
            waiting.setdefault(qubit, deque()).append(index)
    uses, meanings = Counter((rank, len(nouns)) for rank, nouns in text), {}
    for sentence in text:
        if len(sentence.nouns) == 2 and uses[sentence.rank, 2] == 1:
            first, second = (waiting.get(noun) for noun in sentence.nouns)
            if first and second and first[0] == second[0]:
                first.popleft()
                gates = merged(pairs[second.popleft()][1])
                meanings[sentence] = placed(gates, {noun: wire for wire, noun in enumerate(sentence.nouns)})
    return meanings if len(meanings) == len(pairs) else None


def _pairs(decision: Decision) -> list[tuple[tuple[int, ...], list[Gate]]]:
    """The circuit on nouns, with each one-qubit block inside a neighbouring two-qubit one."""
    pairs: list[tuple[tuple[int, ...], list[Gate]]] = []
    latest: dict[int, list[Gate]] = {}  # of the last pair that a noun is in
    early: dict[int, list[Gate]] = {}  # before its first pair
    for gate in placed(decision.blocks, {qubit: noun for noun, qubit in enumerate(decision.qubits)}):
        if len(gate.qubits) == 2:
            pairs.append((gate.qubits, flatten([*(g for q in gate.qubits for g in early.pop(q, ())), gate])))
            latest.update(dict.fromkeys(gate.qubits, pairs[-1][1]))
        else:
            (latest if gate.qubits[0] in latest else early).setdefault(gate.qubits[0], []).extend(flatten([gate]))
    return pairs or [((0, 1), gates) for gates in early.values()]


def text_source(
    text: Sequence[Sentence], nouns: int, seed: int, meanings: Mapping[Sentence, list[Gate]] | None, output: int
) -> str:
    """The text and a question about the noun `output`. Without `meanings`, its words are trainable."""
    own = {(sentence.rank, 2): gates for sentence, gates in (meanings or {}).items()}
    head = [f"# A random text on {nouns} nouns, from seed {seed}."]
    if meanings is not None:
        head += ["# Its words run a circuit: each score is the chance of that outcome.", "model { ansatz = nothing }"]
    head.append(f"noun {', '.join(f'n{noun}' for noun in range(nouns))}")
    for rank, width in sorted({(rank, len(on)) for rank, on in text}):
        setting = f" {{ ansatz = gate{rank} }}" if (rank, width) in own else ""
        head.append(f"box w{rank}({', '.join('abc'[:width])}){setting}")
    head += ["box is_zero(a)", "box is_one(a)" + ("" if meanings is None else " { ansatz = flip }")]
    parts = ["\n".join(head)]
    if meanings is not None:
        parts += [circuit_source("nothing", ()), circuit_source("flip", [Gate("x", (0,))])]
        parts += [circuit_source(f"gate{rank}", gates) for (rank, _), gates in own.items()]
    parts.append(block("text story", (f"w{rank}({', '.join(f'n{noun}' for noun in on)})" for rank, on in text)))
    parts.append(question_source("story", [[f"is_zero(n{output})"], [f"is_one(n{output})"]]))
    return "\n\n".join(parts) + "\n"
