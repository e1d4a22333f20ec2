"""The simulator's operations, and exact rewrites that make a long list of them cheap to contract."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeGuard

import numpy as np

from qdcc.testing.reference.gates import SWAP, Array, apply


@dataclass(frozen=True, eq=False)
class Gate:
    """A unitary, first qubit most significant. With a `(bit, value)` condition it acts only if that holds."""

    matrix: Array
    qubits: tuple[Hashable, ...]
    condition: tuple[Hashable, int] | None = None


@dataclass(frozen=True)
class Measure:
    qubit: Hashable
    bit: Hashable


@dataclass(frozen=True)
class Reset:
    qubit: Hashable


Operation = Gate | Measure | Reset


def simplified(operations: Iterable[Operation], bits: Iterable[Hashable]) -> list[Operation]:
    """Fewer operations that give those bits the same distribution."""
    return _merged(_light_cone(_unswapped(_merged(operations)), bits))


def _qubits(operation: Operation) -> tuple[Hashable, ...]:
    return operation.qubits if isinstance(operation, Gate) else (operation.qubit,)


def _is_unitary(operation: Operation | None) -> TypeGuard[Gate]:
    return isinstance(operation, Gate) and operation.condition is None


def _light_cone(operations: Sequence[Operation], read: Iterable[Hashable]) -> list[Operation]:
    """The operations that can affect the bits that are read."""
    qubits: set[Hashable] = set()
    bits = set(read)
    kept = []
    for operation in reversed(operations):
        writes_bit = isinstance(operation, Measure) and operation.bit in bits
        if not writes_bit and qubits.isdisjoint(_qubits(operation)):
            continue
        kept.append(operation)
        qubits.update(_qubits(operation))
        if isinstance(operation, Reset):
            qubits.remove(operation.qubit)
        elif isinstance(operation, Measure):
            bits.discard(operation.bit)
        elif isinstance(operation, Gate) and operation.condition:
            bits.add(operation.condition[0])
    return kept[::-1]


def _product(gates: Iterable[Gate], qubits: tuple[Hashable, ...]) -> Gate:
    size = 2 ** len(qubits)
    tensor: Array = np.eye(size, dtype=complex).reshape([2] * len(qubits) + [size])
    for gate in gates:
        tensor = apply(gate.matrix, tensor, [qubits.index(qubit) for qubit in gate.qubits])
    return Gate(tensor.reshape(size, size), qubits)


def _merged(operations: Iterable[Operation]) -> list[Operation]:
    """Multiply each gate into a neighbour that acts on all its qubits."""
    kept: dict[int, Operation] = {}
    last: dict[Hashable, int] = {}  # the position of the latest operation on each qubit
    for position, operation in enumerate(operations):
        if _is_unitary(operation):
            places = {last.get(qubit, -1) for qubit in operation.qubits}
            neighbours = {place: earlier for place in places if _is_unitary(earlier := kept.get(place))}
            if len(places) == len(neighbours) == 1:
                place, neighbour = neighbours.popitem()
                kept[place] = _product([neighbour, operation], neighbour.qubits)
                continue
            singles = {place: gate for place, gate in neighbours.items() if len(gate.qubits) == 1}
            for place in singles:
                del kept[place]
            operation = _product([*singles.values(), operation], operation.qubits)
        kept[position] = operation
        last.update(dict.fromkeys(_qubits(operation), position))
    return list(kept.values())


def _factors(matrix: Array) -> tuple[Array, Array] | None:
    """The one-qubit unitaries whose Kronecker product is this matrix, if there are any."""
    left, values, right = np.linalg.svd(matrix.reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4))
    if values[1] > 1e-13:
        return None
    return np.sqrt(2) * left[:, 0].reshape(2, 2), np.sqrt(2) * right[0].reshape(2, 2)


def _unswapped(operations: Iterable[Operation]) -> list[Operation]:
    """Rename qubits in place of swapping them, so that those a router only passes through drop out."""
    names: dict[Hashable, int] = {}
    result: list[Operation] = []
    for operation in operations:
        qubits = tuple(names.setdefault(qubit, len(names)) for qubit in _qubits(operation))
        if not isinstance(operation, Gate):
            result.append(replace(operation, qubit=qubits[0]))
        elif _is_unitary(operation) and len(qubits) == 2 and (factors := _factors(SWAP @ operation.matrix)):
            result += [Gate(factors[0], qubits[:1]), Gate(factors[1], qubits[1:])]
            names.update(zip(operation.qubits, reversed(qubits), strict=True))
        else:
            result.append(replace(operation, qubits=qubits))
    return result
