"""The simulator's operations, and exact rewrites that make a long list of them cheap to contract."""

from dataclasses import dataclass, replace

import numpy as np

from qdcc.testing.reference.gates import SWAP, apply


@dataclass(frozen=True, eq=False)
class Gate:
    """A unitary, first qubit most significant. With a `(bit, value)` condition it acts only if that holds."""

    matrix: np.ndarray
    qubits: tuple
    condition: tuple | None = None


@dataclass(frozen=True)
class Measure:
    qubit: object
    bit: object


@dataclass(frozen=True)
class Reset:
    qubit: object


def simplified(operations, bits):
    """Fewer operations that give those bits the same distribution."""
    return _merged(_light_cone(_unswapped(_merged(operations)), bits))


def _qubits(operation):
    return operation.qubits if isinstance(operation, Gate) else (operation.qubit,)


def _is_unitary(operation):
    return isinstance(operation, Gate) and operation.condition is None


def _light_cone(operations, bits):
    qubits, bits, kept = set(), set(bits), []
    for operation in reversed(operations):
        writes_bit = isinstance(operation, Measure) and operation.bit in bits
        if not writes_bit and qubits.isdisjoint(_qubits(operation)):
            continue
        kept.append(operation)
        qubits.update(_qubits(operation))
        if isinstance(operation, Reset):
            qubits.remove(operation.qubit)
        elif writes_bit:
            bits.remove(operation.bit)
        elif isinstance(operation, Gate) and operation.condition:
            bits.add(operation.condition[0])
    return kept[::-1]


def _product(gates, qubits):
    size = 2 ** len(qubits)
    tensor = np.eye(size, dtype=complex).reshape([2] * len(qubits) + [size])
    for gate in gates:
        tensor = apply(gate.matrix, tensor, [qubits.index(qubit) for qubit in gate.qubits])
    return Gate(tensor.reshape(size, size), qubits)


def _merged(operations):
    """Multiply each gate into a neighbour that acts on all its qubits."""
    kept, last = {}, {}
    for position, operation in enumerate(operations):
        if _is_unitary(operation):
            before = {last.get(qubit) for qubit in operation.qubits}
            gates = [place for place in before if _is_unitary(kept.get(place))]
            if len(before) == len(gates) == 1:
                earlier = kept[gates[0]]
                kept[gates[0]] = _product([earlier, operation], earlier.qubits)
                continue
            singles = [kept.pop(place) for place in gates if len(kept[place].qubits) == 1]
            operation = _product([*singles, operation], operation.qubits)
        kept[position] = operation
        last.update(dict.fromkeys(_qubits(operation), position))
    return list(kept.values())


def _factors(matrix):
    """The one-qubit unitaries whose Kronecker product is this matrix, if there are any."""
    left, values, right = np.linalg.svd(matrix.reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4))
    if values[1] > 1e-13:
        return None
    return np.sqrt(2) * left[:, 0].reshape(2, 2), np.sqrt(2) * right[0].reshape(2, 2)


def _unswapped(operations):
    """Rename qubits in place of swapping them, so that those a router only passes through drop out."""
    names, result = {}, []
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
