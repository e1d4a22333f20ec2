"""The tensors of many operations, end to end in one array, as a function of the angle vector."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from qdcc.exact import table_kernels
from qdcc.exact.arrays import Complexes, Ints, Numbers, Reals
from qdcc.exact.operations import Form, Operation
from qdcc.exact.records import GATE, MOST_GATE_STATES, OPERATION, records
from qdcc.exact.tensors import TO_PAULI
from qdcc.ir.embedding.matrices import GENERATORS, matrix_of
from qdcc.ir.gates import SIGNATURES, Affine, Gate
from qdcc.ir.word import Word


def offsets_of(strides: Sequence[int], dimension: int) -> Ints:
    """The offset of every index of the legs with these strides, in row-major order."""
    offsets = np.zeros(1, np.int64)
    for stride in strides:
        offsets = np.add.outer(offsets, np.arange(dimension) * stride)
    return offsets.ravel()


def _parts(name: str) -> Complexes:
    """A gate at the angle t is the first part, plus cos(t/2) times the second, plus sin(t/2) times the third."""
    _, qubits = SIGNATURES[name]
    size = 1 << qubits
    parts = np.zeros((3, MOST_GATE_STATES, MOST_GATE_STATES), complex)
    if (generator := GENERATORS.get(name)) is None:
        parts[0, :size, :size] = matrix_of(Gate(name, ()))
    else:
        projector = generator @ generator
        parts[:, :size, :size] = np.eye(size) - projector, projector, -1j * generator
    return parts


_KINDS = {name: kind for kind, name in enumerate(SIGNATURES)}
_PARTS = np.stack([_parts(name) for name in SIGNATURES])
_SPREAD = offsets_of([4**bit for bit in reversed(range(6))], 2)  # each number of six bits, with bit i moved to bit 2i
_FROM_PAULI = np.ascontiguousarray(TO_PAULI.swapaxes(1, 2))


class TensorTable:
    """`starts` says where each operation's tensor starts, and `slices` where each word's angles are in the vector."""

    def __init__(self, operations: Sequence[Operation], form: Form, slices: Mapping[Word, slice]) -> None:
        self.form = form
        matrix_sizes = [1 << (operation.width + operation.inputs) for operation in operations]
        # In the pure form an operation's matrix is its tensor.
        tensor_sizes = matrix_sizes if form is Form.PURE else [form ** operation.rank(form) for operation in operations]
        *matrix_starts, self._matrices_size = accumulate(matrix_sizes, initial=0)
        *self.starts, self.size = accumulate(tensor_sizes, initial=0)

        fields: list[int] = []
        first_gate = 0
        for operation, matrix_start, tensor_start in zip(operations, matrix_starts, self.starts, strict=True):
            end_gate = first_gate + len(operation.gates)
            fields += (operation.width, operation.inputs, operation.outputs, operation.discards)
            fields += (matrix_start, tensor_start, first_gate, end_gate)
            first_gate = end_gate
        self._operations = records(fields, OPERATION)

        gates = [(operation, gate) for operation in operations for gate in operation.gates]
        gate_fields: list[int] = []
        self._offsets = np.zeros((len(gates), MOST_GATE_STATES), np.int64)
        for number, (operation, gate) in enumerate(gates):
            top_bit = operation.width + operation.inputs - 1  # the first qubit is the most significant
            offsets = offsets_of([1 << (top_bit - qubit) for qubit in gate.qubits], 2)
            self._offsets[number, : len(offsets)] = offsets
            gate_fields += (_KINDS[gate.name], len(offsets))
        self._gates = records(gate_fields, GATE)
        self._gate_angles = _GateAngles(gates, slices)

    def tensors(self, angles: Reals, chosen: Ints) -> tuple[Numbers, Callable[[Numbers], Reals]]:
        """The table with the chosen operations filled in, and the map from its cotangent to that of the angles."""
        matrices, angle_count = np.zeros(self._matrices_size, complex), len(angles)
        circuits = self._operations, self._gates, self._offsets, _PARTS, self._gate_angles.at(angles), chosen
        table_kernels.isometries(*circuits, matrices)
        table: Numbers = matrices
        if self.form is Form.MIXED:
            table = np.zeros(self.size)
            table_kernels.transfers(self._operations, chosen, _SPREAD, TO_PAULI, matrices, table)

        def pullback(of_table: Numbers) -> Reals:
            of_matrices, slopes = of_table, np.zeros(len(self._gates))
            if self.form is Form.MIXED:
                of_matrices = np.zeros_like(matrices)
                table_kernels.transfers_pullback(
                    self._operations, chosen, _SPREAD, _FROM_PAULI, matrices, of_table, of_matrices
                )
            table_kernels.isometries_pullback(*circuits, matrices, of_matrices, slopes)
            return self._gate_angles.pullback(slopes, angle_count)

        return table, pullback


class _GateAngles:
    """The affine map from the angle vector to each gate's angle. Its matrix is sparse, and is kept as its terms."""

    def __init__(self, gates: Sequence[tuple[Operation, Gate]], slices: Mapping[Word, slice]) -> None:
        constants, term_gates, term_angles, factors = [], [], [], []
        for number, (operation, gate) in enumerate(gates):
            angle = gate.angles[0] if gate.angles else 0.0
            constants.append(angle.constant if isinstance(angle, Affine) else angle)
            if isinstance(angle, Affine) and operation.word:
                for index, factor in angle.terms:
                    term_gates.append(number)
                    term_angles.append(slices[operation.word].start + index)
                    factors.append(factor)
        self._constants, self._factors = np.array(constants, float), np.array(factors, float)
        self._term_gates, self._term_angles = np.array(term_gates, np.int64), np.array(term_angles, np.int64)

    def at(self, angles: Reals) -> Reals:
        terms = self._factors * angles[self._term_angles]
        gate_angles: Reals = self._constants + np.bincount(self._term_gates, terms, len(self._constants))
        return gate_angles

    def pullback(self, of_gates: Reals, angle_count: int) -> Reals:
        terms = self._factors * of_gates[self._term_gates]
        return np.asarray(np.bincount(self._term_angles, terms, angle_count), float)
