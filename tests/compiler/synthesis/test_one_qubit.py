"""Every form of a one-qubit rotation, against plain matrices."""

from math import pi

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.stats import unitary_group

from qdcc.compiler.synthesis import one_qubit
from qdcc.ir.embedding.matrices import I2, H, X, Y, Z, product
from qdcc.ir.gates import Gate

MATRICES = np.array([I2, -I2, X, Y, Z, H, np.diag([1, 1j]), *unitary_group.rvs(2, 20, random_state=0)])
ROTATIONS = np.array([one_qubit.from_matrix(matrix) for matrix in MATRICES])


def is_same_gate(one, other):
    return abs(np.vdot(one, other)) == pytest.approx(2, abs=1e-12)


def test_products_and_inverses_are_those_of_the_matrices():
    matrices = one_qubit.as_matrices(ROTATIONS)
    assert all(map(is_same_gate, matrices, MATRICES))
    products = one_qubit.products(ROTATIONS[:, None], ROTATIONS)
    assert np.allclose(one_qubit.as_matrices(products), matrices @ matrices[:, None])
    assert np.allclose(one_qubit.as_matrices(one_qubit.inverses(ROTATIONS)), matrices.conj().mT)


def test_euler_angles_agree_for_one_rotation_and_for_many():
    for matrix, rotation, (lam, theta, phi) in zip(MATRICES, ROTATIONS, one_qubit.zyz_angles(ROTATIONS), strict=True):
        gates = [Gate("rz", (0,), (lam,)), Gate("ry", (0,), (theta,)), Gate("rz", (0,), (phi,))]
        assert is_same_gate(product(gates, 1), matrix)
        differences = np.array(one_qubit.euler(tuple(rotation))) - (theta, phi, lam)
        assert np.allclose(np.exp(1j * differences), 1)


def test_an_axis_and_angle_make_the_gate_and_move_a_bloch_vector_as_it_does():
    paulis, vector = np.array([X, Y, Z]), (0.6, 0.0, 0.8)
    for matrix in MATRICES:
        turn = one_qubit.axis_angle(one_qubit.from_matrix(matrix))
        assert 0 <= turn.angle <= pi
        assert is_same_gate(expm(-0.5j * turn.angle * np.tensordot(turn.axis, paulis, 1)), matrix)
        moved = matrix @ np.tensordot(vector, paulis, 1) @ matrix.conj().T
        assert np.allclose(np.tensordot(turn.turned(vector), paulis, 1), moved)


def test_the_distance_of_quaternions_is_the_operator_norm():
    rotations = one_qubit.normalised(-3 * ROTATIONS)
    quaternions, matrices = one_qubit.as_quaternions(rotations), one_qubit.as_matrices(rotations)
    assert all(map(is_same_gate, matrices, MATRICES))
    assert (quaternions[:, 0] >= 0).all()
    distances = np.linalg.norm(quaternions - quaternions[-1], axis=1)
    assert np.allclose(distances, np.linalg.norm(matrices - matrices[-1], 2, axis=(1, 2)))
