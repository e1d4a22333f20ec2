"""The Cartan (KAK) decomposition of a two-qubit unitary, in the magic basis (Kraus and Cirac).

Qiskit has this too, but importing it would take a third of a small compile's time.
"""

from cmath import sqrt
from math import pi
from typing import NamedTuple

import numpy as np

from qdcc.ir.embedding.matrices import Matrix, X, Y, Z

# In this basis one-qubit gates are real, and XX, YY and ZZ are diagonal with these signs.
_MAGIC = np.array([[1, 1j, 0, 0], [0, 0, 1j, 1], [0, 0, 1j, -1], [1, -1j, 0, 0]]) / 2**0.5
_UNMAGIC = _MAGIC.conj().T
_SIGNS = np.array([[1, -1, 1, -1], [-1, 1, 1, -1], [1, 1, -1, -1]])
_PAULIS = (X, Y, Z)


class Cartan(NamedTuple):
    """The unitary after · exp(i(a XX + b YY + c ZZ)) · before, up to phase, with π/4 ≥ |a| ≥ |b| ≥ |c|."""

    before: tuple[Matrix, Matrix]
    coordinates: tuple[float, float, float]
    after: tuple[Matrix, Matrix]


def cartan(matrix: Matrix) -> Cartan:
    magic = _UNMAGIC @ matrix @ _MAGIC / np.linalg.det(matrix) ** 0.25
    basis, squares = _real_eigenbasis(magic.T @ magic)
    phases = np.angle(squares) / 2
    phases[0] -= round(phases.sum() / pi) * pi  # so that the other factor has determinant 1 too
    before = _factors(_MAGIC @ basis.T @ _UNMAGIC)
    after = _factors(_MAGIC @ (magic @ basis * np.exp(-1j * phases)) @ _UNMAGIC)

    coordinates = (_SIGNS @ phases / 4).tolist()
    for axis, pauli in enumerate(_PAULIS):  # a quarter turn about XX is X on each qubit
        turns = round(coordinates[axis] / (pi / 2))
        coordinates[axis] -= turns * pi / 2
        if turns % 2:
            after = after[0] @ pauli, after[1] @ pauli
    for i, j in ((0, 1), (1, 2), (0, 1)):  # a bubble sort, by size
        if abs(coordinates[i]) < abs(coordinates[j]):
            coordinates[i], coordinates[j] = coordinates[j], coordinates[i]
            exchange = (_PAULIS[i] + _PAULIS[j]) / 2**0.5
            before, after = (exchange @ before[0], exchange @ before[1]), (after[0] @ exchange, after[1] @ exchange)
    return Cartan(before, tuple(coordinates), after)


def _real_eigenbasis(symmetric: Matrix) -> tuple[Matrix, Matrix]:
    """A symmetric unitary's real and imaginary parts commute, so nearly any mixture of them has its eigenvectors."""
    tries = []
    for mixture in range(1, 12):
        _, basis = np.linalg.eigh((symmetric * np.exp(1j * mixture)).real)
        diagonal = basis.T @ symmetric @ basis
        off_diagonal = np.abs(np.triu(diagonal, 1)).max()
        tries.append((off_diagonal, basis, diagonal.diagonal()))
        if off_diagonal < 1e-13:
            break
    _, basis, values = min(tries, key=lambda found: found[0])
    basis[:, 0] *= round(np.linalg.det(basis))
    return basis, values


def _factors(product: Matrix) -> tuple[Matrix, Matrix]:
    """The factors A and B of A ⊗ B, read off the row and column of its largest entry."""
    tensor = product.reshape(2, 2, 2, 2)
    row, column = divmod(int(np.abs(product).argmax()), 4)
    return _special(tensor[:, row % 2, :, column % 2]), _special(tensor[row // 2, :, column // 2, :])


def _special(matrix: Matrix) -> Matrix:
    (a, b), (c, d) = matrix.tolist()
    return matrix / sqrt(a * d - b * c)
