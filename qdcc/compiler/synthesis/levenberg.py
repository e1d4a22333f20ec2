"""Levenberg–Marquardt on the angles of a row of Pauli rotations, in numba.

Rotation j is exp(-i angles[j] P/2), where (P v)[r] = phases[j, r] v[r ^ flips[j]]. The row acts on the basis states
`columns`, and its amplitudes on the basis states `rows` are to equal `target`. Only the angles whose indices
are in `free` may change.

SciPy's `least_squares` takes several times as long on these many small fits, as `benchmarks/fits.py` shows.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qdcc.support.jit import compiled, vectorised

Array = NDArray[Any]

SOLVED = 1e-23
"""A fit is exact if its squared distance is below this."""

_DEPENDENT = 1e-7  # a row that is this near the span of the others adds nothing to the rank
_FIRST_DAMPING, _LEAST_DAMPING = 0.1, 1e-15
_DAMPINGS = 12  # that one step may try
_CORRECTIONS = 3  # of one step, with one factorisation
_PATIENCE, _STALLED = 8, 0.8  # so many steps that leave this share of the cost have found a local minimum


@compiled
def _rotate(states: Array, flip: int, phases: Array, angle: float) -> None:
    """Apply one rotation to each column of `states`, in place."""
    cos, minus_i_sin = np.cos(angle / 2), -1j * np.sin(angle / 2)
    for r in range(len(states)):
        other = r ^ flip
        if other >= r:
            ours, theirs = minus_i_sin * phases[r], minus_i_sin * phases[other]
            for c in range(states.shape[1]):
                a, b = states[r, c], states[other, c]
                states[r, c], states[other, c] = cos * a + ours * b, cos * b + theirs * a


@compiled
def _run(flips: Array, phases: Array, angles: Array, columns: Array) -> Array:
    """The states that the rotations make of the basis states `columns`."""
    states = np.zeros((phases.shape[1], len(columns)), np.complex128)
    for c in range(len(columns)):
        states[columns[c], c] = 1
    for j in range(len(flips)):
        _rotate(states, flips[j], phases[j], angles[j])
    return states


@compiled
def jacobian(flips: Array, phases: Array, free: Array, angles: Array, rows: Array, columns: Array) -> Array:
    """The amplitudes' derivatives: one row for each free angle, with real and imaginary parts side by side."""
    # Going backwards, `states` has had the rotations up to j, and `later` the inverses of those after j.
    states = _run(flips, phases, angles, columns)
    later = _run(flips[:0], phases, angles, rows)
    result = np.empty((len(free), 2 * len(rows) * len(columns)))
    row = len(free) - 1
    for j in range(len(flips) - 1, -1, -1):
        if row >= 0 and free[row] == j:
            for a in range(len(rows)):
                for c in range(len(columns)):
                    total = 0j
                    for r in range(len(states)):
                        total += later[r, a].conjugate() * phases[j, r] * states[r ^ flips[j], c]
                    place = 2 * (a * len(columns) + c)
                    result[row, place], result[row, place + 1] = total.imag / 2, -total.real / 2
            row -= 1
        _rotate(states, flips[j], phases[j], -angles[j])
        _rotate(later, flips[j], phases[j], -angles[j])
    return result


@compiled
def residuals(flips: Array, phases: Array, angles: Array, rows: Array, columns: Array, target: Array) -> Array:
    """The target less the amplitudes, with real and imaginary parts side by side."""
    states = _run(flips, phases, angles, columns)
    result = np.empty(2 * target.size)
    for a in range(len(rows)):
        for c in range(len(columns)):
            difference, place = target[a, c] - states[rows[a], c], 2 * (a * len(columns) + c)
            result[place], result[place + 1] = difference.real, difference.imag
    return result


@vectorised
def _dot(a: Array, b: Array, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += a[i] * b[i]
    return total


@compiled
def has_rank(slopes: Array, wanted: int) -> bool:
    """Whether the rank is at least `wanted`. Gram–Schmidt overwrites the rows."""
    found, length = 0, slopes.shape[1]
    for i in range(len(slopes)):
        if found + len(slopes) - i < wanted:
            break
        row = slopes[i]
        for j in range(found):
            overlap = _dot(slopes[j], row, length)
            for k in range(length):
                row[k] -= overlap * slopes[j, k]
        norm = np.sqrt(_dot(row, row, length))
        if norm > _DEPENDENT:
            for k in range(length):
                slopes[found, k] = row[k] / norm
            found += 1
    return found >= wanted


@compiled
def _cholesky(gram: Array, damping: float) -> Array:
    """The lower factor of the Gram matrix, with the damping added to its diagonal."""
    lower = np.empty(gram.shape)
    for i in range(len(gram)):
        for j in range(i):
            lower[i, j] = (gram[i, j] - _dot(lower[i], lower[j], j)) / lower[j, j]
        lower[i, i] = np.sqrt(max(gram[i, i] + damping - _dot(lower[i], lower[i], i), 1e-30))
    return lower


@compiled
def _least_squares(lower: Array, slopes: Array, wanted: Array) -> Array:
    """The damped step that changes the amplitudes by `wanted`, by forward and then back substitution."""
    step = np.empty(len(lower))
    for i in range(len(lower)):
        step[i] = (_dot(slopes[i], wanted, len(wanted)) - _dot(lower[i], step, i)) / lower[i, i]
    for i in range(len(lower) - 1, -1, -1):
        step[i] /= lower[i, i]
        for j in range(i):
            step[j] -= lower[i, j] * step[i]
    return step


@compiled
def solve(
    flips: Array, phases: Array, free: Array, angles: Array, rows: Array, columns: Array, target: Array, most: int
) -> bool:
    """Improve the free `angles` in place. Returns whether they are exact, after at most `most` steps."""
    residual = residuals(flips, phases, angles, rows, columns, target)
    cost = earlier = _dot(residual, residual, len(residual))
    damping, gram, trial = _FIRST_DAMPING, np.empty((len(free), len(free))), np.empty(len(angles))
    for iteration in range(1, most + 1):
        slopes = jacobian(flips, phases, free, angles, rows, columns)
        for i in range(len(free)):
            for j in range(i + 1):
                gram[i, j] = _dot(slopes[i], slopes[j], len(residual))
        for _ in range(_DAMPINGS):
            lower = _cholesky(gram, damping)
            for j in range(len(angles)):
                trial[j] = angles[j]
            after, left = residual, cost
            # Trained words are nearly degenerate, which makes long curved valleys. Correcting a step with the same
            # factorisation brings it back to the valley's floor, so steps can be far longer.
            for _ in range(_CORRECTIONS):
                step = _least_squares(lower, slopes, after)
                for i in range(len(free)):
                    trial[free[i]] += step[i]
                after = residuals(flips, phases, trial, rows, columns, target)
                left = _dot(after, after, len(after))
                if left < 0.5 * cost:
                    break
            if left < cost:
                for j in range(len(angles)):
                    angles[j] = trial[j]
                residual, cost, damping = after, left, max(damping / 5, _LEAST_DAMPING)
                break
            damping *= 4
        if cost < SOLVED:
            return True
        if iteration % _PATIENCE == 0:
            if cost > _STALLED * earlier:
                return False
            earlier = cost
    return False
