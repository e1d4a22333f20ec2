"""Ways to pass over a table, so that one qubit controls each entry in turn. An index has its low bit first."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qdcc.ir.gates import Gate
from qdcc.oracles.routines.operations import ONE, Qubits, Scan, Visit, Walk
from qdcc.oracles.routines.tables import transposed, width_for

_gate = lru_cache(1024)(Gate)  # a walk has many gates, but few that differ


class _Walker:
    """Collects the gates of a walk, and cuts them into a step at each entry that it reaches."""

    def __init__(self, index: Qubits) -> None:
        self.index = index
        self.steps: list[Visit] = []
        self.pending: list[Gate] = []

    def do(self, name: str, *qubits: int) -> None:
        self.pending.append(_gate(name, qubits))

    def reach(self, control: int, entry: int) -> None:
        self.steps.append((tuple(self.pending), control, entry))
        self.pending = []

    def finish(self) -> Walk:
        return Walk(tuple(self.steps), tuple(self.pending))

    def iterate(self, above: int, entries: list[int], free: Qubits) -> None:
        """Reach each entry under the control `above` by unary iteration, skipping a bit that makes no difference."""
        if len(entries) == 1:
            self.reach(above, entries[0])
            return
        bit = self.index[width_for(len(entries)) - 1]
        low, high = _halves(entries)
        if high == low[: len(high)]:
            self.iterate(above, low, free)
        elif above == ONE:
            self.do("x", bit)
            self.iterate(bit, low, free)
            self.do("x", bit)
            self.iterate(bit, high, free)
        else:
            self.do("and", above, bit, free[0])
            self.do("cx", above, free[0])  # in place of the paper's X on the bit, which it never undoes
            self.iterate(free[0], low, free[1:])
            self.do("cx", above, free[0])
            self.iterate(free[0], high, free[1:])
            self.do("unand", above, bit, free[0])


def _halves(entries: list[int]) -> tuple[list[int], list[int]]:
    """The entries whose top index bit is 0, and those where it is 1."""
    half = 1 << (width_for(len(entries)) - 1)
    return entries[:half], entries[half:]


@lru_cache(32)
def unary_walk(index: Qubits, count: int, ancillas: Qubits, control: int = ONE) -> Walk:
    """Unary iteration (Babbush et al.): entry i's control is 1 just where the index is i.

    It takes count - 2 ANDs, or count - 1 with a control. An index from `count` up acts as some smaller one.
    """
    walker = _Walker(index)
    walker.iterate(control, list(range(count)), ancillas)
    return walker.finish()


@lru_cache(64)
def monomial_walk(index: Qubits, count: int, ancillas: Qubits) -> Walk:
    """Entry m's control is the monomial m. Single bits need no AND, so it takes count - 1 - log2(count)."""
    walker = _Walker(index)

    def visit(control: int, monomial: int, below: int, free: Qubits) -> None:
        walker.reach(control, monomial)
        for bit in range(below):
            child = monomial | (1 << bit)
            if child >= count:
                break
            if control == ONE:
                visit(index[bit], child, bit, free)
                continue
            walker.do("and", control, index[bit], free[0])
            visit(free[0], child, bit, free[1:])
            walker.do("unand", control, index[bit], free[0])

    visit(ONE, 0, width_for(count), ancillas)
    return walker.finish()


def _controlled_ands(table: list[int]) -> int:
    """The number of ANDs that `_Walker.iterate` takes for this table, with a control."""
    if len(set(table)) == len(table):
        return len(table) - 1
    low, high = _halves(table)
    if high == low[: len(high)]:
        return _controlled_ands(low)
    return 1 + _controlled_ands(low) + _controlled_ands(high)


class _Plan(NamedTuple):
    ands: int
    differences: int
    """How many times the high half of the table is loaded as its difference from the low half."""


def _plan(table: list[int]) -> _Plan:
    """The cheapest way for `fitted_lookup` to load this table."""
    if len(table) == 1:
        return _Plan(0, 0)
    low, high = _halves(table)
    of_low = _plan(low)
    plain = _Plan(_controlled_ands(low) + _controlled_ands(high), 0)
    by_difference = _Plan(of_low.ands + _controlled_ands(_change(low, high)), of_low.differences + 1)
    return min(plain, by_difference)


def _change(low: Sequence[int], high: Sequence[int]) -> list[int]:
    return [a ^ b for a, b in zip(low, high, strict=False)]


def fitted_lookup(index: Qubits, table: list[int], targets: Qubits, ancillas: Qubits) -> Scan:
    """Unary iteration fitted to one table. It is never dearer than `monomial_walk`, and repeats help it.

    The low half of a table can load with no control at all, if the top bit then loads how the high half differs.
    """
    walker = _Walker(index)
    for _ in range(_plan(table).differences):
        table, high = _halves(table)
        walker.iterate(index[width_for(len(table))], _change(table, high), ancillas)
    walker.iterate(ONE, table, ancillas)
    # So far each step holds its entry's value. A scan wants the values in columns, and their places in the steps.
    columns = transposed([value for _, _, value in walker.steps], len(targets))
    walker.steps = [(gates, control, place) for place, (gates, control, _) in enumerate(walker.steps)]
    return Scan(walker.finish(), tuple(columns), targets)
