"""A plain simulator for wide circuits with few amplitudes. It takes gates one by one, and samples each measurement."""

import numpy as np

from qdcc.testing.reference.simulate import Gate, Measure
from tests import read_back


class Sparse:
    """`basis` has a row of bits for each amplitude."""

    def __init__(self, qubits, amplitudes, seed=0):
        """`amplitudes` maps each set of qubits that are 1 to its amplitude."""
        self.columns = {qubit: column for column, qubit in enumerate(qubits)}
        self.basis = np.array([[qubit in ones for qubit in qubits] for ones in amplitudes], bool)
        self.amplitudes = np.array(list(amplitudes.values()), complex)
        self.amplitudes /= np.linalg.norm(self.amplitudes)
        self.bits, self.rng = {}, np.random.default_rng(seed)

    def run(self, operations):
        for operation in operations:
            if isinstance(operation, Gate):
                if not operation.condition or self.bits.get(operation.condition[0], 0) == operation.condition[1]:
                    self._apply(np.asarray(operation.matrix), [self.columns[q] for q in operation.qubits])
                continue
            column = self.columns[operation.qubit]
            value = self.rng.random() < np.sum(abs(self.amplitudes[self.basis[:, column]]) ** 2)
            self._keep(self.basis[:, column] == value)
            self.amplitudes /= np.linalg.norm(self.amplitudes)
            if isinstance(operation, Measure):
                self.bits[operation.bit] = int(value)
            else:
                self.basis[:, column] = False
        return self

    def _keep(self, rows):
        self.basis, self.amplitudes = self.basis[rows], self.amplitudes[rows]

    def _apply(self, matrix, columns):
        weights = 1 << np.arange(len(columns))[::-1]
        entries = matrix[:, self.basis[:, columns] @ weights]
        outputs, rows = np.nonzero(abs(entries) > 1e-14)
        is_permutation = len(rows) == len(self.basis)
        self.basis, self.amplitudes = self.basis[rows], self.amplitudes[rows] * entries[outputs, rows]
        self.basis[:, columns] = outputs[:, None] & weights
        if not is_permutation:
            keys = np.ascontiguousarray(np.packbits(self.basis, axis=1))
            _, firsts, places = np.unique(
                keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True
            )
            sums = np.zeros(len(firsts), complex)
            np.add.at(sums, places, self.amplitudes)
            self.basis, self.amplitudes = self.basis[firsts], sums
            self._keep(abs(sums) > 1e-12)

    def values(self, qubits):
        """The number in these qubits, low bit first, for each amplitude."""
        return self.basis[:, [self.columns[q] for q in qubits]] @ (1 << np.arange(len(qubits)))

    def tensor(self, *registers):
        """The amplitudes by the value of each register. Every other qubit must be zero."""
        others = self.columns.keys() - {q for register in registers for q in register}
        assert not self.basis[:, [self.columns[q] for q in others]].any(), "an ancilla is not clean"
        result = np.zeros([1 << len(register) for register in registers], complex)
        result[tuple(map(self.values, registers))] = self.amplitudes
        return result


def register(circuit, name):
    return [(name, q.index[0]) for q in circuit.qubits if q.reg_name == name]


def run_pytket(circuits, names, tensor, seed=0):
    """The circuits in turn, from and to a tensor with an axis for each named register."""
    qubits = sorted({(q.reg_name, q.index[0]) for circuit in circuits for q in circuit.qubits})
    registers = [[q for q in qubits if q[0] == name] for name in names]
    amplitudes = {
        frozenset(
            q for own, value in zip(registers, values, strict=True) for i, q in enumerate(own) if value >> i & 1
        ): a
        for values, a in np.ndenumerate(tensor)
        if a
    }
    state = Sparse(qubits, amplitudes, seed)
    for circuit in circuits:
        state.run(read_back.from_pytket(circuit))
    return state.tensor(*registers)


def assert_parallel(found, wanted):
    """Equal up to scale and a global phase."""
    assert found.shape == wanted.shape
    assert abs(np.vdot(found, wanted)) > (1 - 1e-10) * np.linalg.norm(found) * np.linalg.norm(wanted) > 0
