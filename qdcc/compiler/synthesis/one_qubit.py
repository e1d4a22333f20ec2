"""One-qubit unitaries up to phase, as pairs of Python numbers: numpy's overhead would be most of their cost."""

from cmath import exp, phase, sqrt
from collections.abc import Iterable
from functools import lru_cache
from math import atan2, cos, pi, remainder, sin

from qdcc.ir.embedding.matrices import Matrix, matrix_of
from qdcc.ir.gates import CACHED_BODIES, Angle, Body, Gate

NEGLIGIBLE = 1e-12
"""An angle below this is rounding error."""

Rotation = tuple[complex, complex]
"""(a, b) is the matrix [[a, -b*], [b, a*]]."""

IDENTITY: Rotation = (1 + 0j, 0j)


def rotation_of(gate: Gate) -> Rotation:
    if gate.name == "rz":
        return about_z(float(gate.angles[0]))
    return _rotation(gate.name, gate.angles, gate.body)


@lru_cache(8 * CACHED_BODIES)
def _rotation(name: str, angles: tuple[Angle, ...], body: Body | None) -> Rotation:
    if name == "u":  # most gates, once blocks are synthesised
        theta, phi, lam = map(float, angles)
        return cos(theta / 2) * exp(-0.5j * (phi + lam)), sin(theta / 2) * exp(0.5j * (phi - lam))
    return from_matrix(matrix_of(Gate(name, (0,), angles, body=body)))


def from_matrix(matrix: Matrix) -> Rotation:
    (a, c), (b, d) = matrix.tolist()
    root = sqrt(a * d - b * c)
    return a / root, b / root


def then(first: Rotation, second: Rotation) -> Rotation:
    (a, b), (c, d) = first, second
    return c * a - d.conjugate() * b, d * a + c.conjugate() * b


def about_z(angle: float) -> Rotation:
    return exp(-0.5j * angle), 0j


def euler(rotation: Rotation) -> tuple[float, float, float]:
    """(θ, φ, λ) for Rz(φ) Ry(θ) Rz(λ), with θ from 0 to π. Where only φ ± λ matters, λ is 0."""
    a, b = rotation
    theta = 2 * atan2(abs(b), abs(a))
    if theta < NEGLIGIBLE:
        return 0.0, wrapped(-2 * phase(a)), 0.0
    if theta > pi - NEGLIGIBLE:
        return pi, wrapped(2 * phase(b)), 0.0
    return theta, wrapped(phase(b) - phase(a)), wrapped(-phase(b) - phase(a))


def wrapped(angle: float) -> float:
    """The same turn, from -π to π."""
    return remainder(angle, 2 * pi) + 0.0


def merged(gates: Iterable[Gate]) -> tuple[Gate, ...]:
    """The same unitary up to phase, with each run of one-qubit gates as one `u`."""
    pending: dict[int, Rotation] = {}
    result: list[Gate] = []
    for gate in gates:
        if len(gate.qubits) == 1:
            pending[gate.qubits[0]] = then(pending.get(gate.qubits[0], IDENTITY), rotation_of(gate))
        else:
            result += [*(Gate("u", (q,), euler(pending.pop(q))) for q in gate.qubits if q in pending), gate]
    return (*result, *(Gate("u", (q,), euler(rotation)) for q, rotation in pending.items()))


def u_gate(matrix: Matrix, qubit: int) -> Gate:
    return Gate("u", (qubit,), euler(from_matrix(matrix)))
