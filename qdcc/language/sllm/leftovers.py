"""Why a search failed: what remains of the best reduction of the types in a pregroup."""

from collections.abc import Sequence
from typing import NamedTuple

from qdcc.language.sllm.formulas import Bang, Formula, Nabla, SimpleType, wires_of
from qdcc.language.sllm.occurrences import Occurrence, total_counts
from qdcc.support.diagnostics import spelled

_BEAM = 64
_MOST_LEFT_OVER = 40  # wires; it keeps the cost linear in the length of nonsense

Wires = tuple[SimpleType, ...]
_Stack = tuple[tuple[SimpleType, int], ...]


class Failure(NamedTuple):
    token: int
    """The word to point at."""
    cause: str
    """A phrase that names the type left over or missing, with the word written as `{word}`."""


def left_over(words: Sequence[Sequence[Wires]], goal: Formula) -> Failure:
    """Each word offers some lists of wires. This explains a failure that the search has found, and decides nothing."""
    stacks: list[_Stack] = [()]
    for token, options in enumerate(words):
        stacks = _shortest([after for wires in options for after in _pushed(stacks, wires, token)])
    stack, missing = min((_without(stack, wires_of(goal)) for stack in stacks), key=lambda end: sum(map(len, end)))
    last = max(len(words) - 1, 0)
    for (atom, winding), token in stack:
        if winding % 2:
            side = "left" if winding > 0 else "right"
            return Failure(token, f"{{word}} is missing an argument `{spelled(atom)}` on its {side}")
    if stack:
        (atom, _), token = stack[-1]
        wanted = f", and `{goal}` is wanted" if missing else ""
        return Failure(token, f"the `{spelled(atom)}` of {{word}} is left over{wanted}")
    if missing:
        return Failure(last, f"`{spelled(missing[0].atom)}` is still missing after {{word}}")
    return Failure(last, f"the atoms up to {{word}} pair off, but their order, brackets or modalities give no `{goal}`")


def why_unprovable(given: Sequence[Occurrence], goal: Occurrence, k0: int) -> str:
    """For a bare sequent. A pregroup neither copies nor moves, so with modalities only the counts tell."""
    if given and not any(map(_is_modal, (*given, goal))):
        token, cause = left_over([[wires_of(each.formula)] for each in given], goal.formula)
        return cause.replace("{word}", f"formula {token + 1} (`{given[token].formula}`)")
    for atom, (low, high) in total_counts((*given, goal)).items():
        if low > 0 or high < 0:
            fault = f"{low} `{spelled(atom)}` left over" if low > 0 else f"{-high} `{spelled(atom)}` missing"
            return f"the atoms do not pair off, with {fault} when k0 is {k0}"
    return f"each atom can be given as often as it is wanted, but their order or modalities give no `{goal.formula}`"


def _is_modal(occurrence: Occurrence) -> bool:
    return isinstance(occurrence.formula, Bang | Nabla) or any(map(_is_modal, occurrence.parts))


def _pushed(stacks: list[_Stack], wires: Wires, token: int) -> list[_Stack]:
    for wire in wires:
        partner = SimpleType(wire.atom, wire.winding - 1)
        cancelled = [stack[:-1] for stack in stacks if stack and stack[-1][0] == partner and stack[-1][1] != token]
        stacks = _shortest(cancelled + [(*stack[-_MOST_LEFT_OVER:], (wire, token)) for stack in stacks])
    return stacks


def _shortest(stacks: list[_Stack]) -> list[_Stack]:
    return sorted(dict.fromkeys(stacks), key=len)[:_BEAM]


def _without(stack: _Stack, goal: Wires) -> tuple[_Stack, Wires]:
    """What remains of each when the goal takes its wires from anywhere."""
    missing, rest = list(goal), []
    for wire, token in stack:
        if wire in missing:
            missing.remove(wire)
        else:
            rest.append((wire, token))
    return tuple(rest), tuple(missing)
