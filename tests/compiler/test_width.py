"""What `max_qubits` may do to a circuit, and what a circuit that is too wide is told."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import qdcc

DEVICES = [("quantinuum", "H2-2"), ("quantinuum", "Helios"), ("ibm", "fez"), ("ibm", "miami"), ("logical", None)]
NOUNS = 8
TREE = [(0, 1), (2, 3), (4, 5), (6, 7), (2, 0), (6, 4), (4, 0)]
STAR = [(noun, 0) for noun in range(1, NOUNS)]

pairs = st.permutations(range(NOUNS)).map(lambda nouns: tuple(nouns[:2]))


def program_of(meetings):
    """Both nouns of the last meeting are tested, so that most meetings are in the light cone."""
    body = " ".join(f"meets(n{a}, n{b})" for a, b in meetings)
    tests = " ".join(f"test(n{noun})" for noun in meetings[-1])
    return qdcc.loads(f"noun {', '.join(f'n{i}' for i in range(NOUNS))} box meets(a, b) scalar s {{ {body} {tests} }}")


def cost(program, **options):
    return qdcc.compile(program, random_weights=1, **options).circuits[0].cost


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize(("target", "device"), DEVICES)
@settings(max_examples=settings().max_examples // 6)
@given(
    meetings=st.lists(pairs, min_size=6, max_size=12),
    limit=st.integers(2, 2 * NOUNS),
    reuse=st.sampled_from(["auto", "auto", "narrowest", "off"]),
)
@example(meetings=STAR, limit=40, reuse="auto")
@example(meetings=TREE, limit=NOUNS, reuse="auto")
def test_a_limit_widens_a_circuit_only_for_a_higher_fidelity(target, device, level, meetings, limit, reuse):
    program, options = program_of(meetings), {"target": target, "device": device, "level": level, "reuse": reuse}
    usual = cost(program, **options)
    try:
        limited = cost(program, max_qubits=limit, **options)
    except qdcc.QdccError:
        assert usual.qubits > limit
        return
    assert limited.qubits <= limit
    assert limited.qubits <= usual.qubits or limited.fidelity > usual.fidelity


def test_spare_qubits_are_taken_only_while_they_help():
    program = program_of(TREE)
    usual, roomy = cost(program), cost(program, max_qubits=56)
    assert roomy.qubits > usual.qubits
    assert roomy.fidelity > cost(program, max_qubits=roomy.qubits - 1).fidelity
    assert cost(program_of(STAR), max_qubits=56).qubits == 2


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("target", ["quantinuum", "ibm", "logical"])
def test_a_limit_of_one_qubit(target, level):
    program = qdcc.loads("noun a, b box runs(x) scalar s { runs(a) runs(b) test(a) test(b) }")
    assert cost(program, target=target, level=level, max_qubits=1).qubits == 1


def chains(task):
    """Two texts that each pass along a row of nouns. To undo one after the other keeps every noun alive."""
    first, second = (" ".join(f"{verb}(n{i}, n{i + 1})" for i in range(11)) for verb in ("sees", "hears"))
    nouns = ", ".join(f"n{i}" for i in range(12))
    return qdcc.loads(f"noun {nouns} box sees(a, b), hears(a, b) text t {{ {first} }} text u {{ {second} }} {task}")


@pytest.mark.parametrize("target", ["quantinuum", "ibm", "logical"])
@pytest.mark.parametrize("task", ["similarity s of t, u", "question q about t { yes { u } }"])
def test_a_task_that_fits_with_another_test_is_told_so(target, task):
    with pytest.raises(qdcc.QdccError, match="needs 12 qubits") as refusal:
        cost(chains(task), target=target, max_qubits=6)
    test, qubits = re.search(r"`--test (\w+)` .* on (\d+) qubits", str(refusal.value)).groups()
    assert cost(chains(task), target=target, max_qubits=6, test=test).qubits == int(qubits)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("similarity s of t, u", {"max_qubits": 3}),
        ("similarity s of t, u", {"max_qubits": 6, "reuse": "off"}),
        ("scalar s { t u test(n11) }", {"max_qubits": 2}),
    ],
)
def test_no_test_is_named_unless_it_fits(task, options):
    with pytest.raises(qdcc.QdccError, match="but the limit is") as refusal:
        cost(chains(task), **options)
    assert "--test" not in str(refusal.value)
