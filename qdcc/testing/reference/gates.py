"""Textbook gate matrices, first qubit most significant, and the standard ansatzes as gate lists."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Instruction = tuple[str, tuple[float, ...], tuple[int, ...]]
"""A gate's name, its angles and its qubits."""
NextAngle = Callable[[], float]
"""Gives a word's next angle at each call."""

X = np.array([[0, 1], [1, 0]], dtype=complex)
Y = np.array([[0, -1j], [1j, 0]])
Z = np.diag([1, -1]).astype(complex)
SWAP = np.eye(4, dtype=complex)[[0, 2, 1, 3]]


def controlled(target: Array) -> Array:
    size = len(target)
    result = np.eye(2 * size, dtype=complex)
    result[size:, size:] = target
    return result


def rotation(pauli: Array, angle: float) -> Array:
    return np.asarray(np.cos(angle / 2) * np.eye(len(pauli)) - 1j * np.sin(angle / 2) * pauli)


def u(theta: float, phi: float, lam: float) -> Array:
    cos, sin = np.cos(theta / 2), np.sin(theta / 2)
    return np.array([[cos, -np.exp(1j * lam) * sin], [np.exp(1j * phi) * sin, np.exp(1j * (phi + lam)) * cos]])


def phase(angle: float) -> Array:
    return np.diag([1, np.exp(1j * angle)])


def phased_x(theta: float, phi: float) -> Array:
    """A turn by `theta` about the axis in the equator whose longitude is `phi`."""
    return rotation(np.cos(phi) * X + np.sin(phi) * Y, theta)


# The gates of the language.
FIXED: dict[str, Array] = {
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

ROTATIONS: dict[str, Callable[[float], Array]] = {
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

# The further gates that passes make, and that devices end in.
DEVICE_GATES: dict[str, Callable[..., Array]] = {
    "u": u,
    "u3": u,
    "u2": lambda phi, lam: u(np.pi / 2, phi, lam),
    "u1": phase,
    "p": phase,
    "r": phased_x,
    "phased_x": phased_x,
    "id": lambda: np.eye(2),
    "sxdg": lambda: FIXED["sx"].conj().T,
    "iswap": lambda: np.diag([1, 1j, 1j, 1]) @ SWAP,
    "ecr": lambda: (np.kron(X, np.eye(2)) - np.kron(Y, X)) / np.sqrt(2),
    "cp": lambda angle: controlled(phase(angle)),
    "rzx": lambda angle: rotation(np.kron(Z, X), angle),
}


def matrix(name: str, *angles: float) -> Array:
    """Raises `KeyError` for an unknown gate, and `TypeError` for a wrong number of angles."""
    if name in DEVICE_GATES:
        return DEVICE_GATES[name](*angles)
    if name in ROTATIONS:
        return ROTATIONS[name](*angles)
    if name in FIXED and angles:
        raise TypeError(f"{name} takes no angle")
    return FIXED[name]


def apply(unitary: Array, tensor: Array, axes: Sequence[int]) -> Array:
    """Multiply those axes of a tensor, one for each qubit, by a matrix."""
    order = [*axes, *(axis for axis in range(tensor.ndim) if axis not in axes)]
    moved = tensor.transpose(order)
    product = unitary @ moved.reshape(len(unitary), -1)
    return product.reshape(moved.shape).transpose([order.index(axis) for axis in range(tensor.ndim)])


def _gate(name: str, angle: NextAngle, *qubits: int) -> Instruction:
    angles = (angle(),) if name in ROTATIONS else ()
    return name, angles, qubits


def _row(name: str, n: int, angle: NextAngle) -> list[Instruction]:
    return [_gate(name, angle, i) for i in range(n)]


def _ladder(name: str, n: int, angle: NextAngle) -> list[Instruction]:
    return [_gate(name, angle, i, i + 1) for i in range(n - 1)]


def iqp(n: int, layers: int, angle: NextAngle) -> Iterator[Instruction]:
    for _ in range(layers):
        yield from _row("h", n, angle)
        yield from _ladder("crz", n, angle)
    yield from _row("h", n, angle)


def sim4(n: int, layers: int, angle: NextAngle) -> Iterator[Instruction]:
    for _ in range(layers):
        yield from _row("rx", n, angle)
        yield from _row("rz", n, angle)
        yield from _ladder("crx", n, angle)


def sim9(n: int, layers: int, angle: NextAngle, link: str = "cz") -> Iterator[Instruction]:
    for _ in range(layers):
        yield from _row("h", n, angle)
        yield from _ladder(link, n, angle)
        yield from _row("rx", n, angle)


def sim9cx(n: int, layers: int, angle: NextAngle) -> Iterator[Instruction]:
    return sim9(n, layers, angle, link="cx")


def sim14(n: int, layers: int, angle: NextAngle, link: str = "crx") -> Iterator[Instruction]:
    for _ in range(layers):
        yield from _row("ry", n, angle)
        for i in range(n):
            yield _gate(link, angle, i, (i - 1) % n)
        yield from _row("ry", n, angle)
        for i in [0, *range(n - 1, 0, -1)]:
            yield _gate(link, angle, i, (i + 1) % n)


def sim15(n: int, layers: int, angle: NextAngle) -> Iterator[Instruction]:
    return sim14(n, layers, angle, link="cx")


def strongly_entangling(n: int, layers: int, angle: NextAngle) -> Iterator[Instruction]:
    for layer in range(layers):
        for i in range(n):
            for name in ("rz", "ry", "rz"):
                yield _gate(name, angle, i)
        reach = layer % (n - 1) + 1
        for i in range(n):
            yield _gate("cx", angle, i, (i + reach) % n)


ANSATZES: dict[str, Callable[[int, int, NextAngle], Iterator[Instruction]]] = {
    "iqp": iqp,
    "sim4": sim4,
    "sim9": sim9,
    "sim9cx": sim9cx,
    "sim14": sim14,
    "sim15": sim15,
    "strongly_entangling": strongly_entangling,
}


def ansatz(name: str, n: int, layers: int, angle: NextAngle) -> list[Instruction]:
    """The gate list of a standard ansatz on any number of qubits."""
    if n == 1:
        euler = ("rz", "ry", "rz") if name == "strongly_entangling" else ("rx", "rz", "rx")
        return [_gate(turn, angle, 0) for turn in euler]
    return list(ANSATZES[name](n, layers, angle))
