"""The compiled loops behind `Batch`. `tape.py` lays out the arrays that they read.

A cotangent g of a complex array x means that d loss = Re Σ g dx. The loops are plain, because array expressions take
numba several times longer to compile.
"""

from math import cos, sin

import numpy as np

from qdcc.exact.arrays import Complexes, Ints, Numbers, Reals
from qdcc.support.jit import compiled

_at = np.uint64
"""An unsigned index spares numba the test for a negative one."""


@compiled
def _apply(matrix: Complexes, offsets: Ints, count: int, size: int, source: Complexes, target: Complexes) -> None:
    """The matrix, on the index bits that give these `count` offsets, applied to the first `size` entries."""
    others = (size - 1) ^ offsets[count - 1]
    base = 0
    while True:
        for row in range(count):
            total = 0j
            for column in range(count):
                total += matrix[row, column] * source[_at(base + offsets[column])]
            target[_at(base + offsets[row])] = total
        base = (base - others) & others  # the next number made of these bits
        if not base:
            return


@compiled
def _gate_matrix(parts: Complexes, count: int, angle: float, matrix: Complexes) -> None:
    c, s = cos(angle / 2), sin(angle / 2)
    for row in range(count):
        for column in range(count):
            matrix[row, column] = parts[0, row, column] + c * parts[1, row, column] + s * parts[2, row, column]


@compiled
def isometries(boxes: Ints, gates: Ints, parts: Complexes, angles: Reals, chosen: Ints, matrices: Complexes) -> None:
    """Each chosen box's gates applied to its inputs' basis states. `angles` has one entry for each gate."""
    matrix, state, spare = np.empty((8, 8), np.complex128), np.empty(4096, np.complex128), np.empty(4096, np.complex128)
    for box in chosen:
        width, inputs, start = boxes[box, 0], boxes[box, 1], boxes[box, 4]
        size = 1 << (width + inputs)
        for index in range(size):
            state[index] = 0
        for column in range(1 << inputs):
            state[(column << width) + column] = 1
        for gate in range(boxes[box, 6], boxes[box, 7]):
            _gate_matrix(parts[gates[gate, 8]], gates[gate, 9], angles[gate], matrix)
            _apply(matrix, gates[gate], gates[gate, 9], size, state, spare)
            state, spare = spare, state
        for index in range(size):
            matrices[start + index] = state[index]


@compiled
def isometries_pullback(
    boxes: Ints,
    gates: Ints,
    parts: Complexes,
    angles: Reals,
    chosen: Ints,
    matrices: Complexes,
    cotangents: Complexes,
    slopes: Reals,
) -> None:
    """The adjoint method: undo each gate on the state and on its cotangent, and read the gate's slope between them."""
    matrix, inverse = np.empty((8, 8), np.complex128), np.empty((8, 8), np.complex128)
    state, bra, spare = np.empty(4096, np.complex128), np.empty(4096, np.complex128), np.empty(4096, np.complex128)
    for box in chosen:
        size, start = 1 << (boxes[box, 0] + boxes[box, 1]), boxes[box, 4]
        for index in range(size):
            state[index], bra[index] = matrices[start + index], cotangents[start + index].conjugate()
        for gate in range(boxes[box, 7] - 1, boxes[box, 6] - 1, -1):
            own, offsets, count = parts[gates[gate, 8]], gates[gate], gates[gate, 9]
            _apply(own[2], offsets, count, size, state, spare)
            total = 0.0
            for index in range(size):
                total += bra[index].real * spare[index].real + bra[index].imag * spare[index].imag
            slopes[gate] = total / 2
            _gate_matrix(own, count, angles[gate], matrix)
            for row in range(count):
                for column in range(count):
                    inverse[row, column] = matrix[column, row].conjugate()
            _apply(inverse, offsets, count, size, state, spare)
            state, spare = spare, state
            _apply(inverse, offsets, count, size, bra, spare)
            bra, spare = spare, bra


@compiled
def _change_basis(bases: Complexes, inputs: int, legs: int, tensor: Complexes, spare: Complexes) -> Complexes:
    offsets = np.empty(4, np.int64)
    for leg in range(legs):
        for index in range(4):
            offsets[index] = index << (2 * leg)
        _apply(bases[int(leg < inputs)], offsets, np.int64(4), 1 << (2 * legs), tensor, spare)  # type: ignore[arg-type]
        tensor, spare = spare, tensor
    return tensor


@compiled
def transfers(boxes: Ints, chosen: Ints, spread: Ints, bases: Complexes, matrices: Complexes, table: Reals) -> None:
    """Each chosen box's Pauli-transfer tensor. `spread` moves bit i of a number to bit 2i."""
    doubled, spare = np.empty(4096, np.complex128), np.empty(4096, np.complex128)
    for box in chosen:
        inputs, legs, discards, start = boxes[box, 1], boxes[box, 1] + boxes[box, 2], boxes[box, 3], boxes[box, 4]
        for ket in range(1 << legs):
            at_ket = start + ket + ((ket >> inputs) << inputs) * ((1 << discards) - 1)
            for bra in range(1 << legs):
                at_bra = start + bra + ((bra >> inputs) << inputs) * ((1 << discards) - 1)
                total = 0j
                for lost in range(1 << discards):
                    total += matrices[at_ket + (lost << inputs)] * matrices[at_bra + (lost << inputs)].conjugate()
                doubled[2 * spread[ket] + spread[bra]] = total
        tensor = _change_basis(bases, inputs, legs, doubled, spare)
        for index in range(1 << (2 * legs)):
            table[boxes[box, 5] + index] = tensor[index].real


@compiled
def transfers_pullback(
    boxes: Ints, chosen: Ints, spread: Ints, transposed: Complexes, matrices: Complexes, table: Reals, out: Complexes
) -> None:
    """From the cotangents of the Pauli-transfer tensors, in `table`, to those of the matrices."""
    tensor, spare = np.empty(4096, np.complex128), np.empty(4096, np.complex128)
    for box in chosen:
        inputs, legs, discards, start = boxes[box, 1], boxes[box, 1] + boxes[box, 2], boxes[box, 3], boxes[box, 4]
        for index in range(1 << (2 * legs)):
            tensor[index] = table[boxes[box, 5] + index]
        doubled = _change_basis(transposed, inputs, legs, tensor, spare)
        for ket in range(1 << legs):
            at_ket = start + ket + ((ket >> inputs) << inputs) * ((1 << discards) - 1)
            for bra in range(1 << legs):
                at_bra = start + bra + ((bra >> inputs) << inputs) * ((1 << discards) - 1)
                weight = 2 * doubled[2 * spread[ket] + spread[bra]]
                for lost in range(1 << discards):
                    out[at_ket + (lost << inputs)] += weight * matrices[at_bra + (lost << inputs)].conjugate()


@compiled
def _forwards(merges: Ints, start: int, stop: int, pairs: Ints, values: Numbers) -> None:
    """Where it can, a merge makes four entries at once: they share loads, and their sums do not wait for each other."""
    for merge in range(start, stop):
        a, b, c, free_a, free_b, lane_1, lane_2, first, last = merges[merge]
        i = j = 0
        while True:
            t0 = t1 = t2 = t3 = values[0] * 0
            if lane_1:
                for k in range(first, last):
                    x, right = values[_at(a + i + pairs[_at(k), 0])], b + j + pairs[_at(k), 1]
                    t0 += x * values[_at(right)]
                    t1 += x * values[_at(right + lane_1)]
                    t2 += x * values[_at(right + lane_2)]
                    t3 += x * values[_at(right + lane_1 + lane_2)]
                values[_at(c)], values[_at(c + 1)], values[_at(c + 2)], values[_at(c + 3)] = t0, t1, t2, t3
                c += 4
            else:
                for k in range(first, last):
                    t0 += values[_at(a + i + pairs[_at(k), 0])] * values[_at(b + j + pairs[_at(k), 1])]
                values[_at(c)] = t0
                c += 1
            j = (j - free_b) & free_b
            if not j:
                i = (i - free_a) & free_a
                if not i:
                    break


@compiled
def _backwards(merges: Ints, start: int, stop: int, pairs: Ints, values: Numbers, cotangents: Numbers) -> None:
    for merge in range(stop - 1, start - 1, -1):
        a, b, c, free_a, free_b, lane_1, lane_2, first, last = merges[merge]
        i = j = 0
        while True:
            g0 = cotangents[_at(c)]
            if lane_1:
                g1, g2, g3 = cotangents[_at(c + 1)], cotangents[_at(c + 2)], cotangents[_at(c + 3)]
                for k in range(first, last):
                    left, right = _at(a + i + pairs[_at(k), 0]), b + j + pairs[_at(k), 1]
                    r0, r1, r2, r3 = _at(right), _at(right + lane_1), _at(right + lane_2), _at(right + lane_1 + lane_2)
                    x = values[left]
                    cotangents[left] += g0 * values[r0] + g1 * values[r1] + (g2 * values[r2] + g3 * values[r3])
                    cotangents[r0] += g0 * x
                    cotangents[r1] += g1 * x
                    cotangents[r2] += g2 * x
                    cotangents[r3] += g3 * x
                c += 4
            else:
                for k in range(first, last):
                    left, r0 = _at(a + i + pairs[_at(k), 0]), _at(b + j + pairs[_at(k), 1])
                    cotangents[left] += g0 * values[r0]
                    cotangents[r0] += g0 * values[left]
                c += 1
            j = (j - free_b) & free_b
            if not j:
                i = (i - free_a) & free_a
                if not i:
                    break


@compiled
def contract(
    examples: Ints,
    merges: Ints,
    pairs: Ints,
    roots: Ints,
    squared: bool,
    rows: Ints,
    values: Numbers,
    kept: Numbers,
    scores: Reals,
    cotangents: Numbers,
) -> None:
    """Run the rows' merges. `values` holds the boxes' tensors, and then room for one example's own.

    With no room for `cotangents`, write the scores. Otherwise read theirs from `scores`, and add up the boxes'.
    Given room, `kept` carries the examples' tensors from the one call to the other, which else makes them again.
    """
    backwards, place_kept = len(cotangents) > 0, 0
    for place in range(len(rows)):
        row = rows[place]
        start, size = examples[row, 4], examples[row, 5] - examples[row, 4]
        if backwards and len(kept):
            for index in range(size):
                values[_at(start + index)] = kept[_at(place_kept + index)]
        else:
            _forwards(merges, examples[row, 0], examples[row, 1], pairs, values)
            for index in range(size if len(kept) else 0):
                kept[_at(place_kept + index)] = values[_at(start + index)]
        place_kept += size
        for index in range(size if backwards else 0):
            cotangents[_at(start + index)] = 0
        for root in range(examples[row, 2], examples[row, 3]):
            label = roots[root, 0]
            for index in range(roots[root, 1], roots[root, 2]):
                other = values[index].conjugate() if squared else 1
                if backwards:
                    cotangents[index] += scores[place, label] * other * (1 + squared)
                else:
                    scores[place, label] += (values[index] * other).real
        if backwards:
            _backwards(merges, examples[row, 0], examples[row, 1], pairs, values, cotangents)


@compiled
def boxes_used(examples: Ints, uses: Ints, rows: Ints, count: int) -> Ints:
    """A step on a few rows need not pay for the whole vocabulary."""
    seen, chosen, found = np.zeros(count, np.int64), np.empty(count, np.int64), 0
    for row in rows:
        for use in range(examples[row, 6], examples[row, 7]):
            if not seen[uses[use]]:
                seen[uses[use]], chosen[found] = 1, uses[use]
                found += 1
    return chosen[:found]
