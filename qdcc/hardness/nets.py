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

from qdcc.hardness.quaternions import ONE, Quaternions, inverse, quaternion_of, size, times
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

Indices = NDArray[np.intp]


class Approximation(NamedTuple):
    letters: tuple[int, ...]
    """The generators to apply, in order."""
    error: float
    """In operator norm, modulo phase."""


class _Net:
    """Products, shortest first, so that the identity is element 0.

    Element i is `earlier`'s `firsts[i]` and then its `seconds[i]`. Without `earlier` it is generator i − 1.
    """

    def __init__(
        self, turns: Quaternions, lengths: Indices, earlier: "_Net | None", firsts: Indices, seconds: Indices
    ) -> None:
        self.turns, self.lengths = turns, lengths
        self._earlier, self._firsts, self._seconds = earlier, firsts, seconds

    def products(self, firsts: Indices, seconds: Indices) -> "_Net":
        lengths = self.lengths[firsts] + self.lengths[seconds]
        order = np.argsort(lengths, kind="stable")
        firsts, seconds = firsts[order], seconds[order]
        return _Net(times(self.turns[seconds], self.turns[firsts]), lengths[order], self, firsts, seconds)

    def thinned(self, cell: float) -> "_Net":
        """The shortest element in each cell of a grid."""
        cells = np.round(self.turns / cell).astype(np.int64) @ np.array(
            [1, 0x9E3779B1, 0x2545F4914F6C, 0x5851F42D4C957]
        )
        kept = np.sort(np.unique(cells, return_index=True)[1])
        return _Net(self.turns[kept], self.lengths[kept], self._earlier, self._firsts[kept], self._seconds[kept])

    def letters(self, index: int) -> tuple[int, ...]:
        if self._earlier is None or index == 0:
            return (index - 1,) if index else ()
        return self._earlier.letters(int(self._firsts[index])) + self._earlier.letters(int(self._seconds[index]))

    @cached_property
    def tree(self) -> Any:
        return KDTree(self.turns, balanced_tree=False)

    @cached_property
    def radius(self) -> float:
        return float(size(self.turns).max())

    def finer(self) -> "_Net":
        """Pair each element with those nearest its inverse, and keep the products nearest the identity."""
        count = len(self.turns)
        gaps, partners = self.tree.query(inverse(self.turns), k=4)
        firsts, seconds = np.divmod(np.argsort(gaps, axis=None, kind="stable")[: _POINTS + _POINTS // 2], 4)
        pairs = self.products(np.append(0, firsts), np.append(0, partners[firsts, seconds] % count))
        return pairs.thinned(pairs.radius / 1000)

    def nearest(self, target: Quaternions, goal: float) -> tuple[int, int]:
        """Two elements whose product is within `goal` of the target if any is, or else the best. Short ones first."""
        best, start = (np.inf, 0, 0), 0
        for end in _BATCHES:
            if start >= len(self.turns) or best[0] <= goal:
                break
            wanted = times(target, inverse(self.turns[start:end]))
            gaps, found = self.tree.query(wanted, distance_upper_bound=best[0])
            lengths = self.lengths[start:end] + self.lengths.take(found, mode="clip")
            pick = int(np.lexsort((lengths, np.maximum(gaps, goal)))[0])
            best, start = min(best, (gaps[pick], start + pick, int(found[pick]))), end
        return best[1], best[2]


class Approximator:
    """Products of one-qubit gates that are dense. The nets are made as they are needed, and are the same each time."""

    def __init__(self, generators: Sequence[Matrix]) -> None:
        turns = np.array([ONE, *map(quaternion_of, generators)])
        places = np.arange(len(turns))
        self._generators = _Net(turns, np.minimum(places, 1), None, places, places)
        self._nets: list[_Net] = []
        self._known: dict[tuple[bytes, float], Approximation] = {}

    def approximate(self, gate: Matrix, error: float) -> Approximation:
        """A product within `error` of the gate."""
        target = quaternion_of(gate)
        key = (np.round(target, 14) + 0.0).tobytes(), error
        if key not in self._known:
            self._known[key] = self._approximate(target, error)
        return self._known[key]

    def _approximate(self, rest: Quaternions, error: float) -> Approximation:
        letters: tuple[int, ...] = ()
        for level in range(_MOST_NETS):
            if size(rest) <= error:
                return Approximation(letters, float(size(rest)))
            net = self._net(level)
            is_last = error > net.radius / 500
            for index in net.nearest(rest, error if is_last else self._net(level + 1).radius / 2):
                letters += net.letters(index)
                rest = times(rest, inverse(net.turns[index]))
        raise TOO_COARSE.error(error=error)

    def _net(self, level: int) -> _Net:
        while len(self._nets) <= level:
            self._nets.append(self._nets[-1].finer() if self._nets else self._covering())
        return self._nets[level]

    def _covering(self) -> _Net:
        """Square the set until it covers the group. That takes few rounds even if the generators mix slowly."""
        draw, net, cell = np.random.default_rng(0), self._generators, _FINEST_CELL
        probes = times(ONE, draw.normal(size=(1000, 4)))
        for _ in range(_MOST_SQUARINGS):
            count = len(net.turns)
            pairs = np.arange(count**2) if count**2 <= 3 * _POINTS else draw.integers(count**2, size=3 * _POINTS)
            products = net.products(*np.divmod(np.append(np.arange(count), pairs), count))
            while len((net := products.thinned(cell)).turns) > 2 * _POINTS and cell < _COARSEST_CELL:
                cell = min(1.5 * cell, _COARSEST_CELL)
            if net.tree.query(probes, distance_upper_bound=_COVERED)[0].max() <= _COVERED:
                return net
        raise TOO_COARSE.error(error=_COVERED)
