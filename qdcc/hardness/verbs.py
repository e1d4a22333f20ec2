"""Any two-qubit gate, exactly, from one entangling verb and one-qubit gates.

A few uses of most verbs reach any gate, and Gauss–Newton finds the one-qubit gates between them. A verb near a product
or a swap is first amplified, as in Zhang, Vala, Sastry and Whaley's construction: twice, with a Pauli gate between,
it turns about one axis alone, and six of a large enough turn reach any gate.
"""

from collections.abc import Sequence
from functools import cached_property
from math import pi, remainder

import numpy as np

from qdcc.compiler.synthesis.cartan import cartan
from qdcc.ir.embedding.matrices import I2, Matrix, X, Y, Z, kron
from qdcc.support.diagnostics import Message

NO_FIT = Message("no product of this verb was found for a two-qubit gate", help="use a verb with larger margins")

Layer = tuple[Matrix, Matrix]
"""A one-qubit gate for each qubit. In a list of layers, the verb stands between each and the next."""

_PAULIS = np.array([X, Y, Z])
_LOCAL = np.array([*(kron(p, I2) for p in _PAULIS), *(kron(I2, p) for p in _PAULIS)])
_EXACT = 1e-12
_STARTS, _STEPS = 2, 60
_MOST_PLAIN, _MOST_AMPLIFIED = 5, 8
_IDLE: Layer = (I2, I2)


class Verb:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._known: dict[tuple[float, ...], list[Layer]] = {}

    def layers(self, gate: Matrix) -> list[Layer]:
        """Layers whose product, with the verb, is the gate up to phase."""
        before, coordinates, after = cartan(gate)
        key = tuple(round(coordinate, 12) for coordinate in coordinates)
        if key not in self._known:
            self._known[key] = self._interaction(coordinates)
        return _joined([before], self._known[key], [after])

    def product(self, layers: Sequence[Layer]) -> Matrix:
        matrix = kron(*layers[0])
        for layer in layers[1:]:
            matrix = kron(*layer) @ self.matrix @ matrix
        return matrix

    def _interaction(self, coordinates: Sequence[float]) -> list[Layer]:
        target = np.eye(4, dtype=complex)
        for pauli, angle in zip(_PAULIS, coordinates, strict=True):
            target = target @ (np.cos(angle) * np.eye(4) + 1j * np.sin(angle) * kron(pauli, pauli))
        if (strength := sum(map(abs, coordinates))) < _EXACT:
            return [_IDLE]
        for unit, most in (([_IDLE, _IDLE], _MOST_PLAIN), (self._amplified, _MOST_AMPLIFIED)):
            left, _, right = np.linalg.svd(self.product(unit))  # a long product drifts from being unitary
            matrix, draw = left @ right, np.random.default_rng(0)
            each = sum(map(abs, cartan(matrix).coordinates))
            # The strength of a product is at most the sum of its factors'.
            for uses in (uses for uses in range(1, most + 1) if uses * each > strength - _EXACT):
                for _ in range(_STARTS):
                    if found := _fit(matrix, uses, target, draw):
                        return _joined([found[0]], *(part for layer in found[1:] for part in (unit, [layer])))
        raise NO_FIT.error()

    @cached_property
    def _amplified(self) -> list[Layer]:
        """A turn about XX, YY or ZZ alone, by as near π/4 as whole repeats come."""
        before, coordinates, after = cartan(self.matrix)
        turns = [abs(remainder(2 * coordinate, pi / 2)) for coordinate in coordinates]
        if (turn := max(turns)) < 1e-3:  # near CNOT or iSWAP, which need no amplifying
            return [_IDLE, _IDLE]
        bare = [(before[0].conj().T, before[1].conj().T), (after[0].conj().T, after[1].conj().T)]
        flip = [(_PAULIS[turns.index(turn)], I2)]
        return _joined(*[bare, flip, bare, flip] * max(1, round(pi / 4 / turn)))


def distance(one: Matrix, other: Matrix) -> float:
    """In operator norm, once the phases are aligned."""
    return float(np.linalg.norm(_aligned(one, other) - other, 2))


def _aligned(one: Matrix, other: Matrix) -> Matrix:
    aligned: Matrix = one * np.exp(1j * np.angle(np.vdot(one, other)))
    return aligned


def _joined(*parts: Sequence[Layer]) -> list[Layer]:
    """One after another: each part's first layer merges with the last one before it."""
    layers = [_IDLE]
    for first, *rest in parts:
        layers[-1:] = [(first[0] @ layers[-1][0], first[1] @ layers[-1][1]), *rest]
    return layers


def _fit(unit: Matrix, uses: int, target: Matrix, draw: np.random.Generator) -> list[Layer] | None:
    gates = _turns(draw.normal(size=(uses + 1, 2, 3)))
    best, stalled = np.inf, 0
    for _ in range(_STEPS):
        prefixes = [kron(*gates[0])]
        for layer in gates[1:]:
            prefixes.append(kron(*layer) @ unit @ prefixes[-1])
        residual = _aligned(prefixes[-1].conj().T @ target, np.eye(4, dtype=complex)) - np.eye(4)
        if (gap := float(np.linalg.norm(residual))) < _EXACT:
            return [(first, second) for first, second in gates]
        best, stalled = (gap, 0) if gap < 0.9 * best else (best, stalled + 1)
        if stalled > 5:
            break
        # A small turn after a layer is the same as its conjugate, by everything so far, before the whole.
        frames = np.array(prefixes)[:, None]
        jacobian = (1j * frames.conj().mT @ _LOCAL @ frames).reshape(-1, 16).view(float)
        left, values, right = np.linalg.svd(jacobian, full_matrices=False)
        step = left @ (values / (values**2 + 0.3 * gap**2 + 1e-20) * (right @ residual.ravel().view(float)))
        gates = _turns(step.reshape(-1, 2, 3)) @ gates
    return None


def _turns(vectors: np.ndarray) -> Matrix:
    """exp(i v·σ) for each vector."""
    angles = np.linalg.norm(vectors, axis=-1)[..., None, None]
    turns: Matrix = np.cos(angles) * I2 + 1j * np.sinc(angles / pi) * np.tensordot(vectors, _PAULIS, 1)
    return turns
