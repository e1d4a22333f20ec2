"""Occurrences of formulas in one sequent, each with what the search wants to know at a glance."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qdcc.language.sllm.formulas import Atom, Bang, Formula, Nabla, Over, Product, Under, wires_of

# The counts of all atoms are packed into one integer, so that a count check is two sums.
_FIELD = 64
_HUGE = 1 << 40

_Counts = dict[str, tuple[int, int]]


class Place(NamedTuple):
    """Where an atom occurs."""

    formula: int
    """Its formula's position in the antecedent, or -1 for the succedent."""
    option: int
    """Which of the formulas offered for that position."""
    wire: int
    """An index into `wires_of` that formula."""
    copies: tuple[int, ...]
    """Which copy of each `!` around it, outermost first."""


@dataclass(frozen=True, eq=False, slots=True)
class Occurrence:
    formula: Formula
    parts: tuple[Occurrence, ...]
    """A slash's argument and result, a product's factors, or a modality's body."""
    place: Place
    """The place of its first wire."""
    step: int
    """The step from one of its wires to the next, which is -1 inside an odd number of adjoints."""
    anchored: bool
    """Whether it is a word of a discourse, or a word's result. Those neither move nor multiply."""
    counts: _Counts
    """For each atom, the least and the most by which its supply can exceed its demand."""
    low: int
    high: int
    head: str
    """The atom at the end of its results, or "" if a product or a live modality comes first."""
    looks_left: bool
    looks_right: bool
    """Whether anything may stand on that side when it comes into focus."""
    options: tuple[Occurrence, ...] = ()
    """The types of a word that has several."""


class Occurrences:
    """Makes the occurrences of one sequent."""

    def __init__(self, k0: int) -> None:
        self.k0 = k0
        self.asks_for_bang = False
        self._shifts: dict[str, int] = {}
        self._signs = 0
        self._copies: dict[tuple[Occurrence, int], Occurrence] = {}

    def given(self, formula: Formula, position: int, option: int = 0, *, anchored: bool = False) -> Occurrence:
        return self._make(formula, Place(position, option, 0, ()), 1, 1, anchored)

    def wanted(self, formula: Formula) -> Occurrence:
        return self._make(formula, Place(-1, 0, 0, ()), 1, -1, False)

    def word(self, types: Sequence[Formula], position: int) -> Occurrence:
        options = tuple(self.given(formula, position, option, anchored=True) for option, formula in enumerate(types))
        first = options[0]
        if len(options) == 1:
            return first
        ranges = {atom: [one.counts.get(atom, (0, 0)) for one in options] for some in options for atom in some.counts}
        counts = {atom: (min(low for low, _ in each), max(high for _, high in each)) for atom, each in ranges.items()}
        sides = any(one.looks_left for one in options), any(one.looks_right for one in options)
        return Occurrence(first.formula, (), first.place, 1, True, counts, *self._pack(counts), "", *sides, options)

    def copy(self, bang: Occurrence, number: int) -> Occurrence:
        if number == 0:
            return bang.parts[0]
        if (bang, number) not in self._copies:
            place = bang.place._replace(copies=(*bang.place.copies, number))
            self._copies[bang, number] = self._make(bang.parts[0].formula, place, bang.step, 1, False)
        return self._copies[bang, number]

    def balanced(self, sequent: Iterable[Occurrence]) -> bool:
        """Van Benthem's count check: each atom can be given as often as it is wanted."""
        # Each atom's field starts with only its top bit set, and keeps that bit unless its sum falls below zero.
        spare = lack = self._signs
        for occurrence in sequent:
            spare += occurrence.high
            lack -= occurrence.low
        return (spare & lack & self._signs) == self._signs

    def _make(self, formula: Formula, place: Place, step: int, sign: int, anchored: bool) -> Occurrence:
        def at(offset: int) -> Place:
            return place._replace(wire=place.wire + step * offset)

        parts: tuple[Occurrence, ...] = ()
        head, left, right = "", True, True
        match formula:
            case Atom(name):
                head, left, right = name, False, False
            case Under(argument, result) | Over(result, argument):
                under, taken = isinstance(formula, Under), _width(argument)
                last = taken - 1 if under else _width(formula) - 1
                rest = self._make(result, at(taken if under else 0), step, sign, anchored)
                parts = self._make(argument, at(last), -step, -sign, False), rest
                head, left, right = rest.head, under or rest.looks_left, not under or rest.looks_right
            case Product(first, second):
                factors = (first, place), (second, at(_width(first)))
                parts = tuple(self._make(factor, start, step, sign, anchored) for factor, start in factors)
            case Bang(body) | Nabla(body):
                stored = isinstance(formula, Bang)
                self.asks_for_bang |= stored and sign < 0
                inside = place._replace(copies=(*place.copies, 0)) if stored else place
                parts = (self._make(body, inside, step, sign, anchored),)
                if anchored:
                    head, left, right = parts[0].head, parts[0].looks_left, parts[0].looks_right
        counts = {head: (sign, sign)} if isinstance(formula, Atom) else total_counts(parts)
        if isinstance(formula, Bang) and sign > 0:
            counts = {
                atom: (max(min(low, low * self.k0), -_HUGE), min(max(high, high * self.k0), _HUGE))
                for atom, (low, high) in counts.items()
            }
        return Occurrence(formula, parts, place, step, anchored, counts, *self._pack(counts), head, left, right)

    def _pack(self, counts: _Counts) -> tuple[int, int]:
        lows = highs = 0
        for atom, (low, high) in counts.items():
            shift = self._shifts.setdefault(atom, _FIELD * len(self._shifts))
            self._signs |= 1 << (shift + _FIELD - 1)
            lows, highs = lows + (low << shift), highs + (high << shift)
        return lows, highs


def total_counts(parts: Iterable[Occurrence]) -> _Counts:
    total: _Counts = {}
    for part in parts:
        for atom, (low, high) in part.counts.items():
            least, most = total.get(atom, (0, 0))
            total[atom] = least + low, most + high
    return total


def _width(formula: Formula) -> int:
    return len(wires_of(formula))
