"""Writing lambeq's frames out as sandwiches, whose boxes are named as in lambeq's own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.diagrams import LambeqBox, Layer, Ty, Word
from qdcc.readers.lambeq.holes import Hole, Wiring, named_wirings, numbered, outermost_wirings, shared_out


class Frame(NamedTuple):
    """A frame with at least one hole. It and its holes all give back the wires that they take."""

    word: Word
    holes: tuple[Subdiagram, ...]
    is_dagger: bool = False

    def dagger(self) -> Frame:
        return self._replace(is_dagger=not self.is_dagger)


class Subdiagram(NamedTuple):
    """A diagram that may still have frames."""

    dom: Ty
    cod: Ty
    layers: Sequence[tuple[int, LambeqBox | Frame]]

    @property
    def first_word(self) -> str:
        return next((box.word.name for _, box in self.layers if box.word.name), "")


class Sandwicher(NamedTuple):
    place: str
    given: Sequence[Hole]
    """The user's choices, for holes that several wirings fit."""

    def layers(self, part: Subdiagram, inputs: Sequence[str]) -> Iterator[Layer]:
        """`inputs` names the noun on each of the part's input wires."""
        nouns = list(inputs)
        for offset, box in part.layers:
            if isinstance(box, Frame):
                sandwich = list(self._sandwich(box, nouns[offset : offset + len(box.word.dom)]))
                yield from _shifted(_daggered(sandwich) if box.is_dagger else sandwich, offset)
            else:
                own = slice(offset, offset + len(box.dom))
                nouns[own] = _nouns_after(box, nouns[own])
                yield Layer(offset, box)

    def _sandwich(self, frame: Frame, nouns: Sequence[str]) -> Iterator[Layer]:
        word, holes = frame.word, frame.holes
        wirings = shared_out(word.dom, [hole.dom for hole in holes]) or [self._wiring(word, nouns, h) for h in holes]
        yield _slice(word, "top")
        for number, (hole, wiring) in enumerate(zip(holes, wirings, strict=True), 1):
            start = min(wiring, default=0)
            gathering = list(_gathering(word.dom, wiring, start))
            yield from gathering
            yield from _shifted(list(self.layers(hole, [nouns[place] for place in wiring])), start)
            yield from _daggered(gathering)
            yield _slice(word, "bottom" if number == len(holes) else str(number))

    def _wiring(self, frame: Word, nouns: Sequence[str], hole: Subdiagram) -> Wiring:
        word, names = hole.first_word, numbered(nouns)
        if not (wirings := outermost_wirings(frame.dom, hole.dom)):
            raise messages.MISFIT_HOLE.error(place=self.place, name=frame.name, word=word)
        if len(wirings) > 1:
            given = [each for each in self.given if each.word == word]
            wirings = named_wirings(frame.dom, names, hole.dom, given) or wirings
        if len(wirings) > 1:
            one, other = (Hole(word, tuple(names[place] for place in wiring)) for wiring in wirings[:2])
            raise messages.UNCLEAR_FRAME.error(place=self.place, name=frame.name, one=one, other=other)
        return wirings[0]


def _nouns_after(box: LambeqBox, nouns: list[str]) -> list[str]:
    if box.kind == "swap":
        return nouns[::-1]
    if len(box.cod) == len(nouns):
        return nouns
    noun = nouns[0] if box.kind == "spider" and nouns else box.word.name or box.kind
    return [noun for _ in box.cod]


def _slice(frame: Word, tag: str) -> Layer:
    return Layer(0, LambeqBox("word", frame.dom, frame.cod, frame._replace(name=f"{frame.name}$_{{{tag}}}$")))


def _gathering(wires: Ty, wiring: Wiring, start: int) -> Iterator[Layer]:
    """Swaps that bring the wiring's wires side by side, in its order, from `start` on."""
    order = list(range(len(wires)))
    for goal, wanted in enumerate(wiring, start):
        for place in reversed(range(goal, order.index(wanted))):
            pair = wires[order[place]], wires[order[place + 1]]
            order[place], order[place + 1] = order[place + 1], order[place]
            yield Layer(place, LambeqBox("swap", pair, pair[::-1]))


def _daggered(layers: Sequence[Layer]) -> list[Layer]:
    return [Layer(offset, box.dagger()) for offset, box in reversed(layers)]


def _shifted(layers: Sequence[Layer], by: int) -> list[Layer]:
    return [Layer(offset + by, box) for offset, box in layers]
