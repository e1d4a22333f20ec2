"""Isometries on any number of qubits, by the quantum Shannon decomposition (Shende, Bullock and Markov).

The gates are those of the circuit language, so they can make a word. They are exact up to a global phase.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from qdcc.compiler.synthesis.channel import Boundary, Channel, Fate
from qdcc.compiler.synthesis.closed_forms import closed_form
from qdcc.compiler.synthesis.one_qubit import NEGLIGIBLE, u_gate
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.embedding.matrices import Matrix
from qdcc.ir.gates import Body, Gate, placed


def isometry_gates(unitary: Matrix, fresh: int = 0) -> list[Gate]:
    """Gates that act as the unitary does, provided that its first `fresh` qubits come in as |0⟩."""
    width = len(unitary).bit_length() - 1
    if width == 1:
        return _without_u([u_gate(unitary, 0)])
    if width == 2:
        gates = two_qubit_gates(unitary, "cz")
        if fresh:
            boundary = Boundary((True, fresh == 2), (Fate.KEPT, Fate.KEPT))
            gates = closed_form(Channel(Body("isometry", 2, gates), boundary), "cz").gates
        return _without_u(gates)
    from scipy.linalg import cossin

    half = len(unitary) // 2
    after, angles, before = cossin(unitary, p=half, q=half, separate=True)
    # A first qubit that is fresh always chooses the first of the two unitaries before.
    opening = _on_the_rest(isometry_gates(before[0], fresh - 1), width) if fresh else _multiplexed_unitary(*before)
    return [*opening, *multiplexed_rotation("ry", 2 * angles), *_multiplexed_unitary(*after)]


def multiplexed_rotation(name: str, angles: NDArray[np.float64]) -> list[Gate]:
    """Turn qubit 0 by `angles[i]` if the qubits after it read i. The rotation is `ry` or `rz`.

    With any controls, the last gate is an entangler, and for `ry` that is a `cz`.
    """
    controls = len(angles).bit_length() - 1
    if not controls:
        return [Gate(name, (0,), (float(angles[0]),))]
    entangler = "cz" if name == "ry" else "cx"  # either reverses the turns that follow it, if its control is 1
    gray_code = [step ^ (step >> 1) for step in range(len(angles))]
    gates = []
    for code, following in zip(gray_code, [*gray_code[1:], 0], strict=True):
        signs = [(-1) ** (code & value).bit_count() for value in range(len(angles))]
        control = controls + 1 - (code ^ following).bit_length()
        gates += [Gate(name, (0,), (float(np.mean(signs * angles)),)), Gate(entangler, (control, 0))]
    return gates


def _multiplexed_unitary(if_zero: Matrix, if_one: Matrix) -> list[Gate]:
    """Qubit 0 chooses between two unitaries on the rest. They are V D W and V D† W, for a diagonal D."""
    from scipy.linalg import schur

    width = len(if_zero).bit_length()
    squares, last = schur(if_zero @ if_one.conj().T, output="complex")
    phases = np.angle(squares.diagonal())
    first = np.exp(0.5j * phases)[:, None] * (last.conj().T @ if_one)
    return [
        *_on_the_rest(isometry_gates(first), width),
        *multiplexed_rotation("rz", -phases),
        *_on_the_rest(isometry_gates(last), width),
    ]


def _on_the_rest(gates: Iterable[Gate], width: int) -> list[Gate]:
    return placed(gates, range(1, width))


def _without_u(gates: Iterable[Gate]) -> list[Gate]:
    """The gates with each `u`, which the language lacks, as rotations about Z and Y."""
    written = []
    for gate in gates:
        if gate.name != "u":
            written.append(gate)
            continue
        theta, phi, lam = map(float, gate.angles)
        turns = (("rz", lam), ("ry", theta), ("rz", phi))
        written += [Gate(name, gate.qubits, (angle,)) for name, angle in turns if abs(angle) > NEGLIGIBLE]
    return written
