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
    if width == 0:
        return []
    if width == 1:
        return _without_u([u_gate(unitary, 0)])
    if width == 2:
        gates = two_qubit_gates(unitary, "cz")
        if fresh:
            boundary = Boundary((True, fresh == 2), (Fate.KEPT, Fate.KEPT))
            gates = closed_form(Channel(Body("isometry", 2, gates), boundary), "cz").gates
        return _without_u(gates)
    return _by_cosine_sine(unitary, fresh)


def _by_cosine_sine(unitary: Matrix, fresh: int) -> list[Gate]:
    """Qubit 0 chooses a unitary on the rest, is turned by an angle that they choose, and then chooses another."""
    from scipy.linalg import cossin, null_space

    width, half = len(unitary).bit_length() - 1, len(unitary) // 2
    inputs = range(max(fresh, 1), width)  # the qubits after the first that hold data
    size = 1 << len(inputs)
    if fresh:
        # Each half of the columns that matter spans only `size` dimensions, so the middle leaves out the fresh qubits.
        top, bottom = np.linalg.qr(unitary[:half, :size], "complete"), np.linalg.qr(unitary[half:, :size], "complete")
        columns = np.vstack([top.R[:size], bottom.R[:size]])
        core = np.hstack([columns, null_space(columns.conj().T)])
        if_zero, if_one = top.Q, bottom.Q
    else:
        core, if_zero, if_one = unitary, np.eye(half, dtype=complex), np.eye(half, dtype=complex)
    after, angles, before = cossin(core, p=size, q=size, separate=True)
    if_zero[:, :size] = if_zero[:, :size] @ after[0]
    if_one[:, :size] = if_one[:, :size] @ after[1]

    opening = placed(isometry_gates(before[0]), inputs) if fresh else _multiplexed_unitary(*before)
    turns = multiplexed_rotation("ry", 2 * angles)
    if inputs:  # the last `cz`, which is between qubit 0 and the first input, becomes part of the unitary after it
        turns.pop()
        if_one[:, size // 2 : size] *= -1
    return [*opening, *placed(turns, (0, *inputs)), *_multiplexed_unitary(if_zero, if_one, max(fresh - 1, 0))]


def multiplexed_rotation(name: str, angles: NDArray[np.float64]) -> list[Gate]:
    """Turn qubit 0 by `angles[i]` if the qubits after it read i. The rotation is `ry` or `rz`.

    With any controls, the last gate is an entangler with qubit 1, and for `ry` that is a `cz`.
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


def _multiplexed_unitary(if_zero: Matrix, if_one: Matrix, fresh: int = 0) -> list[Gate]:
    """Qubit 0 chooses between two unitaries on the rest. They are V D W and V D† W, for a diagonal D.

    The first `fresh` of the rest come in as |0⟩.
    """
    from scipy.linalg import schur

    width = len(if_zero).bit_length()
    squares, last = schur(if_zero @ if_one.conj().T, output="complex")
    phases = np.angle(squares.diagonal())
    first = np.exp(0.5j * phases)[:, None] * (last.conj().T @ if_one)
    return [
        *_on_the_rest(isometry_gates(first, fresh), width),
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
