"""Words on one qubit, as rotations of the Bloch sphere."""

from collections.abc import Iterable
from math import atan2, cos, hypot, sin
from typing import NamedTuple

import numpy as np

from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.embedding.matrices import X, Y, Z, unitary
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.word import Word
from qdcc.views.explanation.states import Vector


class Rotation(NamedTuple):
    """Anticlockwise about the axis, by 0 to π radians. The word is exp(-i angle (axis · σ) / 2), up to a phase."""

    axis: Vector
    angle: float

    def turned(self, vector: Vector, share: float = 1.0) -> Vector:
        """Rodrigues' formula, for a share of the angle."""
        n, v, angle = np.array(self.axis), np.array(vector), share * self.angle
        x, y, z = (v * cos(angle) + np.cross(n, v) * sin(angle) + n * (n @ v) * (1 - cos(angle))).tolist()
        return x, y, z


def rotations_of(words: Iterable[Word], weights: Weights) -> dict[str, Rotation]:
    """By key, without the compiler's own words, which have no ansatz."""
    embedding = Embedding((), weights)
    rotations = {}
    for word in dict.fromkeys(word for word in words if word.qubits == 1 and word.ansatz):
        matrix = unitary(embedding.body(word))
        special = matrix / np.sqrt(np.linalg.det(matrix))
        special *= -1 if special.trace().real < 0 else 1
        x, y, z = (-float((pauli @ special).trace().imag) / 2 for pauli in (X, Y, Z))
        sine = hypot(x, y, z)
        axis = (x / sine, y / sine, z / sine) if sine > 1e-12 else (0.0, 0.0, 1.0)
        rotations[word.key] = Rotation(axis, 2 * atan2(sine, special.trace().real / 2))
    return rotations
