"""The matrices of gates and bodies. The first qubit is the most significant."""

from cmath import exp
from collections.abc import Iterable
from functools import lru_cache
from math import cos, pi, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from qdcc.ir.gates import CACHED_BODIES, Body, Gate

Matrix = NDArray[np.complex128]


def _matrix(*rows: list[complex]) -> Matrix:
    return np.array(rows, dtype=complex)


def _controlled(target: Matrix, control: Matrix | None = None) -> Matrix:
    """`target` where the first qubit is 1, and `control` or the identity where it is 0."""
    size = len(target)
    matrix = np.eye(2 * size, dtype=complex)
    matrix[size:, size:] = target
    if control is not None:
        matrix[:size, :size] = control
    return matrix


I2 = _matrix([1, 0], [0, 1])
X = _matrix([0, 1], [1, 0])
Y = _matrix([0, -1j], [1j, 0])
Z = _matrix([1, 0], [0, -1])
H = (X + Z) / sqrt(2)
SWAP = np.eye(4, dtype=complex)[[0, 2, 1, 3]]


def kron(a: Matrix, b: Matrix) -> Matrix:
    """`numpy.kron` for two matrices, without its overhead."""
    return (a[:, None, :, None] * b[None, :, None, :]).reshape(len(a) * len(b), -1)


_FIXED = {
    "x": X,
    "y": Y,
    "z": Z,
    "h": H,
    "sx": _matrix([1 + 1j, 1 - 1j], [1 - 1j, 1 + 1j]) / 2,
    **{name: _matrix([1, 0], [0, exp(1j * pi / n)]) for name, n in (("s", 2), ("sdg", -2), ("t", 4), ("tdg", -4))},
    "cx": _controlled(X),
    "cy": _controlled(Y),
    "cz": _controlled(Z),
    "swap": SWAP,
    "ccx": _controlled(_controlled(X)),
    "cswap": _controlled(SWAP),
    "ecr": (kron(X, I2) - kron(Y, X)) / sqrt(2),
}

GENERATORS = {
    "rx": X,
    "ry": Y,
    "rz": Z,
    "rxx": kron(X, X),
    "ryy": kron(Y, Y),
    "rzz": kron(Z, Z),
    **{name: _controlled(pauli, 0 * I2) for name, pauli in (("crx", X), ("cry", Y), ("crz", Z))},
}
"""A rotation by t is exp(-itG/2)."""


def matrix_of(gate: Gate) -> Matrix:
    if gate.body:
        return unitary(gate.body)
    if not gate.angles:
        return _FIXED[gate.name]
    half, *phases = (float(gate.angles[0]) / 2, *map(float, gate.angles[1:]))
    if gate.name == "u":
        left, right = (exp(1j * phase) for phase in phases)
        return _matrix([cos(half), -right * sin(half)], [left * sin(half), left * right * cos(half)])
    generator = cos(phases[0]) * X + sin(phases[0]) * Y if gate.name == "phased_x" else GENERATORS[gate.name]
    # G² is a projector, so the series of the exponential closes.
    rotation: Matrix = np.eye(len(generator)) + (cos(half) - 1) * generator @ generator - 1j * sin(half) * generator
    return rotation


def apply(matrix: Matrix, qubits: tuple[int, ...], states: Matrix) -> Matrix:
    """The matrix, on some qubits, applied to each column of `states`."""
    if qubits == tuple(range(qubits[0], qubits[0] + len(qubits))):
        return (matrix @ states.reshape(1 << qubits[0], len(matrix), -1)).reshape(states.shape)
    width = len(states).bit_length() - 1
    order = [*qubits, *(q for q in range(width + 1) if q not in qubits)]
    moved = states.reshape(*[2] * width, -1).transpose(order)
    return (
        (matrix @ moved.reshape(len(matrix), -1))
        .reshape(moved.shape)
        .transpose(np.argsort(order))
        .reshape(states.shape)
    )


def product(gates: Iterable[Gate], width: int) -> Matrix:
    matrix = np.eye(1 << width, dtype=complex)
    for gate in gates:
        matrix = apply(matrix_of(gate), gate.qubits, matrix)
    return matrix


@lru_cache(CACHED_BODIES)
def unitary(body: Body) -> Matrix:
    return product(body.gates, body.width)
