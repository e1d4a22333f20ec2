"""A word: an entry of the vocabulary at one width, with the circuit that its angles go into."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache

from qdcc.ir.gates import Gate, signs_of_zeros
from qdcc.ir.interning import Interned

SALIENCE = "@weight"
"""Ends the key of a number that weighs sentences, as opposed to an angle."""


@dataclass(frozen=True, eq=False)
class Template(Interned):
    """An ansatz on a given number of qubits. Its trainable angles are `Affine` in parameters 0 to `angles` - 1."""

    gates: tuple[Gate, ...]
    angles: int

    def identity(self) -> Hashable:
        return self.gates, self.angles, signs_of_zeros(self.gates)


def angles_used(gates: Iterable[Gate]) -> int:
    """The fewest trainable angles that a template with these gates can have."""
    return 1 + max((index for gate in gates for index in gate.parameters()), default=-1)


@dataclass(frozen=True, eq=False)
class Word(Interned):
    """Equal words are one object, so `is` compares them, and a pass can cache its work by word."""

    key: str
    """Its name in a weights file."""
    wires: tuple[int, ...]
    """The qubits of each wire."""
    ancillas: int
    """Qubits after the wires', which start at zero and are discarded."""
    template: Template
    ansatz: str = ""
    """The circuit that the template came from, as source code."""

    @property
    def qubits(self) -> int:
        return sum(self.wires) + self.ancillas


@cache
def fixed_word(name: str, wires: tuple[int, ...], *gates: Gate) -> Word:
    """A word that the compiler itself needs."""
    return Word(f"<{name}>", wires, 0, Template(gates, 0))
