from math import pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from qiskit.synthesis import TwoQubitWeylDecomposition
from scipy.stats import unitary_group

from qdcc.compiler.synthesis.cartan import cartan
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.embedding.matrices import matrix_of
from qdcc.ir.gates import SIGNATURES, Gate
from tests.helpers import reference_matrix, reference_unitary

# Angles near the special ones are where a decomposition is tempted to round.
angles = st.sampled_from([0, 1e-13, 1e-9, 1e-6, 0.3, pi / 2 - 1e-7, pi / 2, -pi / 2, 2.0, pi])


def assert_equal_up_to_phase(ours, theirs):
    overlap = np.vdot(ours, theirs)
    assert np.abs(ours * overlap / abs(overlap) - theirs).max() < 1e-10


@pytest.mark.parametrize("name", SIGNATURES)
def test_each_gate_has_its_textbook_matrix(name):
    count, width = SIGNATURES[name]
    gate = Gate(name, tuple(range(width)), (0.7,) * count)
    assert np.allclose(matrix_of(gate), reference_matrix(gate))
    assert_equal_up_to_phase(reference_matrix(gate.adjoint()), reference_matrix(gate).conj().T)


@pytest.mark.parametrize("entangler", ["rzz", "cz"])
@given(x=angles, y=angles, z=angles, seed=st.integers(0, 99))
def test_synthesis_is_exact(entangler, x, y, z, seed):
    core = reference_unitary([Gate("rxx", (0, 1), (x,)), Gate("ryy", (0, 1), (y,)), Gate("rzz", (0, 1), (z,))], 2)
    a, b, c, d = unitary_group.rvs(2, size=4, random_state=seed)
    matrix = np.kron(a, b) @ core @ np.kron(c, d)
    gates = two_qubit_gates(matrix, entangler)
    assert_equal_up_to_phase(reference_unitary(gates, 2), matrix)


@pytest.mark.parametrize(
    ("gate", "with_rzz", "with_cz"),
    [(("rzz", 0.0), 0, 0), (("crz", 2 * pi), 0, 0), (("cx",), 1, 1), (("crx", 0.4), 1, 2), (("swap",), 3, 3)],
)
def test_synthesis_uses_the_fewest_entanglers(gate, with_rzz, with_cz):
    matrix = reference_matrix(Gate(gate[0], (0, 1), gate[1:]))
    counts = [sum(len(g.qubits) == 2 for g in two_qubit_gates(matrix, entangler)) for entangler in ("rzz", "cz")]
    assert counts == [with_rzz, with_cz]


@given(seed=st.integers(0, 999))
def test_the_coordinates_are_qiskits(seed):
    matrix = unitary_group.rvs(4, random_state=seed)
    theirs = TwoQubitWeylDecomposition(matrix, fidelity=None)
    assert np.allclose(np.abs(cartan(matrix).coordinates), np.abs([theirs.a, theirs.b, theirs.c]))
