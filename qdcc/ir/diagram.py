"""The waist of the compiler: every front end lowers to a `Diagram`, and every back end reads only that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from qdcc.ir.readout import Readout
from qdcc.ir.word import Word
from qdcc.support.diagnostics import spelled


class Op(Enum):
    PREPARE = "prepare"
    """Open wires in the state that the word makes from zeros."""
    APPLY = "apply"
    CAP = "cap"
    """Open two wires in the Bell state."""
    CUP = "cup"
    """Close two wires by testing for the Bell state."""
    TEST = "test"
    """Close wires by testing for the state that the word makes from zeros."""
    MEASURE = "measure"
    """Close wires by measuring them: the first qubit of each in turn, then the second, and so on."""


class Step(NamedTuple):
    op: Op
    wires: tuple[int, ...]
    word: Word | None = None
    inverse: bool = False

    @property
    def observes(self) -> bool:
        return self.op in _OBSERVING


_OBSERVING = (Op.CUP, Op.TEST, Op.MEASURE)


class Wire(NamedTuple):
    name: str
    qubits: int


@dataclass(frozen=True)
class Diagram:
    """Steps on numbered wires. Each wire opens once, and one that no step closes is discarded."""

    wires: tuple[Wire, ...]
    steps: tuple[Step, ...]
    readout: Readout = Readout.ZEROS

    def with_steps(self, steps: Iterable[Step]) -> Diagram:
        return replace(self, steps=tuple(steps))

    def words(self) -> list[Word]:
        """Each word once, in order of first use."""
        return [word for word in dict.fromkeys([step.word for step in self.steps]) if word]

    def __str__(self) -> str:
        def line(step: Step) -> str:
            word = f" {step.word.key}" + "'" * step.inverse if step.word else ""
            wires = ", ".join(f"{spelled(self.wires[wire].name)}%{wire}" for wire in step.wires)
            return f"{step.op.value}{word} {wires}"

        return "\n".join([*map(line, self.steps), f"score {self.readout.value}"])
