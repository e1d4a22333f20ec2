"""lambeq's string diagrams, as layers of boxes."""

from typing import Literal, NamedTuple

from qdcc.language.sllm.formulas import SimpleType

Ty = tuple[SimpleType, ...]
BoxKind = Literal["word", "cup", "cap", "swap", "spider"]

_DAGGERED_KINDS: dict[BoxKind, BoxKind] = {"cup": "cap", "cap": "cup"}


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


class LambeqBox(NamedTuple):
    """One generator of a diagram. In lambeq, cups, caps, swaps and spiders are boxes too."""

    kind: BoxKind
    dom: Ty
    cod: Ty
    word: Word = Word("")
    is_dagger: bool = False
    is_conjugate: bool = False
    """Rotated an odd number of times, which also reverses its qubits. With a dagger, that is the transpose."""

    def dagger(self) -> "LambeqBox":
        kind = _DAGGERED_KINDS.get(self.kind, self.kind)
        return self._replace(kind=kind, dom=self.cod, cod=self.dom, is_dagger=not self.is_dagger)


class Layer(NamedTuple):
    offset: int
    """The wires to the left of the box."""
    box: LambeqBox


class StringDiagram(NamedTuple):
    name: str
    place: str
    """What a message calls the diagram."""
    layers: tuple[Layer, ...]
    cod: Ty


def spelling(wire: SimpleType) -> str:
    return wire.atom + (".r" if wire.winding > 0 else ".l") * abs(wire.winding)


def rotated(wires: Ty, turns: int) -> Ty:
    """The right adjoint, taken so many times."""
    ordered = reversed(wires) if turns % 2 else wires
    return tuple(SimpleType(atom, winding + turns) for atom, winding in ordered)
