"""Exact outcome probabilities of circuits with resets, mid-circuit measurements and conditional gates.

A circuit is a tensor network with an index for each stretch of a qubit's wire. An index that is measured,
or that no gate follows, is classical: it adds probabilities, where the others add amplitudes. A bit is
the index that was last measured into it. Qubits and bits start at 0, and may have any hashable names.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import opt_einsum

from qdcc.testing.reference.gates import Array
from qdcc.testing.reference.operations import Gate, Measure, Operation, Reset, simplified

__all__ = ["Gate", "Measure", "Reset", "distribution", "outcomes", "zeros"]

CHEAP = 3e7  # multiplications, below which no better order of contraction is sought
MAX_ENTRIES = 2**26
NEGLIGIBLE = 1e-15


_Tensor = tuple[Array, list[int]]
"""An array, and the index of each of its axes."""


class _Contraction(NamedTuple):
    tensors: list[_Tensor]
    output: list[int]
    to_probabilities: Callable[[Array], Array]


def distribution(operations: Iterable[Operation], bits: Sequence[Hashable]) -> dict[tuple[int, ...], float]:
    """The probability of each value of those bits, without the values that never occur."""
    network = _Network(simplified(operations, bits))
    indices = [network.bits[bit] for bit in bits]
    varying = sorted(set(indices) - network.zero)
    table = network.probabilities(varying)
    result = {}
    for outcome in np.argwhere(table > NEGLIGIBLE).tolist():
        values = dict(zip(varying, outcome, strict=True))
        result[tuple(values.get(index, 0) for index in indices)] = float(table[tuple(outcome)])
    return result


def zeros(operations: Iterable[Operation], bits: Sequence[Hashable]) -> float:
    """The chance that all those bits end as 0."""
    network = _Network(simplified(operations, bits))
    network.zero.update([network.bits[bit] for bit in bits])
    return float(network.probabilities([]))


def outcomes(
    operations: Sequence[Operation], tested: Sequence[Hashable], outcome: Sequence[Hashable]
) -> tuple[float, list[float]]:
    """The chance that the tested bits end as 0, and given that, the chance of each value of the outcome's bits."""

    def chances(held: Sequence[Hashable], free: Sequence[Hashable]) -> Array:
        if not free:
            return np.array([zeros(operations, held)])
        if_zero = chances([*held, free[0]], free[1:])
        if_one = chances(held, free[1:]) - if_zero
        return np.concatenate([if_zero, if_one])

    joint = chances(tested, outcome).tolist()
    passing = sum(joint)
    return passing, [chance / passing if passing else 0.0 for chance in joint]


class _Network:
    def __init__(self, operations: Iterable[Operation]) -> None:
        self.numbers = count(1)
        self.zero: set[int] = set()
        """The indices that are held at 0."""
        self.bits: dict[Hashable, int] = defaultdict(self._new_zero)
        self.classical: set[int] = set()
        self.tensors: list[_Tensor] = []
        qubits: dict[Hashable, int] = defaultdict(self._new_zero)
        for operation in operations:
            match operation:
                case Measure(qubit, bit):
                    self.bits[bit] = qubits[qubit]
                    self.classical.add(qubits[qubit])
                case Reset(qubit):
                    self.classical.add(qubits[qubit])
                    del qubits[qubit]
                case Gate(matrix, targets, condition):
                    outputs = [next(self.numbers) for _ in targets]
                    self._add_gate(matrix, outputs + [qubits[qubit] for qubit in targets], condition)
                    qubits.update(zip(targets, outputs, strict=True))
        self.classical.update(qubits.values())

    def _new_zero(self) -> int:
        index = next(self.numbers)
        self.zero.add(index)
        return index

    def _add_gate(self, matrix: Array, indices: list[int], condition: tuple[Hashable, int] | None) -> None:
        if condition:
            bit, value = condition
            matrix = np.stack([matrix if held == value else np.eye(len(matrix)) for held in (0, 1)])
            indices = [self.bits[bit], *indices]
        self.tensors.append((matrix.reshape([2] * len(indices)), indices))

    def probabilities(self, shown: list[int]) -> Array:
        """A table over the classical indices shown, with those in `zero` held at 0 and the rest summed."""
        ket: list[_Tensor] = [(np.ones(()), []), (np.ones(()), [])]  # a contraction needs two operands
        for tensor, indices in self.tensors:
            where = tuple(0 if index in self.zero else slice(None) for index in indices)
            ket.append((np.asarray(tensor[where]), [index for index in indices if index not in self.zero]))
        hidden = sorted(self.classical - self.zero - set(shown))
        doubled = []
        for tensor, indices in ket:
            mirrored = [index if index in self.classical else -index for index in indices]
            doubled += [(tensor, indices), (tensor.conj(), mirrored)]

        def from_amplitudes(amplitudes: Array) -> Array:
            hidden_axes = tuple(range(len(shown), np.ndim(amplitudes)))
            return np.asarray(np.sum(np.abs(amplitudes) ** 2, axis=hidden_axes))

        ways = [_Contraction(doubled, shown, np.real)]
        if 2 ** len(shown + hidden) <= MAX_ENTRIES:
            ways.insert(0, _Contraction(ket, shown + hidden, from_amplitudes))
        return _contract_cheapest(ways)


def _in_time_order(tensors: Sequence[_Tensor]) -> list[tuple[int, int]]:
    """The order of a state-vector or density-matrix simulation, which suits deep, narrow circuits."""
    return [(0, 1)] + [(0, last) for last in range(len(tensors) - 2, 0, -1)]


def _contract_cheapest(ways: Sequence[_Contraction]) -> Array:
    """Carry out one of several contractions that give the same probabilities."""
    best_cost, best = np.inf, None
    # A random search takes seconds, so only a far dearer contraction is worth it.
    for order, enough in (("greedy", CHEAP), ("time", CHEAP), ("random-greedy", 100 * CHEAP)):
        for tensors, output, finish in ways:
            if best_cost < enough:
                break
            operands = [part for tensor in tensors for part in tensor] + [output]
            search = _in_time_order(tensors) if order == "time" else order
            path, info = opt_einsum.contract_path(*operands, optimize=search)
            if info.largest_intermediate <= MAX_ENTRIES and float(info.opt_cost) < best_cost:
                best_cost, best = float(info.opt_cost), (operands, path, finish)
    if best is None:
        raise MemoryError("the circuit is too wide to simulate exactly")
    operands, path, finish = best
    return np.asarray(finish(opt_einsum.contract(*operands, optimize=path)))
