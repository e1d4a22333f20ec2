from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qdcc.api.proving import prove
from qdcc.language.sllm.proofs import Proof, Rule
from qdcc.language.sllm.proving import NO_PROOF, OVER_BUDGET
from qdcc.language.sllm.verify import is_proof
from qdcc.language.syntax.parser import parse_sequent
from qdcc.support.diagnostics import QdccError, UsageError
from tests.language.sllm import naive

ANAPHORA = r"!@n, n\s, @n\n, n\s -> s*s"
EVERY_RULE = [ANAPHORA, r"n/n, n*(n\s) -> s", r"n -> s/(n\s)", r"n -> (s/n)\s", "!@n -> !n", "a, @b -> b*a"]


def readings_of(sequent, **options):
    try:
        return prove(sequent, most=10_000, **options).readings
    except QdccError as error:
        if error.diagnostics[0].kind is not NO_PROOF:
            raise
        return ()


def agrees_with_naive_search(sequent, k0, nonempty):
    found = [
        frozenset(tuple((at.formula, at.wire, at.copies) for at in link) for link in reading.links)
        for reading in readings_of(sequent, k0=k0, nonempty=nonempty)
    ]
    return len(found) == len(set(found)) and set(found) == naive.linkings_of(sequent, k0, nonempty)


@settings(max_examples=8 * settings().max_examples)
@given(naive.sequents(), st.integers(1, 2), st.booleans())
def test_the_readings_are_those_of_a_naive_search(sequent, k0, nonempty):
    assert agrees_with_naive_search(sequent, k0, nonempty), str(sequent)


@pytest.mark.parametrize(
    ("sequent", "count"),
    [
        (r"n, n\s/n, n -> s", 1),
        (r"n\s, n -> s", 0),
        (r"n\s, @n -> s", 1),
        (r"s/(n\s), n\s/n, (s/n)\s -> s", 2),
        (r"n/n, n, n\n -> n", 2),
        (r"n\n/(s/@n), n, n\s/n, s\s -> n\n", 1),
        (r"n\n/(s/n), n, n\s/n, s\s -> n\n", 0),
        (r"a\b, @a/c, c -> b", 1),
        ("!a -> a*a", 1),
        ("!a -> a*a*a", 0),
        ("!a, b -> b", 0),
        ("!a -> !a*!a", 0),
        ("!!a -> !a*a", 1),
        ("!@a -> a*a", 2),
        ("a -> @a", 0),
        ("@a -> @@a", 0),
        ("@a, @b -> @(a*b)", 0),
        ("@(a*b), c -> c*a*b", 1),
        ("@(a*b), c -> a*c*b", 0),
        ("-> a/a", 1),
        (ANAPHORA, 2),
    ],
)
def test_known_sequents(sequent, count):
    assert len(readings_of(sequent, k0=2)) == count
    assert agrees_with_naive_search(parse_sequent(sequent), 2, False)


def test_lambeks_restriction_keeps_a_modifier_from_taking_nothing():
    counts = [len(readings_of("(n/n)/(n/n), n/n, n -> n", nonempty=nonempty)) for nonempty in (False, True)]
    assert counts == [2, 1]


def test_the_checker_refuses_every_spoilt_step():
    steps = [step for sequent in EVERY_RULE for step in prove(sequent).readings[0].proof.steps()]
    assert {step.rule for step in steps} == set(get_args(Rule))
    stray = parse_sequent("x -> x")
    for step in steps:
        context, goal = step.conclusion
        spoilt = [replace(step, rule=rule) for rule in get_args(Rule) if rule != step.rule]
        spoilt += [replace(step, premises=(*step.premises, Proof("I", stray)))]
        spoilt += [replace(step, conclusion=stray._replace(antecedent=context))]
        for i in range(len(context)):
            changed = (*context[:i], stray.succedent, *context[i + 1 :])
            spoilt.append(replace(step, conclusion=stray._replace(antecedent=changed, succedent=goal)))
        assert is_proof(step, step.conclusion, 3)
        assert not any(is_proof(other, other.conclusion, 3) for other in spoilt), step


def test_the_checker_minds_the_bound_the_sequent_and_what_may_move():
    proof = prove("!a -> a*a*a").readings[0].proof
    assert [is_proof(proof, proof.conclusion, k0) for k0 in (2, 3)] == [False, True]
    assert not is_proof(proof, parse_sequent("!a -> a"), 3)
    swapped = parse_sequent("b, a -> a*b")
    assert not is_proof(Proof("perm", swapped, (prove("a, b -> a*b").readings[0].proof,), 0, 1), swapped, 3)


@pytest.mark.parametrize(
    ("sequent", "cause"),
    [
        (r"n, n\s/n -> s", r"formula 2 (`n\s/n`) is missing an argument `n` on its right"),
        (r"n, n\s, n -> s", "the `n` of formula 3 (`n`) is left over"),
        ("n -> n*s", "`s` is still missing"),
        ("!a -> a*a*a*a", "1 `a` missing when k0 is 3"),
        ("@a, b -> b", "1 `a` left over"),
        ("a -> @a", "modalities give no `@a`"),
        ("-> a", "1 `a` missing"),
    ],
)
def test_a_failure_names_the_type(sequent, cause):
    with pytest.raises(QdccError) as failure:
        prove(sequent)
    assert cause in str(failure.value)


@pytest.mark.parametrize(("sequent", "budget"), [(ANAPHORA, 20), ("s" + r", s\s" * 600 + " -> s", 10**6)], ids=[0, 1])
def test_a_search_stops_at_its_budget_or_depth(sequent, budget):
    with pytest.raises(QdccError) as failure:
        prove(sequent, budget=budget)
    assert failure.value.diagnostics[0].kind is OVER_BUDGET


def test_only_the_readings_asked_for_are_made():
    proved = prove("n" + r", n\n/n, n" * 20 + " -> n", most=3, budget=50_000)
    assert (len(proved.readings), proved.more) == (3, True)


@pytest.mark.parametrize("call", [{"k0": 0}, {"k0": 10**6}, {"most": 0}, {"budget": 1.5}, {"sequent": None}])
def test_wrong_calls(call):
    with pytest.raises(UsageError, match=next(iter(call))):
        prove(**{"sequent": "a -> a", **call})
