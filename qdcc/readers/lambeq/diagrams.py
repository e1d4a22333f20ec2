"""lambeq's string diagrams, as layers of boxes."""

from typing import Literal, NamedTuple

from qdcc.language.sllm.formulas import SimpleType

Ty = tuple[SimpleType, ...]


class Word(NamedTuple):
    """A box as an ansatz sees it: neither rotated nor daggered."""

    name: str
    dom: Ty = ()
    cod: Ty = ()

    @property
    def symbol(self) -> str:
        """What lambeq calls its parameters, less the `_0`, `_1`, … at the end."""
        dom, cod = ("@".join(map(spelling, wires)) for wires in (self.dom, self.cod))
        return f"{self.name}_{dom}_{cod}".translate({ord(char): f"\\{char}" for char in ":, "})


class Box(NamedTuple):
    kind: Literal["word", "cup", "cap", "swap", "spider"]
    dom: Ty
    cod: Ty
    word: Word = Word("")
    is_dagger: bool = False
    is_conjugate: bool = False
    """Rotated an odd number of times, which also reverses its qubits. With a dagger, that is the transpose."""

    def dagger(self) -> "Box":
        kind = "cap" if self.kind == "cup" else "cup" if self.kind == "cap" else self.kind
        return self._replace(kind=kind, dom=self.cod, cod=self.dom, is_dagger=not self.is_dagger)


class Layer(NamedTuple):
    offset: int
    """The wires to the left of the box."""
    box: Box


class StringDiagram(NamedTuple):
    name: str
    place: str
    """As a message names it."""
    layers: tuple[Layer, ...]
    cod: Ty


def spelling(wire: SimpleType) -> str:
    return wire.atom + ".l" * -wire.winding + ".r" * wire.winding


def rotated(wires: Ty, turns: int) -> Ty:
    """The right adjoint, taken so many times."""
    return tuple(SimpleType(atom, winding + turns) for atom, winding in wires[:: -1 if turns % 2 else 1])
