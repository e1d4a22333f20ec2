"""The language's gates as rotations about Pauli strings."""

from itertools import combinations, pairwise
from math import pi

from qdcc.ir.gates import Gate

Pauli = tuple[tuple[int, str], ...]
"""Qubits, each with its axis."""
Turn = tuple[Pauli, float]
"""A rotation about a string, with its angle."""

PHASES = {
    **{name: (name[-1], pi) for name in ("x", "y", "z", "cx", "cy", "cz", "ccx")},
    "s": ("z", pi / 2),
    "sdg": ("z", -pi / 2),
    "t": ("z", pi / 4),
    "tdg": ("z", -pi / 4),
    "sx": ("x", pi / 2),
    "sxdg": ("x", -pi / 2),
}
"""Gates that make a phase where their controls are 1 and their last qubit is -1 along an axis."""


def to_z(pauli: Pauli) -> list[Gate]:
    """Gates that turn the string into Z on its last qubit."""
    bases = {"x": ("h",), "y": ("sdg", "h"), "z": ()}
    ladder = [Gate("cx", pair) for pair in pairwise([q for q, _ in pauli])]
    return [Gate(name, (q,)) for q, axis in pauli for name in bases[axis]] + ladder


def axes_of(gate: Gate) -> tuple[tuple[int, ...], Pauli]:
    """A rotation's controls, and its string."""
    prefix, _, axes = gate.name.partition("r")  # `crz` has one control, and the axis z
    controls, targets = gate.qubits[: len(prefix)], gate.qubits[len(prefix) :]
    return controls, tuple(zip(targets, axes, strict=True))


def euler_axes(q: int) -> list[Pauli]:
    return [((q, axis),) for axis in "zyz"]


def cartan_axes(a: int, b: int) -> list[Pauli]:
    return [((a, axis), (b, axis)) for axis in "xyz"]


def turns_of(gate: Gate) -> list[Turn]:
    """The rotations that make a gate of the language, up to phase."""
    *controls, target = gate.qubits
    if gate.angles:
        above, pauli = axes_of(gate)
        angle = float(gate.angles[0])
        if not above:
            return [(pauli, angle)]
        with_control = ((above[0], "z"), *pauli)
        return [(pauli, angle / 2), (with_control, -angle / 2)]
    if gate.name == "h":
        return [(((target, "z"),), pi), (((target, "y"),), pi / 2)]
    if gate.name == "swap":
        return [(pauli, pi / 2) for pauli in cartan_axes(*gate.qubits)]
    if gate.name == "cswap":
        outer = turns_of(Gate("cx", (target, controls[1])))
        return [*outer, *turns_of(Gate("ccx", gate.qubits)), *outer]
    axis, phase = PHASES[gate.name]
    factors = (*((q, "z") for q in controls), (target, axis))  # the projector is the product of each (1 - P) / 2
    subsets = [subset for size in range(len(factors)) for subset in combinations(factors, size + 1)]
    return [(subset, -phase * (-1) ** len(subset) / (1 << len(controls))) for subset in subsets]
