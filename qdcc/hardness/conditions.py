"""Theorem 5: testing a vocabulary against the four conditions under which question answering is BQP-hard."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qdcc.hardness.density import density
from qdcc.hardness.vocabulary import Vocabulary
from qdcc.ir.embedding.matrices import SWAP, Matrix
from qdcc.support.diagnostics import counted


class Condition(NamedTuple):
    holds: bool
    finding: str
    witnesses: tuple[str, ...] = ()
    """The keys of the words that meet it."""
    margins: tuple[tuple[str, float], ...] = ()
    """The name and value of each margin, all of which must pass the tolerance."""

    def to_json(self) -> dict[str, object]:
        return {**self._asdict(), "witnesses": list(self.witnesses), "margins": dict(self.margins)}


NOT_TESTED = Condition(False, "not tested")


@dataclass(frozen=True)
class Hardness:
    """The conditions are sufficient, so words that fail one are not thereby shown to be easy."""

    one_qubit: Condition
    nouns: Condition
    dense: Condition
    entangling: Condition
    tolerance: float
    skipped: tuple[tuple[str, str], ...]
    """The key of each word that could not be a witness, and why."""
    assumed: str | None
    """The ansatz that was assumed, for a weights file that records none."""

    @property
    def conditions(self) -> dict[str, Condition]:
        return {"one_qubit": self.one_qubit, "nouns": self.nouns, "dense": self.dense, "entangling": self.entangling}

    @property
    def hard(self) -> bool:
        return all(condition.holds for condition in self.conditions.values())

    def to_json(self) -> dict[str, object]:
        conditions = {name: condition.to_json() for name, condition in self.conditions.items()}
        return {
            "hard": self.hard,
            "conditions": conditions,
            "tolerance": self.tolerance,
            "skipped": dict(self.skipped),
            "assumed": self.assumed,
        }


def hardness_of(words: Vocabulary, tolerance: float) -> Hardness:
    one_qubit = Condition(words.qubits == 1, f"a wire has {counted(words.qubits, 'qubit')}")
    if words.qubits != 1:
        return Hardness(one_qubit, NOT_TESTED, NOT_TESTED, NOT_TESTED, tolerance, words.skipped, words.assumed)
    # `noun a, b = person` makes any number of proper nouns from one state.
    finding = f"any number of nouns can share {counted(len(words.nouns), 'state')}" if words.nouns else "no noun"
    nouns = Condition(bool(words.nouns), finding, tuple(words.nouns)[:1])
    return Hardness(
        one_qubit,
        nouns,
        _dense(words, tolerance),
        _entangling(words, tolerance),
        tolerance,
        words.skipped,
        words.assumed,
    )


def second_schmidt_value(gate: Matrix) -> float:
    """The second Schmidt value of a gate's Choi state: 0 for a product of one-qubit gates, and 1/√2 for CNOT."""
    realigned = gate.reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4)
    return float(np.linalg.svd(realigned / 2, compute_uv=False)[1])


def _dense(words: Vocabulary, tolerance: float) -> Condition:
    keys = list(words.adjectives)
    if len(keys) < 2:
        return Condition(False, "fewer than two adjectives")
    margin, places, group = density([words.matrix(key) for key in keys], tolerance)
    if group:
        return Condition(False, f"the adjectives are {group}", (), (("spin_6", margin),))
    return Condition(True, "dense in SU(2)", tuple(keys[place] for place in places), (("spin_6", margin),))


def _entangling(words: Vocabulary, tolerance: float) -> Condition:
    matrices = {key: words.matrix(key) for key in words.verbs}
    if not matrices:
        return Condition(False, "no transitive verb")
    values = {key: (second_schmidt_value(gate), second_schmidt_value(gate @ SWAP)) for key, gate in matrices.items()}
    best = max(values, key=lambda key: min(values[key]))
    margins = tuple(zip(("from_product", "from_swap"), values[best], strict=True))
    if min(values[best]) > tolerance:
        return Condition(True, "entangling", (best,), margins)
    kinds = {"a product" if direct <= swapped else "a swap" for direct, swapped in values.values()}
    return Condition(False, f"each verb is {' or '.join(sorted(kinds))}, with one-qubit gates", (), margins)
