"""Lambek types for a word that has only a pregroup type. Each has the same wires, so it takes the same angles."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from qdcc.language.sllm.formulas import Atom, Formula, Over, Under
from qdcc.readers.lambeq.diagrams import Ty, rotated

_MOST = 8  # English words have one or two


@lru_cache(maxsize=1 << 14)
def categories(wires: Ty) -> tuple[Formula, ...]:
    """Some product-free types whose `wires_of` are these wires. Arguments on the right are taken first."""
    return tuple(islice(_categories(wires), _MOST))


def _categories(wires: Ty) -> Iterator[Formula]:
    for head, (atom, winding) in enumerate(wires):
        if winding:
            continue
        # Undoing an adjoint reverses the wires, so `lefts` starts at the head, and `rights` ends there.
        for lefts, rights in product(_lists(rotated(wires[:head], -1)), _lists(rotated(wires[head + 1 :], 1))):
            formula: Formula = Atom(atom)
            for argument in lefts:
                formula = Under(argument, formula)
            for argument in reversed(rights):
                formula = Over(formula, argument)
            yield formula


@lru_cache(maxsize=1 << 14)
def _lists(wires: Ty) -> tuple[tuple[Formula, ...], ...]:
    """Some ways to cut wires into types."""
    if not any(wire.winding == 0 for wire in wires):
        return () if wires else ((),)
    cuts = range(1, len(wires) + 1)
    found = ((first, *rest) for cut in cuts for first in categories(wires[:cut]) for rest in _lists(wires[cut:]))
    return tuple(islice(found, _MOST))
