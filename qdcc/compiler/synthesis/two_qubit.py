"""Any two-qubit unitary from the fewest entanglers."""

from math import pi

from qdcc.compiler.synthesis.cartan import Cartan, cartan
from qdcc.compiler.synthesis.one_qubit import u_gate
from qdcc.ir.embedding.matrices import I2, H, Matrix, matrix_of
from qdcc.ir.gates import Entangler, Gate

TOLERANCE = 1e-11
"""An interaction weaker than this is dropped."""

_Y_TO_Z = matrix_of(Gate("rx", (0,), (pi / 2,)))
_S = matrix_of(Gate("s", (0,)))
CZ = Gate("cz", (0, 1))


Part = Gate | tuple[Matrix, Matrix]
"""An entangler, or a one-qubit matrix for each qubit."""


def two_qubit_gates(matrix: Matrix, entangler: Entangler) -> tuple[Gate, ...]:
    """Gates on qubits 0 and 1 that equal the matrix up to phase."""
    return assembled(parts_of(cartan(matrix), entangler))


def parts_of(found: Cartan, entangler: Entangler) -> list[Part]:
    interaction = _by_rzz(*found.coordinates) if entangler == "rzz" else _by_cz(*found.coordinates)
    return [found.before, *interaction, found.after]


def assembled(parts: list[Part]) -> tuple[Gate, ...]:
    """The parts as gates, with neighbouring one-qubit matrices multiplied."""
    gates: list[Gate] = []
    first = second = I2
    for part in parts:
        if isinstance(part, Gate):
            gates += [u_gate(first, 0), u_gate(second, 1), part]
            first = second = I2
        else:
            first, second = part[0] @ first, part[1] @ second
    return (*gates, u_gate(first, 0), u_gate(second, 1))


def zz(angle: float) -> list[Part]:
    """An `rzz` gate, or nothing if its angle is negligible."""
    return [Gate("rzz", (0, 1), (angle,))] if abs(angle) > TOLERANCE else []


def turn(axis: str, angle: float) -> Matrix:
    return matrix_of(Gate(f"r{axis}", (0,), (angle,)))


def _by_rzz(a: float, b: float, c: float) -> list[Part]:
    back = _Y_TO_Z.conj().T
    return [(H, H), *zz(-2 * a), (H, H), (_Y_TO_Z, _Y_TO_Z), *zz(-2 * b), (back, back), *zz(-2 * c)]


def _by_cz(a: float, b: float, c: float) -> list[Part]:
    """A CNOT turns XX into X on its control, and ZZ into Z on its target."""
    cnot: list[Part] = [(I2, H), CZ, (I2, H)]
    back = _Y_TO_Z.conj().T
    if abs(a) < TOLERANCE:
        return []
    if abs(b) < TOLERANCE and abs(a) > pi / 4 - TOLERANCE:
        return [(H, H), CZ, (H @ turn("z", -2 * a), H @ turn("z", -2 * a))]
    if abs(c) < TOLERANCE:
        return [(_Y_TO_Z, _Y_TO_Z), *cnot, (turn("x", -2 * a), turn("z", -2 * b)), *cnot, (back, back)]
    # YY becomes -XZ, which takes a CZ on each side. The first CNOT and CZ make one controlled iY.
    controlled_iy: list[Part] = [(I2, _Y_TO_Z), CZ, (_S, back)]
    return [*controlled_iy, (turn("x", 2 * b), I2), CZ, (turn("x", -2 * a), turn("z", -2 * c)), *cnot]
