import json
from itertools import combinations
from math import pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import unitary_group

import qdcc
from qdcc.hardness.conditions import second_schmidt_value
from qdcc.hardness.density import density
from tests.hardness.support import GOLDEN, gap, program_of, seeds, turn
from tests.helpers import ROOT, close, run_command

H, S, T = "h(q[0])", "s(q[0])", "t(q[0])"
GROUPS = {
    "commuting": [turn((0, 0, 1), 1), turn((0, 0, 1), 2.2)],
    "dihedral": [turn((0, 0, 1), 1), turn((1, 0, 0), pi)],
    "tetrahedral": [turn((1, 1, 1), 2 * pi / 3), turn((1, 0, 0), pi)],
    "octahedral (Clifford)": [turn((1, 0, 1), pi), turn((0, 0, 1), pi / 2)],
    "icosahedral": [turn((0, 1, GOLDEN), 2 * pi / 5), turn((1, 1, 1), 2 * pi / 3)],
}


def is_dense_by_the_paper(gates):
    """Theorem 5's proof, modulo phase: more than 60 rotations, and two whose squares do not commute."""
    found = [np.eye(2)]
    for element in found:
        for product in (gate @ element for gate in gates):
            if (np.abs(np.tensordot(np.conj(found), product, 2)) < 2 - 1e-10).all():
                found.append(product)
        if len(found) > 60:
            return any(gap(a @ a @ b @ b, b @ b @ a @ a) > 1e-6 for a, b in combinations(found[:12], 2))
    return False


@given(st.sampled_from(sorted(GROUPS)), seeds)
def test_each_proper_subgroup_is_named_in_any_basis_and_with_any_phases(name, seed):
    draw = np.random.default_rng(seed)
    basis, (a, b) = unitary_group.rvs(2, random_state=draw), GROUPS[name]
    gates = [np.exp(1j * draw.uniform(0, 7)) * basis @ gate @ basis.conj().T for gate in (a, b, a @ b @ b)]
    found = density(gates, 1e-3)
    assert (found.group, found.margin) == (name, close(0, 1e-12))
    assert not is_dense_by_the_paper(gates)


@given(st.lists(st.tuples(st.tuples(*[st.integers(0, 1)] * 3).filter(any), st.integers(1, 6)), min_size=2, max_size=3))
def test_the_spin_test_agrees_with_the_paper(turns):
    gates = [turn(axis, 2 * pi / order) for axis, order in turns]
    assert (density(gates, 1e-3).group is None) == is_dense_by_the_paper(gates)


@given(seeds)
def test_haar_random_words_pass(seed):
    draw = np.random.default_rng(seed)
    assert density(unitary_group.rvs(2, 2, random_state=draw), 1e-3)[1:] == ((0, 1), None)
    verb = unitary_group.rvs(4, random_state=draw)
    assert min(second_schmidt_value(verb), second_schmidt_value(verb[:, [0, 2, 1, 3]])) > 1e-3


def test_margins_and_witnesses():
    result = qdcc.check_hardness(program_of(S, H, "z(q[0])", T))
    assert result.hard
    assert (result.dense.witnesses, result.entangling.witnesses) == (("a1/1", "a3/1"), ("v/2",))
    assert dict(result.dense.margins) == {"spin_6": close(0.955, 1e-3)}
    assert dict(result.entangling.margins) == {"from_product": close(0.5**0.5), "from_swap": close(0.5)}


def test_three_half_turns_are_dense_though_no_two_are():
    tilted = "ry(0.3, q[0]) rz(0.7, q[0]) x(q[0]) rz(-0.7, q[0]) ry(-0.3, q[0])"
    assert qdcc.check_hardness(program_of(H, "x(q[0])", tilted)).dense.witnesses == ("a0/1", "a1/1", "a2/1")


@pytest.mark.parametrize(
    ("program", "failing", "finding"),
    [
        (lambda: program_of(H, S), "dense", "Clifford"),
        (lambda: program_of("rx(1.5708, q[0])", "rz(1.5708, q[0])"), "dense", "Clifford"),
        (lambda: program_of(T), "dense", "fewer than two"),
        (lambda: program_of(H, T, verb="h(q[0]) swap(q[0], q[1]) t(q[1])"), "entangling", "a swap"),
        (lambda: program_of(H, T, verb="rx(1, q[0]) ry(2, q[1])"), "entangling", "a product"),
    ],
)
def test_one_condition_fails(program, failing, finding):
    result = qdcc.check_hardness(program())
    assert not result.hard
    assert [name for name, condition in result.conditions.items() if not condition.holds] == [failing]
    assert finding in result.conditions[failing].finding


def test_wide_wires_and_mixed_verbs_do_not_count():
    assert not qdcc.check_hardness(program_of(H, T, more="model { qubits = 2 }")).one_qubit.holds
    program = qdcc.loads("noun n box a(x), b(x), v(x, y) { ancillas = 1 }")
    result = qdcc.check_hardness(program, random_weights=1)
    assert (result.entangling.finding, list(dict(result.skipped))) == ("no transitive verb", ["v/2"])


def test_a_weights_file_alone_says_what_its_program_does(capsys):
    weights = ROOT / "examples/following.weights.json"
    status, out, _ = run_command(capsys, "hardness", weights, "--json")
    whole = qdcc.check_hardness(ROOT / "examples/following.qdc", weights=weights)
    assert (status, json.loads(out)["hard"]) == (0, True)
    assert sorted(json.loads(out)["conditions"]["dense"]["witnesses"]) == sorted(whole.dense.witnesses)
    assert "All four conditions hold" in run_command(capsys, "hardness", weights)[1]


def test_weights_without_a_record_are_of_the_default_model_and_frames_are_no_words():
    words = {"box": [1, 2, 3], "a b/1": [1, 0, 0], "noun/1": [2, 0, 0], "and.0/1": [0, 1, 0], "v/2": [1] * 15}
    assert qdcc.check_hardness(words).dense.finding == "the adjectives are commuting"
    assert qdcc.check_hardness(words).assumed == "sim4(layers = 3)"
    assert qdcc.check_hardness({**words, "c/1": [0, 1, 0]}).hard
    with pytest.raises(qdcc.QdccError, match="give the program too"):
        qdcc.check_hardness({**words, "v/2": [1]})


def test_a_program_needs_angles():
    with pytest.raises(qdcc.QdccError, match="there are no angles"):
        qdcc.check_hardness(ROOT / "examples/where.qdc")
