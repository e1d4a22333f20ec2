"""The compiled loops that make each operation's tensor from the angles, and their pullbacks.

`table.py` lays out the arrays that they read. A cotangent g of a complex array x means that d loss = Re Σ g dx. The
loops are written out, because array expressions take numba several times longer to compile.
"""

from math import cos, sin

import numpy as np

from qdcc.exact.arrays import Complexes, Ints, Reals, Records
from qdcc.exact.records import MOST_GATE_STATES
from qdcc.support.jit import compiled

_at = np.uint64
"""An unsigned index spares numba the test for a negative one."""

_MOST_ENTRIES = 4096
"""The entries of the largest matrix or tensor of an operation."""

_CONSTANT, _COSINE, _SINE = range(3)
"""A gate at the angle t is its constant part, plus cos(t/2) and sin(t/2) times the other two."""

_OUTPUT, _INPUT = range(2)
"""The two changes of basis in `TO_PAULI`."""


@compiled
def _apply(matrix: Complexes, offsets: Ints, states: int, size: int, source: Complexes, target: Complexes) -> None:
    """Apply a matrix to the first `size` entries of `source`. It acts on the index bits that make up the offsets."""
    other_bits = (size - 1) ^ offsets[states - 1]
    base = 0
    while True:
        for row in range(states):
            total = 0j
            for column in range(states):
                total += matrix[row, column] * source[_at(base + offsets[column])]
            target[_at(base + offsets[row])] = total
        base = (base - other_bits) & other_bits  # the next number made of these bits
        if not base:
            return


@compiled
def _gate_matrix(parts: Complexes, states: int, angle: float, matrix: Complexes) -> None:
    cosine, sine = cos(angle / 2), sin(angle / 2)
    for row in range(states):
        for column in range(states):
            matrix[row, column] = (
                parts[_CONSTANT, row, column] + cosine * parts[_COSINE, row, column] + sine * parts[_SINE, row, column]
            )


@compiled
def isometries(
    operations: Records,
    gates: Records,
    offsets: Ints,
    parts: Complexes,
    angles: Reals,
    chosen: Ints,
    matrices: Complexes,
) -> None:
    """Apply each chosen operation's gates to its inputs' basis states. Each gate has its `offsets` and `angles`."""
    matrix = np.empty((MOST_GATE_STATES, MOST_GATE_STATES), np.complex128)
    state, spare = np.empty(_MOST_ENTRIES, np.complex128), np.empty(_MOST_ENTRIES, np.complex128)
    for number in chosen:
        operation = operations[number]
        width, inputs, start = operation.width, operation.inputs, operation.matrix_start
        size = 1 << (width + inputs)
        for index in range(size):
            state[index] = 0
        for column in range(1 << inputs):
            state[(column << width) + column] = 1
        for gate in range(operation.first_gate, operation.end_gate):
            kind, states = gates[gate].kind, gates[gate].states
            _gate_matrix(parts[kind], states, angles[gate], matrix)
            _apply(matrix, offsets[gate], states, size, state, spare)
            state, spare = spare, state
        for index in range(size):
            matrices[start + index] = state[index]


@compiled
def isometries_pullback(
    operations: Records,
    gates: Records,
    offsets: Ints,
    parts: Complexes,
    angles: Reals,
    chosen: Ints,
    matrices: Complexes,
    of_matrices: Complexes,
    slopes: Reals,
) -> None:
    """The adjoint method: undo each gate on the state and on its cotangent, and read the gate's slope between them."""
    matrix = np.empty((MOST_GATE_STATES, MOST_GATE_STATES), np.complex128)
    inverse = np.empty((MOST_GATE_STATES, MOST_GATE_STATES), np.complex128)
    state, bra = np.empty(_MOST_ENTRIES, np.complex128), np.empty(_MOST_ENTRIES, np.complex128)
    spare = np.empty(_MOST_ENTRIES, np.complex128)
    for number in chosen:
        operation = operations[number]
        size, start = 1 << (operation.width + operation.inputs), operation.matrix_start
        for index in range(size):
            state[index] = matrices[start + index]
            bra[index] = of_matrices[start + index].conjugate()
        for gate in range(operation.end_gate - 1, operation.first_gate - 1, -1):
            gate_parts, gate_offsets, states = parts[gates[gate].kind], offsets[gate], gates[gate].states
            # The derivative of a rotation is half of its sine part times the rotation itself.
            _apply(gate_parts[_SINE], gate_offsets, states, size, state, spare)
            total = 0.0
            for index in range(size):
                total += bra[index].real * spare[index].real + bra[index].imag * spare[index].imag
            slopes[gate] = total / 2

            _gate_matrix(gate_parts, states, angles[gate], matrix)
            for row in range(states):
                for column in range(states):
                    inverse[row, column] = matrix[column, row].conjugate()
            _apply(inverse, gate_offsets, states, size, state, spare)
            state, spare = spare, state
            _apply(inverse, gate_offsets, states, size, bra, spare)
            bra, spare = spare, bra


@compiled
def _change_basis(bases: Complexes, inputs: int, legs: int, tensor: Complexes, spare: Complexes) -> Complexes:
    """Change the basis of each leg, of which the least significant are the inputs. It overwrites both arrays."""
    offsets = np.empty(4, np.int64)
    states = len(offsets)  # a literal 4 would have numba compile `_apply` again for that value
    for leg in range(legs):
        for index in range(states):
            offsets[index] = index << (2 * leg)
        side = _INPUT if leg < inputs else _OUTPUT
        _apply(bases[side], offsets, states, 1 << (2 * legs), tensor, spare)
        tensor, spare = spare, tensor
    return tensor


@compiled
def _in_isometry(index: int, inputs: int, discards: int) -> int:
    """An index over outputs and inputs, with zeros put in for the discards, whose bits lie between the two."""
    of_outputs, of_inputs = index >> inputs, index & ((1 << inputs) - 1)
    return (of_outputs << (discards + inputs)) + of_inputs


@compiled
def transfers(
    operations: Records, chosen: Ints, spread: Ints, bases: Complexes, matrices: Complexes, table: Reals
) -> None:
    """Write each chosen operation's Pauli-transfer tensor in the table. `spread` moves bit i of a number to bit 2i."""
    doubled, spare = np.empty(_MOST_ENTRIES, np.complex128), np.empty(_MOST_ENTRIES, np.complex128)
    for number in chosen:
        operation = operations[number]
        inputs, discards, start = operation.inputs, operation.discards, operation.matrix_start
        legs = inputs + operation.outputs
        for ket in range(1 << legs):
            at_ket = start + _in_isometry(ket, inputs, discards)
            for bra in range(1 << legs):
                at_bra = start + _in_isometry(bra, inputs, discards)
                total = 0j
                for lost in range(1 << discards):
                    total += matrices[at_ket + (lost << inputs)] * matrices[at_bra + (lost << inputs)].conjugate()
                doubled[2 * spread[ket] + spread[bra]] = total
        tensor = _change_basis(bases, inputs, legs, doubled, spare)
        for index in range(1 << (2 * legs)):
            table[operation.tensor_start + index] = tensor[index].real


@compiled
def transfers_pullback(
    operations: Records,
    chosen: Ints,
    spread: Ints,
    transposed_bases: Complexes,
    matrices: Complexes,
    of_table: Reals,
    of_matrices: Complexes,
) -> None:
    """From the cotangents of the Pauli-transfer tensors, add up those of the matrices."""
    tensor, spare = np.empty(_MOST_ENTRIES, np.complex128), np.empty(_MOST_ENTRIES, np.complex128)
    for number in chosen:
        operation = operations[number]
        inputs, discards, start = operation.inputs, operation.discards, operation.matrix_start
        legs = inputs + operation.outputs
        for index in range(1 << (2 * legs)):
            tensor[index] = of_table[operation.tensor_start + index]
        doubled = _change_basis(transposed_bases, inputs, legs, tensor, spare)
        for ket in range(1 << legs):
            at_ket = start + _in_isometry(ket, inputs, discards)
            for bra in range(1 << legs):
                at_bra = start + _in_isometry(bra, inputs, discards)
                weight = 2 * doubled[2 * spread[ket] + spread[bra]]
                for lost in range(1 << discards):
                    of_matrices[at_ket + (lost << inputs)] += weight * matrices[at_bra + (lost << inputs)].conjugate()
