"""Circuit templates that can make any channel with a given boundary.

A template is a row of Pauli rotations. It is *complete* if at a random point its Jacobian has the rank of the whole
manifold of such channels, so that no count of parameters has to be trusted.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, cycle, islice, permutations, product
from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qdcc.compiler.synthesis.channel import Boundary, Fate
from qdcc.ir.gates import Entangler

Pair = tuple[int, int]

_MOST_FREEDOM = 48  # channels with more parameters than this take long to fit, and seldom save a gate
_MOST_TRIED, _MOST_KEPT = 16, 4  # templates for each count of entanglers


class Hardware(NamedTuple):
    entangler: Entangler
    feed_forward: bool = False
    line: bool = False
    """Whether only neighbours in the order of the qubits interact."""


class PauliRotation(NamedTuple):
    name: str
    qubits: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Template:
    """A row of rotations with free angles. `cz` stands for `rzz` by π/2, which differs only by turns about Z."""

    boundary: Boundary
    rotations: tuple[PauliRotation, ...]

    @cached_property
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.complex128], NDArray[np.int64]]:
        """The flips, phases and free angles that `levenberg` takes.

        The rotations are followed by one for each Pauli on the discarded qubits, which make any unitary there.
        """
        width, discarded = self.boundary.width, self.boundary.mask(Fate.DISCARDED)
        paulis = []  # each is the masks of its X part and its Z part
        for name, qubits in self.rotations:
            mask = sum(1 << (width - 1 - q) for q in qubits)
            paulis.append((mask, 0) if name == "rx" else (0, mask))
        subsets = [mask for mask in range(1 << width) if not mask & ~discarded]
        paulis += product(subsets, subsets)
        fixed = {index for index, rotation in enumerate(self.rotations) if rotation.name == "cz"}
        return (
            np.array([x for x, _ in paulis]),
            np.array([_phases(x, z, width) for x, z in paulis]),
            np.array([index for index in range(len(paulis)) if index not in fixed]),
        )

    @cached_property
    def corner(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The rows and columns of a unitary that matter."""
        return np.array(self.boundary.rows()), np.array(self.boundary.columns())

    def random_angles(self, generator: np.random.Generator) -> NDArray[np.float64]:
        flips, _, free = self.arrays
        angles = np.full(len(flips), pi / 2)
        angles[free] = generator.uniform(-pi, pi, len(free))
        return angles

    @property
    def free_angles(self) -> int:
        return sum(rotation.name != "cz" for rotation in self.rotations)

    def is_complete(self) -> bool:
        from qdcc.compiler.synthesis.levenberg import has_rank, jacobian

        slopes = jacobian(*self.arrays, self.random_angles(np.random.default_rng(0)), *self.corner)
        return bool(has_rank(slopes, _dimension(self.boundary)))


@cache
def _phases(x: int, z: int, width: int) -> tuple[complex, ...]:
    return tuple(1j ** (x & z).bit_count() * (-1 + 0j) ** ((r ^ x) & z).bit_count() for r in range(1 << width))


def _dimension(boundary: Boundary) -> int:
    """The real dimension of the manifold of the corners of unitaries that have this boundary."""
    rows, columns = len(boundary.rows()), len(boundary.columns())
    forced = max(0, rows + columns - (1 << boundary.width))  # so many of a corner's singular values must be 1
    return 2 * rows * columns - forced**2


@cache
def complete_templates(boundary: Boundary, hardware: Hardware, entanglers: int) -> tuple[Template, ...]:
    """A few complete templates with that many paid entanglers, those on fewer qubits first."""
    dimension = _dimension(boundary)
    gauge = 4 ** boundary.fates.count(Fate.DISCARDED)  # the parameters of a unitary on the discarded qubits
    if dimension - gauge > _MOST_FREEDOM:
        return ()
    templates = (
        _template(boundary, hardware, qubits, pairs)
        for qubits in _qubit_sets(boundary)
        for pairs in _sequences(qubits, hardware.line, entanglers)
    )
    large_enough = (template for template in templates if template.free_angles + gauge >= dimension)
    complete = filter(Template.is_complete, islice(large_enough, _MOST_TRIED))
    return tuple(islice(complete, _MOST_KEPT))


def _qubit_sets(boundary: Boundary) -> list[tuple[int, ...]]:
    """A qubit that starts fresh and ends discarded need not be used, if the others hold enough Kraus operators."""
    most = boundary.fates.count(Fate.DISCARDED) - boundary.fates.count(Fate.KEPT) - boundary.fresh.count(False)
    spare = [q for q in range(boundary.width) if boundary.fresh[q] and boundary.fates[q] is Fate.DISCARDED]
    unused = [left for count in range(max(most, 0), -1, -1) for left in combinations(spare, count)]
    return [tuple(q for q in range(boundary.width) if q not in left) for left in unused]


def _sequences(qubits: tuple[int, ...], line: bool, count: int) -> list[tuple[Pair, ...]]:
    """Going round the same pairs again and again wastes the fewest parameters."""
    pairs = [pair for pair in combinations(qubits, 2) if not line or pair[1] == pair[0] + 1]
    if len(pairs) > 3:  # round a ring, in two layers
        rounds = [[(a, b), (c, d), (b, c), (a, d)] for a, b, c, d in permutations(qubits) if a == qubits[0]]
        rounds = [order[turn:] + order[:turn] for turn in (0, 1) for order in rounds]
    else:
        rounds = [list(order) for size in (3, 2, 1) for order in permutations(pairs, size)]
    sequences = (tuple(islice(cycle(order), count)) for order in rounds or [[]])
    return [sequence for sequence in dict.fromkeys(sequences) if len(sequence) == count]


def _template(boundary: Boundary, hardware: Hardware, qubits: tuple[int, ...], pairs: tuple[Pair, ...]) -> Template:
    """A turn about Z passes through the entangler after it, so each qubit needs only two rotations before one."""
    rotations: list[PauliRotation] = []
    at_zero = {q for q in qubits if boundary.fresh[q]}
    measured: list[int] = []

    def turn(q: int) -> None:
        if q not in at_zero:
            rotations.append(PauliRotation("rz", (q,)))
        rotations.append(PauliRotation("rx", (q,)))
        at_zero.discard(q)

    def steer(q: int) -> None:
        """Feed-forward: an entangler with a qubit that is about to be measured costs nothing."""
        for control in measured:
            turn(q)
            rotations.append(PauliRotation("rzz", (control, q)))
        turn(q)

    def measure_finished(rest: tuple[Pair, ...]) -> None:
        if not hardware.feed_forward:
            return
        for q in qubits:
            if boundary.fates[q] is Fate.DISCARDED and q not in measured and not any(q in pair for pair in rest):
                steer(q)
                measured.append(q)

    measure_finished(pairs)
    for index, pair in enumerate(pairs, 1):
        for q in pair:
            steer(q)
        rotations.append(PauliRotation(hardware.entangler, pair))
        measure_finished(pairs[index:])
    for q in qubits:
        if boundary.fates[q] is not Fate.DISCARDED:
            steer(q)
        if boundary.fates[q] is Fate.KEPT:
            rotations.append(PauliRotation("rz", (q,)))
    return Template(boundary, tuple(rotations))
