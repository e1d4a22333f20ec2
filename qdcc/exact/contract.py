"""Running a schedule once, with numpy: there is nothing to compile, and large merges go to BLAS."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from typing import Any, TypeVar

import numpy as np

from qdcc.exact.arrays import Numbers
from qdcc.exact.boxes import TO_PAULI, Box, Form
from qdcc.exact.meter import Meter
from qdcc.exact.network import DISCARDED
from qdcc.exact.rounding import noise, with_noise
from qdcc.exact.scaled import UNDERFLOW, Scaled
from qdcc.exact.schedule import FREE, Pattern, Schedule
from qdcc.ir.embedding.matrices import I2, Matrix, apply, kron, matrix_of
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.gates import CACHED_BODIES, Affine, Gate
from qdcc.support.parallel.workers import ALONE, Workers

Tensor = Any
"""An array, or else a `Scaled`. One contraction has only one kind."""
Held = tuple[int, ...]
"""An index for each sliced leg."""

_PLENTY = 16  # pieces, to keep workers evenly busy
_LONG_PIECE = 2e10  # multiplications, which take some seconds
_MOST_NOISY = 4096  # entries of a merge's result, beyond which noise would slow a probe down

_Result = TypeVar("_Result")


class Contractor:
    """Scores under one set of weights. It makes each box's tensor once."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._tensors: dict[tuple[Box, Form], Numbers] = {}

    def tensor(self, box: Box, form: Form) -> Numbers:
        if (box, form) not in self._tensors:
            angles = self._weights.words.get(box.word.key, ()) if box.word else ()
            matrix = _isometry(box, angles)
            tensor = matrix if form is Form.PURE else _transfer(box, matrix)
            self._tensors[box, form] = tensor.reshape([form] * box.rank(form))
        return self._tensors[box, form]

    def scores(
        self, schedules: Sequence[Schedule], workers: Workers = ALONE, meter: Meter | None = None, probe: int = 0
    ) -> list[Fraction]:
        """The score of each label, in order. The workers share each schedule's slices.

        A `probe` other than 0 picks the noise that `rounding.py` describes.
        """
        found: dict[int, Fraction] = {}
        for schedule in schedules:
            contraction = _Contraction(self, schedule, probe, is_scaled=False)
            scores = contraction.scores(workers, meter)
            if any(abs(float(score)) < UNDERFLOW for score in scores):
                scores = replace(contraction, is_scaled=True).scores(workers, meter)
            found.update(zip(schedule.roots, scores, strict=True))
        return [found[label] for label in sorted(found)]


@dataclass(frozen=True)
class _Contraction:
    """One run through all the slices of a schedule."""

    contractor: Contractor
    schedule: Schedule
    probe: int
    is_scaled: bool
    tick: Callable[[float], None] | None = None
    """Takes the multiplications of each merge when it is done."""

    def scores(self, workers: Workers, meter: Meter | None) -> list[Fraction]:
        """Slices of an open leg add up as chances. Workers take those if they can, since a number is quick to send."""
        form, (open, closed) = self.schedule.form, self.schedule.slices
        outers = product(range(form), repeat=open)
        if meter:
            meter.begin(self.schedule.products)
        if closed and form**open < _PLENTY:
            with self._sharing(_Contraction._roots, form ** (open + closed), workers, meter) as run:
                found = [self._summed(outer, run) for outer in outers]
        else:
            with self._sharing(_Contraction._summed, form**open, workers, meter) as run:
                found = list(run(outers))
        return [sum(rest, first) for first, *rest in zip(*found, strict=True)]

    @contextmanager
    def _sharing(
        self, work: Callable[["_Contraction", Held], _Result], pieces: int, workers: Workers, meter: Meter | None
    ) -> Iterator[Callable[[Iterable[Held]], Iterator[_Result]]]:
        """Another process can only report a finished piece, so long pieces go to threads, which report each merge."""
        products = self.schedule.products / pieces
        if not meter:
            with workers.sharing(partial(work, self)) as run:
                yield run
        elif workers.is_alone:
            yield partial(map, partial(work, replace(self, tick=meter.advance)))
        elif workers.scheduler or products < _LONG_PIECE:
            with workers.sharing(partial(work, self)) as run:
                yield lambda helds: meter.counting(run(helds), products)
        else:
            from threadpoolctl import threadpool_limits

            ticking = partial(work, replace(self, tick=meter.advance))
            with threadpool_limits(1), workers.sharing(ticking, threads=True) as run, meter.stopping_on_error():
                yield run

    def _summed(
        self, outer: Held, run: Callable[[Iterable[Held]], Iterator[list[Tensor]]] | None = None
    ) -> list[Fraction]:
        """Each label's chance at one index of the open legs. Slices of a closed leg add up as amplitudes."""
        form, closed = self.schedule.form, self.schedule.slices[1]
        helds = (outer + inner for inner in product(range(form), repeat=closed))
        slices = run(helds) if run else map(self._roots, helds)
        sums = [deepcopy(root) for root in next(slices)] if closed else next(slices)
        for roots in slices:
            for label in range(len(sums)):
                sums[label] += roots.pop(0)
        return [_score(form, total) for total in sums]

    def _roots(self, held: Held) -> list[Tensor]:
        schedule, tensors = self.schedule, self._leaves(held)
        last_uses = schedule.last_uses
        for number, (a, b, pattern) in enumerate(schedule.merges, len(tensors)):
            left_axes, right_axes, summed, shape = _recipe(pattern, schedule.form)
            left = tensors[a].transpose(left_axes).reshape((-1, summed))
            right = tensors[b].transpose(right_axes).reshape((summed, -1))
            for node in (a, b):
                if last_uses[node] == number:
                    tensors.pop(node, None)
            tensors[number] = (left @ right).reshape(shape)
            del left, right
            # Two uses of a word share one leaf and its noise, which could cancel where their rounding does not.
            if self.probe and tensors[number].size <= _MOST_NOISY:
                tensors[number] = tensors[number] * (1 + noise(shape, self.probe, number))
            if self.tick:
                self.tick(tensors[number].size * summed)
        return [tensors[root] for root in schedule.roots.values()]

    def _leaves(self, held: Held) -> dict[int, Tensor]:
        index: dict[int, int | slice] = {FREE: slice(None), DISCARDED: 0, **dict(enumerate(held))}
        leaves: dict[int, Tensor] = {}
        for number, (box, legs) in enumerate(self.schedule.leaves):
            whole = self.contractor.tensor(box, self.schedule.form)
            if self.probe:
                whole = with_noise(whole, self.probe, number)
            leaf = whole[(*map(index.__getitem__, legs), ...)]
            leaves[number] = Scaled.of(leaf) if self.is_scaled else leaf
        return leaves


def _score(form: Form, root: Tensor) -> Fraction:
    if isinstance(root, Scaled):
        return root.squared_norm() if form is Form.PURE else root.scalar()
    return Fraction(float(np.vdot(root, root).real if form is Form.PURE else root))


@lru_cache(CACHED_BODIES)
def _recipe(pattern: Pattern, form: Form) -> tuple[list[int], list[int], int, list[int]]:
    """What `numpy.tensordot` works out at every call. The larger tensor keeps its summed legs in order."""
    pairs = [(ours, theirs) for ours, theirs in enumerate(pattern.left) if theirs != FREE]
    pairs.sort(key=lambda pair: pair[len(pattern.left) < pattern.right_rank])
    left = [axis for axis, place in enumerate(pattern.left) if place == FREE] + [ours for ours, _ in pairs]
    right = [theirs for _, theirs in pairs] + [axis for axis in range(pattern.right_rank) if axis not in pattern.left]
    return left, right, form ** len(pairs), [form.value] * pattern.rank


def _isometry(box: Box, angles: Sequence[float]) -> Matrix:
    """A row for each state of the outputs and discards, and a column for each of the inputs."""
    matrix = np.eye(1 << box.width, dtype=complex)[:, :: 1 << (box.width - box.inputs)]
    for gate in box.gates:
        matrix = apply(_gate_matrix(gate, angles), gate.qubits, matrix)
    return matrix[: 1 << (box.outputs + box.discards)]


def _gate_matrix(gate: Gate, angles: Sequence[float]) -> Matrix:
    """In a box, a conditional gate has its bit as its first qubit."""
    matrix = matrix_of(gate._replace(angles=tuple(a.at(angles) if isinstance(a, Affine) else a for a in gate.angles)))
    if gate.bit is None:
        return matrix
    one = np.diag([0j, 1])
    return kron(I2 - one, np.eye(len(matrix), dtype=complex)) + kron(one, matrix)


def _transfer(box: Box, isometry: Matrix) -> Numbers:
    legs = box.outputs + box.inputs
    kraus = isometry.reshape(1 << box.outputs, 1 << box.discards, -1).swapaxes(0, 1).reshape(1 << box.discards, -1)
    doubled = (kraus.T @ kraus.conj()).reshape([2] * (2 * legs))
    tensor = doubled.transpose([leg + side for leg in range(legs) for side in (0, legs)])
    for leg in range(legs):
        tensor = TO_PAULI[int(leg >= box.outputs)] @ tensor.reshape(4**leg, 4, -1)
    return tensor.real.copy()
