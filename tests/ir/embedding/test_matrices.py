"""The matrices of gates, against Qiskit's."""

import numpy as np
import pytest
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.quantum_info import Operator

from qdcc.ir.embedding.matrices import X, Z, controlled, matrix_of
from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES, Body, Gate, flatten

ALL = SIGNATURES | DEVICE_SIGNATURES


@pytest.mark.parametrize("name", ALL)
def test_each_gate_is_as_qiskit_defines_it(name):
    count, width = ALL[name]
    angles = (0.3, -1.1, 2.6)[:count]
    theirs = get_standard_gate_name_mapping()["r" if name == "phased_x" else name].base_class(*angles)
    expected = Operator(theirs).reverse_qargs().data  # Qiskit's first qubit is the least significant
    assert np.allclose(matrix_of(Gate(name, tuple(range(width)), angles)), expected)


def test_a_control_chooses_between_two_matrices():
    assert np.array_equal(controlled(X), np.eye(4)[[0, 1, 3, 2]])
    assert np.array_equal(controlled(Z, if_zero=-Z), np.diag([-1, 1, 1, -1]))


def test_a_body_defines_a_gate_of_any_name():
    body = Body("ms", 2, (Gate("rxx", (0, 1), (0.5,)), Gate("z", (1,))))
    gate = Gate("ms", (3, 1), (0.25,), bit=2, body=body)
    assert np.allclose(matrix_of(gate), np.kron(np.eye(2), Z) @ matrix_of(body.gates[0]))
    assert flatten([gate]) == [Gate("rxx", (3, 1), (0.5,), bit=2), Gate("z", (1,), bit=2)]
