"""A task as the oracles see it: texts as lists of boxes on shared, numbered wires."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qdcc.ir.gates import Body


class Application(NamedTuple):
    """A box on some wires."""

    body: Body
    wires: tuple[int, ...]
    """The body acts on their qubits in order. Its ancillas fill further wires, the last perhaps in part."""


class TextCircuit(NamedTuple):
    """A text on numbered wires. Each wire has the number of the noun that ends on it."""

    starts: tuple[Body | None, ...]
    """The state that each wire starts in. None is zeros."""
    boxes: tuple[Application, ...]

    def with_starts(self) -> list[Application]:
        """The boxes, after one for each wire that does not start in zeros."""
        return [*(Application(start, (wire,)) for wire, start in enumerate(self.starts) if start), *self.boxes]


@dataclass(frozen=True)
class Corpus:
    """Texts that all have the same number of wires."""

    texts: tuple[TextCircuit, ...]
    qubits: int
    """The qubits of one wire."""

    @property
    def wires(self) -> int:
        return len(self.texts[0].starts)

    def placed(self, qubits: Sequence[int]) -> list[tuple[int, ...]]:
        """These qubits in a group for each wire."""
        return [tuple(qubits[wire * self.qubits : (wire + 1) * self.qubits]) for wire in range(self.wires)]


@dataclass(frozen=True)
class Problem:
    """What V and W must prepare for one task."""

    task: str
    labels: tuple[str, ...]
    given: Corpus
    """The one text that is compared, or asked about."""
    choices: Corpus
    """A text or an answer for each label."""
    compared: int
    """The first so many wires of a choice are compared. The others are discarded."""
    nouns: tuple[str, ...]
    """The names of the given text's first wires."""
    arguments: tuple[tuple[int, ...], ...] | None = None
    """For a question, the given text's wire for each wire of each answer. Otherwise both sides number them alike."""

    @property
    def is_question(self) -> bool:
        return self.arguments is not None
