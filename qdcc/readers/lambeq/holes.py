"""Which of a frame's wires each of its holes uses. lambeq's `Frame` records only the holes' types."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from qdcc.language.sllm.formulas import SimpleType
from qdcc.support.diagnostics import UsageError

Wiring = tuple[int, ...]
"""For each of a hole's wires, its place among the frame's."""


class Hole(NamedTuple):
    """A hole's first word, and the names of the nouns that it acts on."""

    word: str
    nouns: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.word}({', '.join(self.nouns)})"


def parse_hole(text: str) -> Hole:
    if not (found := re.fullmatch(r"\s*(.*?)\s*\((.+)\)\s*", str(text))):
        raise UsageError(f"`--hole` takes a word and its nouns, as in `tall(Mina)`, not `{text}`")
    return Hole(found[1], tuple(noun.strip() for noun in found[2].split(",")))


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with a repeated `Mina` as `Mina #2`."""
    seen, found = Counter[str](), []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return found


def shared_out(frame: Sequence[SimpleType], holes: Sequence[Sequence[SimpleType]]) -> list[Wiring] | None:
    """If the holes' wires add up to the frame's, the holes stand side by side, as lambeq's reader puts them."""
    if [wire for hole in holes for wire in hole] != list(frame):
        return None
    ends = accumulate(map(len, holes))
    return [tuple(range(end - len(hole), end)) for hole, end in zip(holes, ends, strict=True)]


def outermost_wirings(frame: Sequence[SimpleType], hole: Sequence[SimpleType]) -> list[Wiring]:
    """The leftmost and rightmost wirings that keep the wires' order. All others lie between, so one is the only one."""
    places = range(len(frame))
    leftmost, rightmost = _first_fit(frame, hole, places), _first_fit(frame, hole[::-1], reversed(places))[::-1]
    return list(dict.fromkeys([leftmost, rightmost])) if len(leftmost) == len(hole) else []


def named_wirings(
    frame: Sequence[SimpleType], nouns: Sequence[str], hole: Sequence[SimpleType], given: Iterable[Hole]
) -> list[Wiring]:
    """The wirings that the user has given, of those whose nouns the frame has with the right types."""
    wirings = [tuple(map(nouns.index, each.nouns)) for each in given if set(each.nouns) <= set(nouns)]
    fitting = [w for w in wirings if len(set(w)) == len(w) and [frame[place] for place in w] == list(hole)]
    return list(dict.fromkeys(fitting))


def _first_fit(frame: Sequence[SimpleType], hole: Sequence[SimpleType], places: Iterable[int]) -> Wiring:
    taken: list[int] = []
    for place in places:
        if len(taken) < len(hole) and frame[place] == hole[len(taken)]:
            taken.append(place)
    return tuple(taken)
