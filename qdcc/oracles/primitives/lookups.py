"""Table lookups: |i>|y> to |i>|y XOR entry i>, with every ancilla back at zero. An index has its low bit first."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qdcc.ir.gates import Gate
from qdcc.oracles.primitives.multiplexers import multiplexer, stride_layers
from qdcc.oracles.primitives.walks import monomial_walk
from qdcc.oracles.routines.operations import ONE, Block, Fixup, Operation, Qubits, Scan, chosen, undone
from qdcc.oracles.routines.tables import dealt, groups_for, normal_form, spread, times_bit, width_for


def products(count: int) -> int:
    """The number of monomials below `count` that have several bits, and so need an AND."""
    return count - 1 - width_for(count)


@lru_cache(64)
def monomials(index: Qubits, count: int, homes: Qubits) -> Qubits:
    """Where each monomial is held: the products in `homes`, and the rest in the index itself."""
    free = iter(homes)
    held = (index[m.bit_length() - 1] if m.bit_count() == 1 else next(free) for m in range(1, count))
    return (ONE, *held)


def decoding(held: Qubits, needed: int) -> list[Gate]:
    """Make the monomials that the mask chooses, and those that they are made from."""
    wanted = set(chosen(range(len(held)), needed))
    gates = []
    for m in reversed(range(len(held))):
        rest = m & (m - 1)  # the monomial without its lowest bit
        if m in wanted and rest:
            wanted.add(rest)
            gates.append(Gate("and", (held[rest], held[m ^ rest], held[m])))
    return gates[::-1]


def lookup(index: Qubits, forms: Sequence[int], targets: Qubits, ancillas: Qubits) -> Scan:
    """XOR into each target the column with that normal form. It needs an ancilla for each index bit but one."""
    count = max([1, *(form.bit_length() for form in forms)])
    return Scan(monomial_walk(index, count, ancillas[: len(index) - 1]), tuple(forms), targets)


def unlookup(index: Qubits, forms: Sequence[int], targets: Qubits, ancillas: Qubits) -> Operation:
    """Clear targets that hold these columns, by measuring them and mending the signs (Berry et al.).

    The signs need the monomials of only half of the index at a time: about 2√M ANDs, if the ancillas and the cleared
    targets can hold them. Where that saves nothing, this is the lookup again.
    """
    again = lookup(index, forms, targets, ancillas)
    count, clean = len(again.walk.steps), ancillas + targets

    # The `low` bits of the index are walked, and the monomials of its other bits are all held at once.
    def high_monomials(low: int) -> int:
        return groups_for(count, 1 << low)

    def ands(low: int) -> int:
        return products(1 << low) + products(high_monomials(low))

    fitting = [low for low in range(1, width_for(count)) if products(high_monomials(low)) + low - 1 <= len(clean)]
    low = min(fitting, key=ands, default=None)
    if low is None or ands(low) >= products(count):
        return again
    held = monomials(index[low:], high_monomials(low), clean[low - 1 :])
    making = decoding(held, (1 << len(held)) - 1)
    erasing = [Gate("erase", (target,), bit=bit) for bit, target in enumerate(targets, 1)]
    fixup = Fixup(monomial_walk(index[:low], 1 << low, clean[: low - 1]), tuple(forms), held)
    return Block([*erasing, *making, fixup, *undone(making)])


class SelectSwap(NamedTuple):
    """A lookup of several entries side by side, and swaps that bring the right one to the front (Low et al.)."""

    select: Scan
    swaps: Block
    forms: tuple[int, ...]
    """What the targets are left with: the entry, and then junk."""

    def undo(self, index: Qubits, ancillas: Qubits, unitary: bool) -> Operation:
        """Clear the targets, by running backwards if it must be `unitary`, and otherwise by measuring them."""
        if unitary:
            return Block([Block([*self.swaps.ops][::-1]), self.select])
        return unlookup(index, self.forms, self.select.targets, ancillas)


def select_swap(
    index: Qubits, count: int, columns: Sequence[int], copies: int, targets: Qubits, ancillas: Qubits
) -> SelectSwap:
    """`copies` is a power of two. The targets start at zero, and have that many qubits for each column."""
    rows = groups_for(count, copies)
    forms = [normal_form(column, rows) for hand in dealt(columns, copies) for column in hand]
    left = {target: spread(form, copies) for target, form in zip(targets, forms, strict=True)}
    swaps = swap_network(index, copies, targets)
    # Follow each target's normal form through the swaps, so that the junk can be erased later.
    for control, a, b in (swap.qubits for swap in swaps):
        moved = times_bit(left[a] ^ left[b], index.index(control), len(index))
        left[a] ^= moved
        left[b] ^= moved
    select = lookup(index[width_for(copies) :], forms, targets, ancillas)
    return SelectSwap(select, Block(swaps), tuple(left.values()))


def swap_network(index: Qubits, copies: int, targets: Qubits) -> list[Gate]:
    """Bring the copy that the low bits of the index choose to the front of the targets."""
    bits = len(targets) // copies
    return multiplexer(stride_layers(copies), index, [targets[at : at + bits] for at in range(0, len(targets), bits)])


def best_copies(count: int, bits: int) -> int:
    """The copies with which select-swap takes the fewest Toffolis."""
    choices = (1 << low for low in range(max(1, width_for(count))))
    return min(choices, key=lambda copies: products(groups_for(count, copies)) + (copies - 1) * bits)
