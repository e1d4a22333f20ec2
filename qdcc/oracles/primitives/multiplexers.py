"""Noun multiplexers: layers of controlled swaps that bring any one of n wires to the front, with n - 1 swaps."""

from collections.abc import Iterable, Sequence

import numpy as np

from qdcc.ir.gates import Gate
from qdcc.oracles.routines.operations import Bank, undone
from qdcc.oracles.routines.tables import Integers, groups_for, width_for

Pair = tuple[int, int]
Layer = tuple[Pair, ...]
"""Swaps that share one control."""


def stride_layers(count: int) -> list[Layer]:
    """Layer j is controlled by bit j of the wire's position, in plain binary."""
    strides = (1 << level for level in range(width_for(count)))
    return [tuple((a, a + stride) for a in range(0, count - stride, 2 * stride)) for stride in strides]


def halving_layers(count: int) -> list[Layer]:
    """The paper's binary search, split at the ceiling. Layer j is controlled by bit j of `halving_code`."""
    return [tuple((a, half + a) for a in range(size - half)) for size, half in _halves(count)]


def halving_code(positions: Integers, count: int) -> Integers:
    """The setting of `halving_layers` that brings the wire at each position to the front."""
    codes = np.zeros_like(positions)
    for level, (_, half) in enumerate(_halves(count)):
        is_beyond = positions >= half
        positions = np.where(is_beyond, positions - half, positions)
        codes[is_beyond] += 1 << level
    return codes


def _halves(count: int) -> list[Pair]:
    """For each level of the search, how many wires are left before it and after it."""
    return [(groups_for(count, 1 << level), groups_for(count, 2 << level)) for level in range(width_for(count))]


def across(layer: Layer, wires: Sequence[Sequence[int]]) -> Layer:
    """The swaps of qubits that make up this layer's swaps of wires."""
    return tuple(pair for a, b in layer for pair in zip(wires[a], wires[b], strict=True))


def controlled_swaps(control: int, pairs: Iterable[Pair]) -> list[Gate]:
    return [Gate("cswap", (control, *pair)) for pair in pairs]


def multiplexer(layers: Sequence[Layer], code: Sequence[int], wires: Sequence[Sequence[int]]) -> list[Gate]:
    """The layers' swaps, each layer controlled by its own qubit of the code."""
    gates = []
    for control, layer in zip(code, layers, strict=False):
        gates += controlled_swaps(control, across(layer, wires))
    return gates


def linear_multiplexer(index: Sequence[int], wires: Sequence[Sequence[int]]) -> list[Gate]:
    """Test the index for each position in turn, and where it matches swap that wire with the first."""
    chain = (index[0], *Bank.SCRATCH.take(len(index) - 1))
    gates = []
    for position in range(1, len(wires)):
        test = [Gate("x", (q,)) for bit, q in enumerate(index) if not (position >> bit) & 1]
        test += [Gate("and", (chain[bit], q, chain[bit + 1])) for bit, q in enumerate(index[1:])]
        swaps = controlled_swaps(chain[-1], across(((0, position),), wires))
        gates += [*test, *swaps, *undone(test)]
    return gates
