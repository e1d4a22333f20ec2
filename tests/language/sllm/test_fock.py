from itertools import count, product, takewhile

import numpy as np
import pytest
from hypothesis import assume, given, settings

from qdcc.api.proving import prove
from qdcc.language.sllm.fock import TOO_LARGE
from qdcc.support.diagnostics import QdccError, UsageError
from tests.language.sllm import naive

DIMENSIONS = {"a": 2, "b": 3}


def dimension(formula):
    """With k0 = 2."""
    if formula[0] == "atom":
        return DIMENSIONS[formula[1]]
    size = int(np.prod([dimension(part) for part in formula[1:]]))
    return 1 + size + size**2 if formula[0] == "!" else size


def basis_vector(formulas, values):
    """Its index in the formulas' tensor product, given a basis vector for each linked atom."""
    index = 0
    for formula in formulas:
        if formula[0] == "atom":
            own = values[formula[2]]
        elif formula[0] == "!":
            copies = (naive.copy_of(formula[1], number) for number in count())
            used = list(takewhile(lambda copy: is_linked(copy, values), copies))
            own = sum(dimension(formula[1]) ** layer for layer in range(len(used))) + basis_vector(used, values)
        else:
            own = basis_vector(formula[1:], values)
        index = index * dimension(formula) + own
    return index


def is_linked(formula, values):
    position, wire, copies = naive.atoms_of(formula)[0]
    return any(label[:2] == (position, wire) and label[2][: len(copies)] == copies for label in values)


@settings(max_examples=3 * settings().max_examples)
@given(naive.provable(4))
def test_a_proof_means_its_projections_and_one_identity_for_each_link(sequent):
    context = [naive.labelled(formula, position) for position, formula in enumerate(sequent.antecedent)]
    goal = naive.labelled(sequent.succedent, -1)
    assume(dimension(("*", goal, *context)) < 50_000)
    reading = prove(sequent, k0=2).readings[-1]
    assume(all(step.rule != "!R" for step in reading.proof.steps()))
    expected = np.zeros((dimension(goal), dimension(("*", *context))))
    for choice in product(*(range(DIMENSIONS[link["atom"]]) for link in reading.to_json()["links"])):
        pairs = zip(reading.links, choice, strict=True)
        values = {(at.formula, at.wire, at.copies): value for link, value in pairs for at in link}
        expected[basis_vector([goal], values), basis_vector(context, values)] = 1
    assert np.array_equal(reading.meaning(DIMENSIONS), expected)


def test_the_right_rule_applies_a_map_to_every_copy_in_every_layer():
    (reading,) = prove(r"!(a*(a\b)) -> !b", k0=2).readings
    random = np.random.default_rng(0)
    nouns, verbs = random.normal(size=(3, 2)), random.normal(size=(3, 2, 3))
    x, y, z = (np.kron(noun, verb.ravel()) for noun, verb in zip(nouns, verbs, strict=True))
    fx, fy, fz = (noun @ verb for noun, verb in zip(nouns, verbs, strict=True))
    image = reading.meaning(DIMENSIONS) @ np.concatenate([[0.5], x, np.kron(y, z)])
    assert np.allclose(image, np.concatenate([[0.5], fx, np.kron(fy, fz)]))


def test_a_matrix_past_the_limit_is_refused():
    (reading,) = prove("!!!!!!a -> !!!!!!a", k0=30, most=1).readings
    with pytest.raises(QdccError) as failure:
        reading.meaning(DIMENSIONS)
    assert failure.value.diagnostics[0].kind is TOO_LARGE


@pytest.mark.parametrize("dimensions", [{}, {"a": 0}, {"a": 1.5}])
def test_each_atom_needs_a_dimension(dimensions):
    with pytest.raises(UsageError, match="for `a`"):
        prove("a -> a").readings[0].meaning(dimensions)
