"""Words and circuits for the tests, and Qiskit's reading of a circuit."""

import numpy as np
from hypothesis import strategies as st
from qiskit import QuantumCircuit, qasm2
from qiskit.quantum_info import Statevector
from scipy.linalg import expm

import qdcc
from qdcc.support.diagnostics import Source

X, Y, Z = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
GOLDEN = (1 + 5**0.5) / 2
SHAPES = {
    "h": (0, 1),
    "t": (0, 1),
    "ry": (1, 1),
    "u": (3, 1),
    "cx": (0, 2),
    "swap": (0, 2),
    "rzz": (1, 2),
    "ccx": (0, 3),
}

seeds = st.integers(0, 2**32 - 1)


def turn(axis, angle):
    return expm(-0.5j * angle * np.tensordot(np.array(axis) / np.linalg.norm(axis), [X, Y, Z], 1))


def gap(one, other):
    """The least distance in operator norm over all phases."""
    phases = np.angle(np.linalg.eigvals(other.conj().T @ one / np.exp(1j * np.angle(np.vdot(other, one)))))
    return 2 * np.sin(np.ptp(phases) / 4)


def program_of(*adjectives, verb="cx(q[0], q[1])", more=""):
    """Words with fixed gates: the adjectives `a0`, `a1` and so on, and the verb `v`."""
    lines = [f"circuit c{n}(q) {{ {gates} }} box a{n}(x) {{ ansatz = c{n} }}" for n, gates in enumerate(adjectives)]
    rest = f"circuit cv(q) {{ {verb} }} box v(x, y) {{ ansatz = cv }} circuit st(q) {{ ry(1, q[0]) }}"
    return qdcc.loads("\n".join([*lines, rest, "noun n { ansatz = st }", more]))


def random_circuit(seed, qubits, gates):
    draw, circuit = np.random.default_rng(seed), QuantumCircuit(qubits)
    for name in draw.choice([name for name, (_, width) in SHAPES.items() if width <= qubits], gates):
        angles, width = SHAPES[name]
        getattr(circuit, name)(*draw.uniform(-4, 4, angles), *draw.permutation(qubits)[:width].tolist())
    return circuit


def as_source(circuit):
    return Source("circuit.qasm", qasm2.dumps(circuit))


def chances_of(circuit, qubit):
    return dict(zip("01", Statevector(circuit).probabilities([qubit]).tolist(), strict=True))


def scores_of(source):
    return dict(qdcc.evaluate(qdcc.loads(source))["outcome"].scores)
