"""The ways in which a word can take part in a discourse."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from qdcc.language.sllm.formulas import Bang, Formula, Nabla, Over, Under, wires_of

_MOST_SLOTS = 6  # each `@` argument doubles a word's uses


class Role(NamedTuple):
    """All that other sentences can see of a use."""

    offers: Formula | None
    """The `@A` of a `!@A` word."""
    asks: tuple[Formula, ...]
    """The `@` arguments that moved copies fill."""


class Use(NamedTuple):
    type: int
    """The index of one of the word's types."""
    role: Role
    formula: Formula
    """What the word is in its own sentence: its first copy, or its type without the arguments in `role`."""
    wires: tuple[int, ...]
    """For each wire of `formula`, the wire of the declared type."""
    slots: tuple[tuple[int, ...], ...]
    """The same for each argument in `role`."""


@lru_cache(maxsize=4096)
def uses_of(types: tuple[Formula, ...]) -> tuple[Use, ...]:
    uses: list[Use] = []
    for index, formula in enumerate(types):
        wires = tuple(range(len(wires_of(formula))))
        if isinstance(formula, Bang) and isinstance(formula.body, Nabla):
            uses.append(Use(index, Role(formula.body, ()), formula.body, wires, ()))
        else:
            uses += _filled(index, formula, wires, _MOST_SLOTS)
    return tuple(uses)


def _filled(index: int, formula: Formula, wires: tuple[int, ...], most: int) -> Iterator[Use]:
    """Each `@` argument is filled by a moved copy, or else left to the word's neighbours like any other."""
    if not isinstance(formula, Under | Over) or not most:
        yield Use(index, Role(None, ()), formula, wires, ())
        return
    argument, under = formula.argument, isinstance(formula, Under)
    cut = len(wires_of(argument if under else formula.result))
    taken, rest = (wires[:cut], wires[cut:]) if under else (wires[cut:], wires[:cut])
    asks = isinstance(argument, Nabla)
    for use in _filled(index, formula.result, rest, most - 1 if asks else most):
        if asks:
            yield use._replace(role=Role(None, (argument, *use.role.asks)), slots=(taken[::-1], *use.slots))
        if under:
            yield use._replace(formula=Under(argument, use.formula), wires=taken + use.wires)
        else:
            yield use._replace(formula=Over(use.formula, argument), wires=use.wires + taken)
