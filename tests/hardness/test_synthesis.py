from functools import cache, reduce
from math import pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.stats import unitary_group

from qdcc.hardness.nets import Approximator
from qdcc.hardness.verbs import Verb
from tests.hardness.support import X, Y, Z, gap, seeds, turn
from tests.helpers import THOROUGH, close

GENERATORS = {"H and T": [turn((1, 0, 1), pi), turn((0, 0, 1), pi / 4)]}
if THOROUGH:
    GENERATORS["small turns"] = [turn((1, 0, 0), 0.02), turn((0, 0, 1), 0.03)]
    GENERATORS["nearly Clifford"] = [turn((1, 0, 1), pi), turn((0, 0, 1), pi / 2 + 0.01)]
    GENERATORS["half turns"] = [turn(axis, pi) for axis in ((1, 0, 0), (1, 0, 1), (2, 4, 1))]

# Corners of the Weyl chamber, points just off them, and any other.
coordinates = st.tuples(*[st.sampled_from([0, pi / 4, pi / 8, 1e-5, 0.01, pi / 4 - 1e-5]) | st.floats(-1, 1)] * 3)


@cache
def approximator(name):
    return Approximator(GENERATORS[name])


@pytest.mark.parametrize("name", GENERATORS)
@settings(max_examples=15)
@given(seeds, st.sampled_from([0.1, 1e-3, 1e-5]))
def test_a_product_of_generators_is_as_near_as_it_says(name, seed, error):
    gate = unitary_group.rvs(2, random_state=seed)
    found = approximator(name).approximate(gate, error)
    product = reduce(lambda so_far, letter: GENERATORS[name][letter] @ so_far, found.letters, np.eye(2))
    assert gap(product, gate) == close(found.error)
    assert found.error <= error


def dressed(point, draw):
    before, after = (np.kron(*unitary_group.rvs(2, 2, random_state=draw)) for _ in range(2))
    return after @ expm(1j * sum(c * np.kron(p, p) for c, p in zip(point, (X, Y, Z), strict=True))) @ before


def entangles(point):
    return max(abs(np.sin(2 * c)) for c in point) > 0.01 and max(abs(np.cos(2 * c)) for c in point) > 0.01


@given(coordinates.filter(entangles), coordinates, seeds)
def test_any_entangling_verb_makes_any_gate(verb_point, gate_point, seed):
    draw = np.random.default_rng(seed)
    verb, gate = dressed(verb_point, draw), dressed(gate_point, draw)
    first, *rest = (np.kron(*layer) for layer in Verb(verb).layers(gate))
    assert gap(reduce(lambda so_far, layer: layer @ verb @ so_far, rest, first), gate) < 1e-10
