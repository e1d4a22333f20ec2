"""The loops of `kernels.contract` again, with an exponent for each entry, for examples whose scores underflow.

A number here is a mantissa and an exponent. Mantissas are left alone until they stray far from 1.
"""

from math import frexp, ldexp
from typing import Any

import numpy as np

from qdcc.exact.arrays import Ints, Numbers, Reals
from qdcc.support.jit import compiled

_LOW, _HIGH = 2.0**-128, 2.0**128


@compiled
def _power(exponent: int) -> float:
    return ldexp(1.0, max(-1100, min(exponent, 1000)))


@compiled
def _add(mantissas: Numbers, exponents: Ints, index: int, term: Any, exponent: int) -> None:
    """Add `term * 2**exponent` to one entry."""
    total, own = mantissas[index], exponents[index]
    if total == 0:
        total, own = term, exponent
    elif own == exponent:
        total += term
    elif own > exponent:
        total += term * _power(exponent - own)
    else:
        total, own = total * _power(own - exponent) + term, exponent
    size = abs(total.real) + abs(total.imag)
    if size and not _LOW < size < _HIGH:
        shift = max(frexp(size)[1], -1000)
        total, own = total * _power(-shift), own + shift
    mantissas[index], exponents[index] = total, own


@compiled
def _merge(
    merge: Ints, pairs: Ints, values: Numbers, powers: Ints, cotangents: Numbers, their_powers: Ints, backwards: bool
) -> None:
    """A term with an exact zero in it is skipped both ways, since the cotangent of such a zero can be of any size."""
    a, b, c, free_a, free_b, lane_1, lane_2, first, last = merge
    free_b += lane_1 + lane_2
    i = j = 0
    while True:
        for k in range(first, last):
            left, right = a + i + pairs[k, 0], b + j + pairs[k, 1]
            x, y = values[left], values[right]
            if x == 0 or y == 0:
                continue
            if not backwards:
                _add(values, powers, c, x * y, powers[left] + powers[right])
            elif cotangents[c] != 0:
                _add(cotangents, their_powers, left, cotangents[c] * y, their_powers[c] + powers[right])
                _add(cotangents, their_powers, right, cotangents[c] * x, their_powers[c] + powers[left])
        c += 1
        j = (j - free_b) & free_b  # the next number made of these bits
        if not j:
            i = (i - free_a) & free_a
            if not i:
                return


@compiled
def contract(
    examples: Ints,
    merges: Ints,
    pairs: Ints,
    roots: Ints,
    squared: bool,
    rows: Ints,
    values: Numbers,
    scores: Reals,
    exponents: Ints,
    of_table: Numbers,
) -> None:
    """With no room in `of_table`, write the scores' mantissas and exponents.

    Otherwise read the mantissas' cotangents from `scores`, and write the boxes' there, as plain numbers.
    """
    powers, their_powers = np.zeros(len(values), np.int64), np.zeros(len(values), np.int64)
    cotangents, backwards = np.zeros(len(values), values.dtype), len(of_table) > 0
    for place in range(len(rows)):
        first_merge, last_merge, first_root, last_root, start, end, _, _ = examples[rows[place]]
        for index in range(start, end):
            values[index] = cotangents[index] = 0
        for merge in range(first_merge, last_merge):
            _merge(merges[merge], pairs, values, powers, cotangents, their_powers, False)
        for root in range(first_root, last_root):
            label = roots[root, 0]
            for index in range(roots[root, 1], roots[root, 2]):
                other = values[index].conjugate() if squared else 1
                power = powers[index] if squared else 0
                if values[index] == 0:
                    continue
                if not backwards:
                    _add(scores[place], exponents[place], label, (values[index] * other).real, powers[index] + power)
                elif scores[place, label]:
                    seed = scores[place, label] * other * (1 + squared)
                    _add(cotangents, their_powers, index, seed, power - exponents[place, label])
        if backwards:
            for merge in range(last_merge - 1, first_merge - 1, -1):
                _merge(merges[merge], pairs, values, powers, cotangents, their_powers, backwards)
    for index in range(len(of_table)):
        of_table[index] = cotangents[index] * _power(their_powers[index])
