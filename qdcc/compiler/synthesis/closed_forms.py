"""The cheapest circuit for a two-qubit channel.

A general unitary takes three entanglers, an isometry from one qubit two, and a state one. A test for zero is a fresh
input with time reversed, so it has the transposed circuit.
"""

from functools import lru_cache
from math import atan2, pi, prod, sin

import numpy as np

from qdcc.compiler.synthesis.cartan import Cartan, cartan
from qdcc.compiler.synthesis.channel import Channel, Fate, Piece
from qdcc.compiler.synthesis.two_qubit import CZ, TOLERANCE, Part, assembled, parts_of, turn, zz
from qdcc.ir.embedding.matrices import I2, SWAP, H, Matrix, Y, Z, kron, unitary
from qdcc.ir.gates import CACHED_BODIES, Entangler, Gate

_YY, _ZZ = kron(Y, Y), np.diag(kron(Z, Z))
_S = np.diag([1, 1j])


@lru_cache(CACHED_BODIES)
def closed_form(channel: Channel, entangler: Entangler, crossed: bool = False) -> Piece:
    """With `crossed`, the two qubits come out in each other's places."""
    matrix, fates = unitary(channel.body), channel.boundary.fates
    if crossed:
        matrix, fates = SWAP @ matrix, fates[::-1]
    fresh, tested = channel.boundary.fresh, tuple(fate is Fate.TESTED for fate in fates)
    if sum(tested) > sum(fresh):
        parts = _transposed(_parts(matrix.T, tested, entangler))
    else:
        parts = _parts(matrix, fresh, entangler)
    return Piece(assembled(parts), (1, 0) if crossed else (0, 1))


@lru_cache(CACHED_BODIES)
def cheapest_closed_form(channel: Channel, entangler: Entangler) -> Piece:
    """The cheaper of the straight and the crossed form, for devices on which a qubit may come out anywhere."""
    straight = closed_form(channel, entangler)
    if straight.entanglers < 2:
        return straight
    # Crossing rarely saves a gate, so look for the signs that it might before working it out.
    matrix, (fresh, fates) = unitary(channel.body), channel.boundary
    if any(fresh) and Fate.TESTED not in fates:
        crossed_isometry = (SWAP @ matrix)[:, ::2] if fresh[1] else matrix[:, :2]
        may_save = bool(_controlled_state(crossed_isometry, entangler))
    else:
        may_save = Fate.TESTED in fates or abs(cartan(matrix).coordinates[0]) > pi / 4 - TOLERANCE
    crossed = closed_form(channel, entangler, True) if may_save else straight
    return crossed if crossed.entanglers < straight.entanglers else straight


def _transposed(parts: list[Part]) -> list[Part]:
    """The parts of the transposed matrix. The entanglers are diagonal, so they stay as they are."""
    return [part if isinstance(part, Gate) else (part[0].T, part[1].T) for part in reversed(parts)]


def _mirrored(parts: list[Part]) -> list[Part]:
    """The parts with the two qubits exchanged. The entanglers are symmetric, so they stay as they are."""
    return [part if isinstance(part, Gate) else (part[1], part[0]) for part in parts]


def _parts(matrix: Matrix, fresh: tuple[bool, ...], entangler: Entangler) -> list[Part]:
    if all(fresh):
        return _state(matrix[:, 0].reshape(2, 2), entangler)
    if fresh[0]:
        return _mirrored(_isometry(SWAP @ matrix @ SWAP, entangler))
    return _isometry(matrix, entangler) if fresh[1] else parts_of(cartan(matrix), entangler)


def _state(amplitudes: Matrix, entangler: Entangler) -> list[Part]:
    """Make cos|00⟩ + sin|11⟩, and turn it to the Schmidt bases."""
    left, (large, small), right = np.linalg.svd(amplitudes)
    angle = 2 * atan2(small, large)
    if angle < TOLERANCE:
        return [(left, right.T)]
    if entangler == "rzz":
        return [(H, H), *zz(angle), (left @ _S @ H, right.T @ H)]
    return [(turn("y", angle), H), CZ, (left, right.T @ H)]


def _isometry(matrix: Matrix, entangler: Entangler) -> list[Part]:
    """The parts of a unitary whose second qubit is fresh."""
    return _controlled_state(matrix[:, ::2], entangler) or _two_entanglers(matrix, entangler)


def _controlled_state(isometry: Matrix, entangler: Entangler) -> list[Part]:
    """One entangler or none, if in some bases the first qubit only chooses the state of the second."""
    kraus = isometry.reshape(2, 2, 2).transpose(1, 0, 2)
    # Then both Kraus operators are diagonal in those bases, and a generic mixture of them reveals the bases.
    left, _, right = np.linalg.svd(kraus[0] * (0.83 + 0.21j) + kraus[1] * (0.37 - 0.59j))
    diagonal = left.conj().T @ kraus @ right.conj().T
    if max(abs(diagonal[:, 0, 1]).max(), abs(diagonal[:, 1, 0]).max()) > TOLERANCE / 4:
        return []
    first, second = diagonal[:, 0, 0], diagonal[:, 1, 1]
    phase = np.exp(1j * np.angle(np.vdot(first, second)))
    # The two states are cos·middle ± sin·across.
    middle, across = (first + second / phase) / 2, (first - second / phase) / 2
    half = atan2(np.linalg.norm(across), np.linalg.norm(middle))
    middle /= np.linalg.norm(middle)
    normal = np.array([-middle[1], middle[0]]).conj()
    basis = np.column_stack([middle, normal * np.exp(1j * np.angle(np.vdot(normal, across)))])
    after = left @ np.diag([1, phase])
    if half < TOLERANCE:
        return [(after @ right, basis)]
    if entangler == "rzz":
        return [(right, H), *zz(2 * half), (after, basis @ _S @ H)]
    return [(right, turn("y", 2 * half)), CZ, (after, basis)]


def _two_entanglers(matrix: Matrix, entangler: Entangler) -> list[Part]:
    """On a fresh qubit ZZ acts as Z, and some ZZ turn cancels the third coordinate (Shende, Markov and Bullock)."""
    special = matrix / np.linalg.det(matrix) ** 0.25
    gamma = np.diag(_YY @ special.T @ _YY @ special)
    angle = atan2(gamma.sum().imag, (gamma @ _ZZ).real)

    def turned(by: float) -> Cartan:
        return cartan(matrix * np.exp(-0.5j * by * _ZZ))

    def volume(found: Cartan) -> float:
        return abs(prod(sin(2 * coordinate) for coordinate in found.coordinates))

    # That formula loses digits when the second coordinate is small too. The volume keeps them, and is a sine wave in
    # the angle, so two values of it show how far its zero is.
    found = turned(angle)
    for _ in range(6):
        if abs(found.coordinates[2]) < TOLERANCE / 4:
            break
        distance = atan2(volume(found), volume(turned(angle + pi / 2)))
        angle = min(angle - distance, angle + distance, key=lambda by: volume(turned(by)))
        found = turned(angle)
    return [(turn("z", -angle), I2), *parts_of(found, entangler)]
