"""Narrowing one sentence's parses to those that fit its brackets and that differ in meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from qdcc.language.sllm.search import Link
from qdcc.language.sllm.uses import Use

Spiders = tuple[tuple[tuple[int, bool], ...], ...]
"""Groups of a word's wires that carry one value. Each wire says whether its qubits are reversed."""

_End = tuple[int, int, bool]
"""A word's position, one of its wires, and whether this is the wire's last qubit or its first."""


def is_phrase(positions: range, parse: Iterable[Link]) -> bool:
    """Only one word of a phrase, its head, has links that leave it."""
    ends = ((a.formula, b.formula) for link in parse for a, b in (link, link[::-1]))
    return len({a for a, b in ends if a in positions and b not in positions}) <= 1


def meaning_of(parse: Iterable[Link], uses: Sequence[Sequence[Use]], spiders: Sequence[Sequence[Spiders]]) -> object:
    """Equal for parses whose diagrams are the same once these spiders, given for each type of each word, are fused.

    Cups nest, so following both ends of every wire keeps the answer true for any number of qubits.
    """
    parent: dict[_End, _End] = {}

    def net(end: _End) -> _End:
        while parent.setdefault(end, end) != end:
            end = parent[end]
        return end

    def join(a: tuple[int, int], b: tuple[int, int], is_reversed: bool) -> None:
        for is_last in (False, True):
            parent[net((*a, is_last))] = net((*b, is_last != is_reversed))

    chosen: dict[int, Use] = {}
    linked: set[tuple[int, int]] = set()
    for link in parse:
        legs = []
        for position, option, wire, _ in link:
            if position >= 0:
                chosen[position] = uses[position][option]
            legs.append((position, chosen[position].wires[wire] if position >= 0 else wire))
        linked.update(legs)
        one, other = legs
        is_output = (one[0] < 0) != (other[0] < 0)  # it runs straight to the goal, whereas a cup reverses its qubits
        join(one, other, is_reversed=not is_output)

    fused: set[tuple[int, int]] = set()
    for position, use in chosen.items():
        for (first, is_reversed), *others in spiders[position][use.type] if spiders[position] else ():
            fused.update((position, wire) for wire in (first, *(wire for wire, _ in others)))
            for wire, is_other_reversed in others:
                join((position, first), (position, wire), is_reversed != is_other_reversed)

    # A pronoun's wire to its antecedent has no link in the sentence, and stays in sight like a trainable word's.
    inner = fused & linked
    nets = defaultdict(list)
    for end in list(parent):
        if end[:2] not in inner:
            nets[net(end)].append(end)
    return frozenset(chosen.items()), frozenset(map(frozenset, nets.values()))
