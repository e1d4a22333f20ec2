"""Approximating any one-qubit gate by a product of dense generators, without their inverses.

The first net covers the group. Each further net covers a small ball round the identity, with the products of two
elements of the net before that nearly cancel. A gate takes one element from each net in turn, and two from the last,
which meet in the middle. Each net is some 30 times finer than the last, for twice the length.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from qdcc.compiler.synthesis import one_qubit
from qdcc.compiler.synthesis.one_qubit import IDENTITY, Rotations, as_quaternions, from_matrix, inverses, normalised
from qdcc.ir.embedding.matrices import Matrix
from qdcc.support.diagnostics import Message

TOO_COARSE = Message(
    "these adjectives do not reach a gate to within {error:.1e}",
    help="allow a larger `--error`, or use adjectives with a larger margin in `qdcc hardness`",
)

_POINTS = 1 << 15  # of a net
_FINEST_CELL, _COARSEST_CELL = 1e-4, 0.06
_COVERED = 0.07  # the distance within which the first net has an element for every probe
_MOST_SQUARINGS, _MOST_NETS = 24, 10
_BATCHES = (16, 256, 2048, _POINTS)  # how many partners have been tried after each query
_NEIGHBOURS = 4  # that each element is paired with, for a finer net
_PROBES = 1000
_CELL_HASH = np.array([1, 0x9E3779B1, 0x2545F4914F6C, 0x5851F42D4C957])  # makes one number of a cell's four coordinates

Indices = NDArray[np.intp]


class Approximation(NamedTuple):
    letters: tuple[int, ...]
    """The generators to apply, in order."""
    error: float
    """The distance of their product from the gate, in operator norm and modulo phase."""


def _then(first: Rotations, second: Rotations) -> Rotations:
    """The products, kept at length 1 and with the sign that the nets use."""
    return normalised(one_qubit.products(first, second))


def _from_identity(rotations: Rotations) -> NDArray[np.float64]:
    """The distance of each rotation from the identity."""
    return np.asarray(np.linalg.norm(rotations - IDENTITY, axis=-1))


class _Net:
    """Products of the generators, shortest first, so that the identity is element 0.

    Element i is `earlier`'s `firsts[i]` and then its `seconds[i]`. Without `earlier` it is generator i − 1.
    """

    def __init__(
        self, rotations: Rotations, lengths: Indices, earlier: "_Net | None", firsts: Indices, seconds: Indices
    ) -> None:
        self.rotations, self.lengths = rotations, lengths
        self._earlier, self._firsts, self._seconds = earlier, firsts, seconds

    def __len__(self) -> int:
        return len(self.rotations)

    def products(self, firsts: Indices, seconds: Indices) -> "_Net":
        lengths = self.lengths[firsts] + self.lengths[seconds]
        order = np.argsort(lengths, kind="stable")
        firsts, seconds = firsts[order], seconds[order]
        rotations = _then(self.rotations.take(firsts, axis=0), self.rotations.take(seconds, axis=0))
        return _Net(rotations, lengths[order], self, firsts, seconds)

    def thinned(self, cell: float) -> "_Net":
        """The net that keeps only the shortest element in each cell of a grid."""
        cells = np.round(as_quaternions(self.rotations) / cell).astype(np.int64) @ _CELL_HASH
        _, first_in_cell = np.unique(cells, return_index=True)
        kept = np.sort(first_in_cell)
        rotations = self.rotations.take(kept, axis=0)
        return _Net(rotations, self.lengths[kept], self._earlier, self._firsts[kept], self._seconds[kept])

    def letters(self, index: int) -> tuple[int, ...]:
        if index == 0:
            return ()
        if self._earlier is None:
            return (index - 1,)
        return self._earlier.letters(int(self._firsts[index])) + self._earlier.letters(int(self._seconds[index]))

    def near(self, rotations: Rotations, count: int = 1, within: float = np.inf) -> tuple[NDArray[np.float64], Indices]:
        """The distances and indices of the elements nearest each rotation. Beyond `within`, a distance is infinite."""
        distances, indices = self._tree.query(as_quaternions(rotations), k=count, distance_upper_bound=within)
        return distances, indices

    @cached_property
    def _tree(self) -> Any:
        return KDTree(as_quaternions(self.rotations), balanced_tree=False)

    @cached_property
    def radius(self) -> float:
        return float(_from_identity(self.rotations).max())

    def finer(self) -> "_Net":
        """Pair each element with those nearest its inverse, and keep the products nearest the identity."""
        gaps, partners = self.near(inverses(self.rotations), _NEIGHBOURS)
        closest = np.argsort(gaps, axis=None, kind="stable")[: _POINTS + _POINTS // 2]
        firsts, ranks = np.divmod(closest, _NEIGHBOURS)
        seconds = partners[firsts, ranks] % len(self)  # a neighbour that is missing becomes the identity
        pairs = self.products(np.append(0, firsts), np.append(0, seconds))
        return pairs.thinned(pairs.radius / 1000)

    def nearest_pair(self, target: Rotations, goal: float) -> tuple[int, int]:
        """Two elements whose product is within `goal` of the target if any is, or else the best. Short ones first."""
        gap, first, second = np.inf, 0, 0
        start = 0
        for end in _BATCHES:
            if start >= len(self) or gap <= goal:
                break
            gaps, found = self.near(_then(inverses(self.rotations[start:end]), target), within=gap)
            lengths = self.lengths[start:end] + self.lengths.take(found, mode="clip")
            # All pairs that reach the goal tie, and the shortest of them wins.
            pick = int(np.lexsort((lengths, np.maximum(gaps, goal)))[0])
            if gaps[pick] < gap:
                gap, first, second = gaps[pick], start + pick, int(found[pick])
            start = end
        return first, second


class Approximator:
    """Products of one-qubit gates that are dense. The nets are made as they are needed, and are the same each time."""

    def __init__(self, generators: Sequence[Matrix]) -> None:
        rotations = normalised(np.array([IDENTITY, *map(from_matrix, generators)]))
        places = np.arange(len(rotations))
        self._generators = _Net(rotations, np.minimum(places, 1), None, places, places)
        self._nets: list[_Net] = []
        self._known: dict[tuple[bytes, float], Approximation] = {}

    def approximate(self, gate: Matrix, error: float) -> Approximation:
        """A product within `error` of the gate."""
        target = normalised(np.array(from_matrix(gate)))
        rounded = np.round(as_quaternions(target), 14) + 0.0  # adding zero turns -0.0 into 0.0
        key = rounded.tobytes(), error
        if key not in self._known:
            self._known[key] = self._approximate(target, error)
        return self._known[key]

    def _approximate(self, rest: Rotations, error: float) -> Approximation:
        letters: tuple[int, ...] = ()
        for level in range(_MOST_NETS):
            gap = float(_from_identity(rest))
            if gap <= error:
                return Approximation(letters, gap)
            net = self._net(level)
            is_last = error > net.radius / 500
            goal = error if is_last else self._net(level + 1).radius / 2
            for index in net.nearest_pair(rest, goal):
                letters += net.letters(index)
                rest = _then(inverses(net.rotations[index]), rest)
        raise TOO_COARSE.error(error=error)

    def _net(self, level: int) -> _Net:
        while len(self._nets) <= level:
            self._nets.append(self._nets[-1].finer() if self._nets else self._covering())
        return self._nets[level]

    def _covering(self) -> _Net:
        """Square the set until it covers the group. That takes few rounds even if the generators mix slowly."""
        generator = np.random.default_rng(0)
        probes = normalised(generator.normal(size=(_PROBES, 4)).view(complex))
        net, cell = self._generators, _FINEST_CELL
        for _ in range(_MOST_SQUARINGS):
            # Pair number p is the elements divmod(p, count), so the first `count` pairs are the net itself.
            count = len(net)
            pairs = np.arange(count**2) if count**2 <= 3 * _POINTS else generator.integers(count**2, size=3 * _POINTS)
            products = net.products(*np.divmod(np.append(np.arange(count), pairs), count))
            net = products.thinned(cell)
            while len(net) > 2 * _POINTS and cell < _COARSEST_CELL:
                cell = min(1.5 * cell, _COARSEST_CELL)
                net = products.thinned(cell)
            gaps, _ = net.near(probes, within=_COVERED)
            if gaps.max() <= _COVERED:
                return net
        raise TOO_COARSE.error(error=_COVERED)
