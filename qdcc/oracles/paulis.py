"""Words as rotations about Pauli strings, and one template of such rotations that serves a whole vocabulary.

A rotation by 0 is the identity, so a word skips what it does not need, and no gate has to be controlled.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations, pairwise
from math import pi
from typing import NamedTuple

import numpy as np

from qdcc.compiler.synthesis.cartan import cartan
from qdcc.compiler.synthesis.one_qubit import NEGLIGIBLE, euler, from_matrix
from qdcc.ir.embedding.matrices import Matrix, unitary
from qdcc.ir.gates import Body, Gate
from qdcc.oracles.tables import Reals

Pauli = tuple[tuple[int, str], ...]
"""Qubits, each with its axis."""
Turn = tuple[Pauli, float]

_MOST_ALIGNED = 1_000_000  # pairs of rotations; aligning two words takes quadratic time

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
    controls = gate.name.index("r")
    return gate.qubits[:controls], tuple(zip(gate.qubits[controls:], gate.name[controls + 1 :], strict=True))


def euler_axes(q: int) -> list[Pauli]:
    return [((q, axis),) for axis in "zyz"]


def cartan_axes(a: int, b: int) -> list[Pauli]:
    return [((a, axis), (b, axis)) for axis in "xyz"]


def turns_of(gate: Gate) -> list[Turn]:
    """A gate of the language, up to phase."""
    *controls, target = gate.qubits
    if gate.angles:
        (above, pauli), angle = axes_of(gate), float(gate.angles[0])
        return [(pauli, angle / 2), (((above[0], "z"), *pauli), -angle / 2)] if above else [(pauli, angle)]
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


def _decomposed(body: Body) -> list[Turn]:
    """Three rotations for one qubit and fifteen for two, however many gates the word has."""

    def local(matrices: Sequence[Matrix]) -> list[Turn]:
        angles = [euler(from_matrix(matrix)) for matrix in matrices]
        ordered = [(lam, theta, phi) for theta, phi, lam in angles]
        return [turn for q, three in enumerate(ordered) for turn in zip(euler_axes(q), three, strict=True)]

    if body.width == 1:
        return local([unitary(body)])
    before, coordinates, after = cartan(unitary(body))
    return [*local(before), *zip(cartan_axes(0, 1), [-2 * c for c in coordinates], strict=True), *local(after)]


class Template(NamedTuple):
    paulis: tuple[Pauli, ...]
    angles: Reals
    """A row for each word."""

    def cost(self, precision: int) -> int:
        """Roughly, in Toffolis. Multiples of π/2 need only two bits."""
        is_clifford = (np.abs(np.sin(2 * self.angles)) < NEGLIGIBLE).all(axis=0)
        return int(np.where(is_clifford, self.angles.any(axis=0), precision).sum())


def template_of(bodies: Sequence[Body | None], precision: int, fresh: bool = False) -> Template:
    """Each row gives that body up to phase, and None the identity. If `fresh`, it need do so only on zeros."""

    def turns(body: Body | None, most_decomposed: int) -> list[Turn]:
        if body is None:
            return []
        found = _decomposed(body) if body.width <= most_decomposed else [t for g in body.gates for t in turns_of(g)]
        return _on_zeros(found) if fresh else found

    forms = (_aligned([turns(body, most) for body in bodies]) for most in (2, 1, 0))
    return min(forms, key=lambda template: template.cost(precision))


def _on_zeros(turns: Sequence[Turn]) -> list[Turn]:
    moved: set[int] = set()
    kept = []
    for pauli, angle in turns:
        if any(axis != "z" or q in moved for q, axis in pauli):
            moved.update(q for q, _ in pauli)
            kept.append((pauli, angle))
    return kept


def _aligned(words: Sequence[Sequence[Turn]]) -> Template:
    shapes = [tuple(pauli for pauli, _ in word) for word in words]
    common: tuple[Pauli, ...] = ()
    for shape in sorted(dict.fromkeys(shapes), key=len, reverse=True):
        if len(_places(shape, common)) < len(shape):
            common = _supersequence(common, shape)
    angles = np.zeros((len(words), len(common)))
    for row, shape, word in zip(angles, shapes, words, strict=True):
        row[_places(shape, common)] = [angle for _, angle in word]
    return Template(common, angles)


def _places(shape: Sequence[Pauli], common: Sequence[Pauli]) -> list[int]:
    """The earliest places in `common` for as much of the shape as fits, in order."""
    places: list[int] = []
    for place, pauli in enumerate(common):
        if len(places) < len(shape) and shape[len(places)] == pauli:
            places.append(place)
    return places


def _supersequence(first: tuple[Pauli, ...], second: tuple[Pauli, ...]) -> tuple[Pauli, ...]:
    if len(first) * len(second) > _MOST_ALIGNED:
        return first + second
    edits = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    return tuple(p for tag, a, b, c, d in edits for p in first[a:b] + (() if tag == "equal" else second[c:d]))
