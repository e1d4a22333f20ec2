"""One-qubit gates modulo phase as unit quaternions, in bulk: (w, x, y, z) is w − i(xX + yY + zZ).

The distance of two quaternions is the operator norm of their matrices' difference.
"""

import numpy as np
from numpy.typing import NDArray

from qdcc.compiler.synthesis.one_qubit import from_matrix
from qdcc.ir.embedding.matrices import Matrix

Quaternions = NDArray[np.float64]

ONE: Quaternions = np.array([1.0, 0.0, 0.0, 0.0])


def quaternion_of(gate: Matrix) -> Quaternions:
    a, b = from_matrix(gate)
    return upper(np.array([a.real, -b.imag, b.real, -a.imag]))


def times(left: Quaternions, right: Quaternions) -> Quaternions:
    """The matrix product, so `right` acts first."""
    (a, b, c, d), (w, x, y, z) = left.T, right.T
    parts = (
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )
    return upper(np.array(parts).T)


def inverse(turns: Quaternions) -> Quaternions:
    return np.asarray(turns * [1, -1, -1, -1])


def upper(turns: Quaternions) -> Quaternions:
    """Of the two unit quaternions of each gate, the one nearer the identity."""
    scaled: Quaternions = turns / np.copysign(np.linalg.norm(turns, axis=-1, keepdims=True), turns[..., :1])
    return scaled


def size(turns: Quaternions) -> NDArray[np.float64]:
    """The distance from the identity."""
    return np.asarray(np.linalg.norm(turns - ONE, axis=-1))
