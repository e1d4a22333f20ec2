"""What a word's definition does with the wires of its type. Wires are numbered in pregroup order."""

from functools import lru_cache
from typing import NamedTuple

from qdcc.language.sllm.formulas import Atom, Formula, Over, Product, Under, wires_of
from qdcc.language.sllm.sifting import Spiders

DEFINITIONS = {
    "cap": "caps nest, so the first and last wires must have the same atom, and so on inwards",
    "spider": "",
    "modifier": "its type must end in `X\\X` or `X/X`, as `(n\\s)\\(n\\s)/n` does",
    "coordinator": "its type must have the form `X\\X/X`",
}
"""Each definition, with what it asks of a type."""


class Wiring(NamedTuple):
    spiders: Spiders
    """Two wires that carry one value are a cap."""
    trained: tuple[int, ...]
    """The wires that are left to a state with angles."""


@lru_cache(4096)
def wiring_of(type: Formula, definition: str | None, copies: int = 1) -> Wiring | None:
    """The wiring of a word, or None if the definition does not fit the type."""
    atoms = [wire.atom for wire in wires_of(type, copies)]
    count = len(atoms)
    spiders: list[tuple[tuple[int, bool], ...]] = []
    match definition, type:
        case None, _:
            pass
        case "cap", _ if count % 2 == 0 and atoms == atoms[::-1]:
            spiders = [((i, False), (count - 1 - i, True)) for i in range(count // 2)]
        case "spider", _:
            head = _head(type)
            spiders = [tuple((i, False) for i in range(count) if atoms[i] == head)]
            spiders += [((i, False),) for i in range(count) if atoms[i] != head]
        case "coordinator", Over(Under(left, whole), right) if left == whole == right:
            size = count // 3
            spiders = [((size + i, False), (size - 1 - i, True), (count - 1 - i, True)) for i in range(size)]
        case "modifier", _ if (passing := _passing(type)) is not None:
            spiders = [((i, False), (j, True)) for i, j in passing]
        case _:
            return None
    wired = {wire for spider in spiders for wire, _ in spider}
    return Wiring(tuple(spiders), tuple(i for i in range(count) if i not in wired))


def _head(formula: Formula) -> str:
    """The atom that a word gives once it has all its arguments."""
    while not isinstance(formula, Atom):
        if isinstance(formula, Product):
            formula = formula.left
        else:
            formula = formula.result if isinstance(formula, Under | Over) else formula.body
    return formula.name


def _passing(formula: Formula) -> list[tuple[int, int]] | None:
    """For a word that ends by turning an X into an X, the pairs of wires that stand for X's own arguments."""
    start = 0
    while isinstance(formula, Under | Over):
        if formula.argument == formula.result:
            inner = wires_of(formula.result)
            own = start + len(inner) if isinstance(formula, Under) else start  # where the result's wires start
            last = 2 * (start + len(inner)) - 1
            return [(own + i, last - own - i) for i, wire in enumerate(inner) if wire.winding]
        if isinstance(formula, Under):
            start += len(wires_of(formula.argument))
        formula = formula.result
    return None
