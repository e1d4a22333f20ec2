"""Focused proof search, with count checks and memoisation.

Invertible rules come first. Then one formula takes the focus and keeps it down to its last result, so that proofs
which differ only in the order of their rules are mostly never made. An `@` formula has no position until it is used:
it floats beside the ordered antecedent, and `permutations` puts the moves back.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from qdcc.language.sllm.formulas import Atom, Bang, Formula, Nabla, Over, Product, Sequent, Under
from qdcc.language.sllm.occurrences import Occurrence, Occurrences, Place
from qdcc.language.sllm.proofs import Rule

# Other work is charged in steps too, so that a budget bounds the time.
_STEPS_FOR_A_TYPE = 12
_LOOKUPS_FOR_A_STEP, _SCANS_FOR_A_STEP = 16, 4  # of one formula each

Context = tuple[Occurrence, ...]
Link = tuple[Place, Place]
"""An axiom: the atom given, and the atom wanted."""


class SearchBudget(Exception):
    """The search took more steps than it was allowed, or went deeper than Python can."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise SearchBudget


class Derivation(NamedTuple):
    """A proof without its permutations."""

    links: frozenset[Link]
    rule: Rule
    principal: Occurrence
    premises: tuple[Derivation, ...]
    context: Context
    """What the first of two premises takes, what `*L` or `!L` makes, or what stands left of an `@L`."""


class Found(NamedTuple):
    antecedent: Context
    succedent: Occurrence
    derivations: tuple[Derivation, ...]
    """No two have the same links."""


def derive(sequent: Sequent, *, k0: int, nonempty: bool, most: int, budget: Budget) -> Found:
    """Up to `most` derivations in all of SLLM. `nonempty` is Lambek's restriction, that no antecedent is empty."""
    occurrences = Occurrences(k0)
    given = tuple(occurrences.given(formula, position) for position, formula in enumerate(sequent.antecedent))
    return _Search(occurrences, nonempty, most, budget).run(given, sequent.succedent)


def parse(words: Sequence[Sequence[Formula]], goal: Formula, *, most: int, budget: Budget) -> Found:
    """`derive` for words that each take one of their types, stay in place, and are used once."""
    budget.spend(_STEPS_FOR_A_TYPE * sum(map(len, words)))
    occurrences = Occurrences(1)
    given = tuple(occurrences.word(types, position) for position, types in enumerate(words))
    return _Search(occurrences, True, most, budget).run(given, goal)


class _Search:
    def __init__(self, occurrences: Occurrences, nonempty: bool, most: int, budget: Budget) -> None:
        self._occurrences, self._nonempty, self._most, self._budget = occurrences, nonempty, most, budget
        self._known: dict[tuple[Context, Context, Occurrence], tuple[Derivation, ...]] = {}

    def run(self, given: Context, succedent: Formula) -> Found:
        goal = self._occurrences.wanted(succedent)
        try:
            return Found(given, goal, self._distinct(self._admit((), given, (), (), goal)))
        except RecursionError:
            raise SearchBudget from None

    def _distinct(self, derivations: Iterator[Derivation]) -> tuple[Derivation, ...]:
        """Keeping only `most` for a premise loses nothing: they already make that many for its conclusion."""
        found: dict[frozenset[Link], Derivation] = {}
        for derivation in derivations:
            self._budget.spend()
            found.setdefault(derivation.links, derivation)
            if len(found) >= self._most:
                break
        return tuple(found.values())

    def _solve(self, ordered: Context, floating: Context, goal: Occurrence) -> tuple[Derivation, ...]:
        self._budget.spend(1 + len(ordered) // _LOOKUPS_FOR_A_STEP)
        key = ordered, floating, goal
        found = self._known.get(key)
        if found is None:
            allowed = ordered or floating or not self._nonempty
            hopeful = allowed and self._occurrences.balanced((*ordered, *floating, goal))
            found = self._known[key] = self._distinct(self._rules(ordered, floating, goal)) if hopeful else ()
        return found

    def _admit(
        self, left: Context, new: Context, right: Context, floating: Context, goal: Occurrence
    ) -> Iterator[Derivation]:
        """Formulas enter the antecedent. Products and stores open now, since their parts may go separate ways."""
        for index, given in enumerate(new):
            if given.options or (given.anchored and not isinstance(given.formula, Product)):
                left += (given,)
            elif isinstance(given.formula, Nabla):
                floating = tuple(sorted((*floating, given), key=lambda occurrence: occurrence.place))
            elif isinstance(given.formula, Product | Bang):
                yield from self._open(left, given, new[index + 1 :], right, floating, goal)
                return
            else:
                left += (given,)
        yield from self._solve(left + right, floating, goal)

    def _open(
        self, left: Context, given: Occurrence, new: Context, right: Context, floating: Context, goal: Occurrence
    ) -> Iterator[Derivation]:
        self._budget.spend(1 + len(left + new) // _SCANS_FOR_A_STEP)
        if not self._occurrences.balanced((*left, given, *new, *right, *floating, goal)):
            return
        if isinstance(given.formula, Product):
            for premise in self._admit(left, given.parts + new, right, floating, goal):
                yield _by("*L", given, premise, context=given.parts)
            return
        copies: Context = ()
        for number in range(self._occurrences.k0):
            copies += (self._occurrences.copy(given, number),)
            for premise in self._admit(left, copies + new, right, floating, goal):
                yield _by("!L", given, premise, context=copies)
        if self._occurrences.asks_for_bang:  # kept whole, for `!R`
            yield from self._admit((*left, given), new, right, floating, goal)

    def _rules(self, ordered: Context, floating: Context, goal: Occurrence) -> Iterator[Derivation]:
        if isinstance(goal.formula, Under | Over):
            under = isinstance(goal.formula, Under)
            left, right = ((), ordered) if under else (ordered, ())
            for premise in self._admit(left, goal.parts[:1], right, floating, goal.parts[1]):
                yield _by("\\R" if under else "/R", goal, premise)
            return
        if isinstance(goal.formula, Product):
            for cut, (taken, others) in product(range(len(ordered) + 1), self._shares(floating)):
                if firsts := self._solve(ordered[:cut], taken, goal.parts[0]):
                    for pair in product(firsts, self._solve(ordered[cut:], others, goal.parts[1])):
                        yield _by("*R", goal, *pair, context=ordered[:cut] + taken)
        self._budget.spend(len(ordered) // _SCANS_FOR_A_STEP)
        for index, word in enumerate(ordered):
            for given in word.options or (word,):
                if isinstance(given.formula, Bang) and not given.anchored:
                    if len(ordered) == 1 and not floating:
                        yield from self._promote(given, goal)
                elif _may_end_in(given, goal, index > 0, index + 1 < len(ordered)):
                    yield from self._focus(ordered[:index], given, ordered[index + 1 :], floating, goal)
        for index, given in enumerate(floating):
            body, others = given.parts[0], floating[:index] + floating[index + 1 :]
            if not ordered and not others:
                yield from self._promote(given, goal)
            for gap in range(len(ordered) + 1):
                if _may_end_in(body, goal, gap > 0, gap < len(ordered)):
                    for premise in self._focus(ordered[:gap], body, ordered[gap:], others, goal):
                        yield _by("@L", given, premise, context=ordered[:gap])

    def _focus(
        self, left: Context, given: Occurrence, right: Context, floating: Context, goal: Occurrence
    ) -> Iterator[Derivation]:
        self._budget.spend()
        formula, alone = given.formula, not (left or right or floating)
        if isinstance(formula, Atom):
            if alone and formula == goal.formula:
                yield Derivation(frozenset({(given.place, goal.place)}), "I", given, (), ())
        elif isinstance(formula, Under | Over):
            yield from self._apply(left, given, right, floating, goal)
        elif given.anchored and not isinstance(formula, Product):
            if alone:
                yield from self._promote(given, goal)
            for premise in self._focus(left, given.parts[0], right, floating, goal):
                if isinstance(formula, Bang):
                    yield _by("!L", given, premise, context=given.parts)
                else:
                    yield _by("@L", given, premise, context=left)
        else:
            yield from self._admit(left, (given,), right, floating, goal)

    def _apply(
        self, left: Context, given: Occurrence, right: Context, floating: Context, goal: Occurrence
    ) -> Iterator[Derivation]:
        argument, result = given.parts
        under = isinstance(given.formula, Under)
        side, more = (left, result.looks_left) if under else (right, result.looks_right)
        # The last argument on a side takes all of that side, and the last of all takes whatever floats.
        sizes = range(len(side) + 1) if more else (len(side),)
        shares = self._shares(floating) if result.looks_left or result.looks_right else [(floating, ())]
        for size, (taken, others) in product(sizes, shares):
            if under:
                phrase, before, after = left[len(left) - size :], left[: len(left) - size], right
            else:
                phrase, before, after = right[:size], left, right[size:]
            if arguments := self._solve(phrase, taken, argument):
                for rest in self._focus(before, result, after, others, goal):
                    for first in arguments:
                        yield _by("\\L" if under else "/L", given, first, rest, context=phrase + taken)

    def _promote(self, given: Occurrence, goal: Occurrence) -> Iterator[Derivation]:
        if type(given.formula) is type(goal.formula):
            for premise in self._admit((), given.parts, (), (), goal.parts[0]):
                yield _by("!R" if isinstance(goal.formula, Bang) else "@R", given, premise)

    def _shares(self, floating: Context) -> list[tuple[Context, Context]]:
        """Every way to deal the floating formulas to two premises."""
        if not floating:
            return [((), ())]
        self._budget.spend(2 ** len(floating))
        subsets = [subset for size in range(len(floating) + 1) for subset in combinations(floating, size)]
        return list(zip(subsets, reversed(subsets), strict=True))


def _may_end_in(given: Occurrence, goal: Occurrence, has_left: bool, has_right: bool) -> bool:
    if (has_left and not given.looks_left) or (has_right and not given.looks_right):
        return False
    if not given.head or isinstance(goal.formula, Bang | Nabla):
        return True
    return isinstance(goal.formula, Atom) and given.head == goal.head


def _by(rule: Rule, principal: Occurrence, *premises: Derivation, context: Context = ()) -> Derivation:
    links = premises[0].links | premises[1].links if len(premises) == 2 else premises[0].links
    return Derivation(links, rule, principal, premises, context)
