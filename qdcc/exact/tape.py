"""Schedules and boxes as flat arrays, for the loops of `kernels.py`."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from qdcc.exact import kernels, scaled_kernels
from qdcc.exact.arrays import Complexes, Ints, Numbers, Reals
from qdcc.exact.boxes import TO_PAULI, Box, Form
from qdcc.exact.schedule import FREE, Pattern, Schedule
from qdcc.ir.embedding.matrices import GENERATORS, matrix_of
from qdcc.ir.gates import SIGNATURES, Affine, Gate
from qdcc.ir.word import Word


def _parts(name: str) -> Complexes:
    """A gate at angle t is the first part, plus cos(t/2) times the second, plus sin(t/2) times the third."""
    parts, size = np.zeros((3, 8, 8), complex), 1 << SIGNATURES[name][1]
    if (generator := GENERATORS.get(name)) is None:
        parts[0, :size, :size] = matrix_of(Gate(name, ()))
    else:
        parts[:, :size, :size] = np.eye(size) - generator @ generator, generator @ generator, -1j * generator
    return parts


def _offsets(strides: Sequence[int], dimension: int) -> Ints:
    """The offset of every index of some legs, in row-major order."""
    return np.ravel(reduce(np.add.outer, [np.arange(dimension) * stride for stride in strides], np.zeros(1, np.int64)))


def _array(rows: Sequence[object], columns: int) -> Ints:
    return np.array(rows, np.int64).reshape(-1, columns)


_MERGE = 9
"""The numbers for one merge: where its three tensors start, and then its loop."""
_MOST_KEPT = 1 << 19
_KINDS = {name: kind for kind, name in enumerate(SIGNATURES)}
_PARTS = np.stack([_parts(name) for name in SIGNATURES])
_SPREAD = _offsets([4**bit for bit in reversed(range(6))], 2)
_FROM_PAULI = np.ascontiguousarray(TO_PAULI.swapaxes(1, 2))


class BoxTable:
    """The tensors of some boxes, end to end in one array, as a function of the angle vector."""

    def __init__(self, boxes: Sequence[Box], form: Form, slices: Mapping[Word, slice]) -> None:
        self.form = form
        *matrix_starts, self._matrices = accumulate((1 << (box.width + box.inputs) for box in boxes), initial=0)
        *self.starts, self.size = accumulate((form ** box.rank(form) for box in boxes), initial=0)
        if form is Form.PURE:
            self.starts, self.size = matrix_starts, self._matrices
        records, gates, constants = [], list[list[int]](), []
        terms: list[tuple[int, int, float]] = []
        for box, *starts in zip(boxes, matrix_starts, self.starts, strict=True):
            span = len(gates), len(gates) + len(box.gates)
            records.append((box.width, box.inputs, box.outputs, box.discards, *starts, *span))
            for gate in box.gates:
                angle = gate.angles[0] if gate.angles else 0.0
                constants.append(angle.constant if isinstance(angle, Affine) else angle)
                if isinstance(angle, Affine) and box.word:
                    terms += [(len(gates), slices[box.word].start + i, factor) for i, factor in angle.terms]
                offsets = _offsets([1 << (box.width + box.inputs - 1 - q) for q in gate.qubits], 2)
                gates.append([*offsets, *[0] * (8 - len(offsets)), _KINDS[gate.name], len(offsets)])
        self._boxes, self._gates, self._constants = _array(records, 8), _array(gates, 10), np.array(constants, float)
        # The sparse matrix from the angle vector to each gate's angle.
        self._term_gates, self._term_angles = _array([term[:2] for term in terms], 2).T.copy()
        self._factors = np.array([term[2] for term in terms], float)

    def tensors(self, angles: Reals, chosen: Ints) -> tuple[Numbers, Callable[[Numbers], Reals]]:
        """The table with the chosen boxes filled in, and the map from its cotangent to that of the angles."""
        linear = np.bincount(self._term_gates, self._factors * angles[self._term_angles], len(self._gates))
        matrices, count = np.zeros(self._matrices, complex), len(angles)
        circuits = self._boxes, self._gates, _PARTS, self._constants + linear, chosen, matrices
        kernels.isometries(*circuits)
        table: Numbers = matrices
        if self.form is Form.MIXED:
            table = np.zeros(self.size)
            kernels.transfers(self._boxes, chosen, _SPREAD, TO_PAULI, matrices, table)

        def pullback(of_table: Numbers) -> Reals:
            of_matrices, slopes = of_table, np.zeros(len(self._gates))
            if self.form is Form.MIXED:
                of_matrices = np.zeros_like(matrices)
                kernels.transfers_pullback(self._boxes, chosen, _SPREAD, _FROM_PAULI, matrices, of_table, of_matrices)
            kernels.isometries_pullback(*circuits, of_matrices, slopes)
            return np.asarray(np.bincount(self._term_angles, self._factors * slopes[self._term_gates], count), float)

        return table, pullback


class _Loop(NamedTuple):
    numbers: tuple[int, ...]
    """The masks of each tensor's free index bits, the two bits that make four entries at once, and the span of the
    offsets to sum over."""
    swapped: bool
    """Whether the tensors change places, since only the second's bits can make several entries at once."""
    size: int
    products: int


class Tape:
    """The merges of every example in one form. An example that has no label in this form has no schedule."""

    def __init__(self, schedules: Sequence[Schedule | None], form: Form, slices: Mapping[Word, slice]) -> None:
        boxes = list(dict.fromkeys([leaf.box for schedule in schedules if schedule for leaf in schedule.leaves]))
        numbers = {box: number for number, box in enumerate(boxes)}
        self.form, self.table = form, BoxTable(boxes, form, slices)
        self._pairs, self._paired = [np.empty((0, 2), np.int64)], 0
        self._loops: dict[tuple[Pattern, tuple[int, ...], tuple[int, ...]], _Loop] = {}
        examples, products = [], []
        merges: list[int] = []
        roots: list[tuple[int, int, int]] = []
        uses: list[int] = []
        for schedule in schedules:
            first_merge, first_root, first_use = len(merges) // _MERGE, len(roots), len(uses)
            end, work = self.table.size, 0
            if schedule:
                uses += [numbers[leaf.box] for leaf in schedule.leaves]
                starts = [self.table.starts[number] for number in uses[first_use:]]
                layouts = [leaf.legs for leaf in schedule.leaves] + [()] * len(schedule.merges)
                sizes = [1] * len(starts)
                for a, b, pattern in schedule.merges:
                    key = pattern, layouts[a], layouts[b]
                    loop, swapped, size, cost = self._loops.get(key) or self._loops.setdefault(key, self._loop(*key))
                    merges += (starts[b if swapped else a], starts[a if swapped else b], end, *loop)
                    starts.append(end)
                    sizes.append(size)
                    end, work = end + size, work + cost
                roots += [(label, starts[root], starts[root] + sizes[root]) for label, root in schedule.roots.items()]
            spans = (
                first_merge,
                len(merges) // _MERGE,
                first_root,
                len(roots),
                self.table.size,
                end,
                first_use,
                len(uses),
            )
            examples.append(spans)
            products.append(work)
        self.products = np.array(products, np.int64)
        self._examples, self._uses, self._boxes = _array(examples, 8), np.array(uses, np.int64), len(boxes)
        self._ends = self._examples[:, 5].copy()
        self._code = self._examples, _array(merges, _MERGE), np.vstack(self._pairs), _array(roots, 3), form is Form.PURE
        self._pairs.clear()

    def _loop(self, pattern: Pattern, *layouts: tuple[int, ...]) -> _Loop:
        """Only a leaf has a layout. Its discarded legs are in no mask, and so stay at index 0."""
        left, right = (
            [self.form**place for place, leg in enumerate(reversed(layout or [FREE] * rank)) if leg == FREE][::-1]
            for layout, rank in zip(layouts, (len(pattern.left), pattern.right_rank), strict=True)
        )
        ours = [stride for stride, place in zip(left, pattern.left, strict=True) if place != FREE]
        theirs = [right[place] for place in pattern.left if place != FREE]
        if swapped := len(theirs) == len(right):
            left, right, ours, theirs = right, left, theirs, ours
        free_a, free_b = (sum(left) - sum(ours)) * (self.form - 1), (sum(right) - sum(theirs)) * (self.form - 1)
        bits = [1 << bit for bit in range(free_b.bit_length()) if free_b >> bit & 1]
        lanes = bits[:2] if len(bits) > 1 else [0, 0]
        self._pairs.append(np.stack([_offsets(ours, self.form), _offsets(theirs, self.form)], axis=1))
        size, summed = self.form**pattern.rank, self.form**pattern.summed
        self._paired += summed
        numbers = free_a, free_b - sum(lanes), *lanes, self._paired - summed, self._paired
        return _Loop(numbers, swapped, size, size * summed)

    def tensors(self, angles: Reals, rows: Ints) -> tuple[Numbers, Callable[[Numbers], Reals]]:
        return self.table.tensors(angles, kernels.boxes_used(self._examples, self._uses, rows, self._boxes))

    def add_scores(self, table: Numbers, rows: Ints, scores: Reals, keep: bool) -> Numbers:
        """With `keep`, return the rows' tensors if they are small, to spare `pullback` from making them again."""
        size = self._ends[rows].sum() - len(rows) * len(table) if keep else 0
        kept = np.empty(size if size <= _MOST_KEPT else 0, table.dtype)
        kernels.contract(*self._code, rows, self._room(table, rows), kept, scores, table[:0])
        return kept

    def pullback(self, table: Numbers, rows: Ints, kept: Numbers, of_scores: Reals) -> Numbers:
        """The table's cotangent."""
        values = self._room(table, rows)
        cotangents = np.zeros(len(values), values.dtype)
        kernels.contract(*self._code, rows, values, kept, of_scores, cotangents)
        return cotangents[: len(table)].copy()

    def add_scaled_scores(self, table: Numbers, rows: Ints, mantissas: Reals, exponents: Ints) -> None:
        """The slower `add_scores` for rows whose scores underflow."""
        scaled_kernels.contract(*self._code, rows, self._room(table, rows), mantissas, exponents, table[:0])

    def scaled_pullback(self, table: Numbers, rows: Ints, of_mantissas: Reals, exponents: Ints) -> Numbers:
        """The table's cotangent, from those of the mantissas that go with these exponents."""
        of_table = np.zeros_like(table)
        scaled_kernels.contract(*self._code, rows, self._room(table, rows), of_mantissas, exponents, of_table)
        return of_table

    def _room(self, table: Numbers, rows: Ints) -> Numbers:
        values = np.empty(self._ends[rows].max(), table.dtype)
        values[: len(table)] = table
        return values
