"""Textbook gate matrices, first qubit most significant, and the standard ansatzes as gate lists.

An ansatz takes a qubit count, a layer count and `angle`, which gives the word's next angle at each call.
It yields `(name, angles, qubits)`.
"""

import numpy as np

X = np.array([[0, 1], [1, 0]], dtype=complex)
Y = np.array([[0, -1j], [1j, 0]])
Z = np.diag([1, -1]).astype(complex)
SWAP = np.eye(4, dtype=complex)[[0, 2, 1, 3]]


def controlled(target):
    size = len(target)
    result = np.eye(2 * size, dtype=complex)
    result[size:, size:] = target
    return result


def rotation(pauli, angle):
    return np.cos(angle / 2) * np.eye(len(pauli)) - 1j * np.sin(angle / 2) * pauli


def u(theta, phi, lam):
    cos, sin = np.cos(theta / 2), np.sin(theta / 2)
    return np.array([[cos, -np.exp(1j * lam) * sin], [np.exp(1j * phi) * sin, np.exp(1j * (phi + lam)) * cos]])


FIXED = {
    "h": (X + Z) / np.sqrt(2),
    "x": X,
    "y": Y,
    "z": Z,
    "s": np.diag([1, 1j]),
    "sdg": np.diag([1, -1j]),
    "t": np.diag([1, np.exp(1j * np.pi / 4)]),
    "tdg": np.diag([1, np.exp(-1j * np.pi / 4)]),
    "sx": np.array([[1 + 1j, 1 - 1j], [1 - 1j, 1 + 1j]]) / 2,
    "cx": controlled(X),
    "cy": controlled(Y),
    "cz": controlled(Z),
    "swap": SWAP,
    "ccx": controlled(controlled(X)),
    "cswap": controlled(SWAP),
}

ROTATIONS = {
    "rx": lambda angle: rotation(X, angle),
    "ry": lambda angle: rotation(Y, angle),
    "rz": lambda angle: rotation(Z, angle),
    "crx": lambda angle: controlled(rotation(X, angle)),
    "cry": lambda angle: controlled(rotation(Y, angle)),
    "crz": lambda angle: controlled(rotation(Z, angle)),
    "rxx": lambda angle: rotation(np.kron(X, X), angle),
    "ryy": lambda angle: rotation(np.kron(Y, Y), angle),
    "rzz": lambda angle: rotation(np.kron(Z, Z), angle),
}


def matrix(name, *angles):
    if name == "u":
        return u(*angles)
    return ROTATIONS[name](*angles) if angles else FIXED[name]


def apply(unitary, tensor, axes):
    """Multiply those axes of a tensor, one for each qubit, by a matrix."""
    first = range(len(axes))
    moved = np.moveaxis(tensor, axes, first)
    product = unitary @ moved.reshape(len(unitary), -1)
    return np.moveaxis(product.reshape(moved.shape), first, axes)


def _gate(name, angle, *qubits):
    return name, (angle(),) if name in ROTATIONS else (), qubits


def _row(name, n, angle):
    return [_gate(name, angle, i) for i in range(n)]


def _ladder(name, n, angle):
    return [_gate(name, angle, i, i + 1) for i in range(n - 1)]


def iqp(n, layers, angle):
    for _ in range(layers):
        yield from _row("h", n, angle)
        yield from _ladder("crz", n, angle)
    yield from _row("h", n, angle)


def sim4(n, layers, angle):
    for _ in range(layers):
        yield from _row("rx", n, angle)
        yield from _row("rz", n, angle)
        yield from _ladder("crx", n, angle)


def sim9(n, layers, angle, link="cz"):
    for _ in range(layers):
        yield from _row("h", n, angle)
        yield from _ladder(link, n, angle)
        yield from _row("rx", n, angle)


def sim9cx(n, layers, angle):
    return sim9(n, layers, angle, link="cx")


def sim14(n, layers, angle, link="crx"):
    for _ in range(layers):
        yield from _row("ry", n, angle)
        for i in range(n):
            yield _gate(link, angle, i, (i - 1) % n)
        yield from _row("ry", n, angle)
        for i in [0, *range(n - 1, 0, -1)]:
            yield _gate(link, angle, i, (i + 1) % n)


def sim15(n, layers, angle):
    return sim14(n, layers, angle, link="cx")


def strongly_entangling(n, layers, angle):
    for layer in range(layers):
        for i in range(n):
            for name in ("rz", "ry", "rz"):
                yield _gate(name, angle, i)
        reach = layer % (n - 1) + 1
        for i in range(n):
            yield _gate("cx", angle, i, (i + reach) % n)


ANSATZES = {f.__name__: f for f in (iqp, sim4, sim9, sim9cx, sim14, sim15, strongly_entangling)}


def ansatz(name, n, layers, angle):
    """The gate list of a standard ansatz on any number of qubits."""
    if n == 1:
        euler = ("rz", "ry", "rz") if name == "strongly_entangling" else ("rx", "rz", "rx")
        return [_gate(rotation, angle, 0) for rotation in euler]
    return list(ANSATZES[name](n, layers, angle))
