"""Equal words and bodies are one object."""

import copy
import weakref
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pytest

from qdcc import UsageError
from qdcc.ir import Body, Gate, parse
from qdcc.ir.rewrites.rewire import rewire
from qdcc.ir.spiders import CNOT

JOINED = """
word <spider>(1) { h q0 }
word <cnot>(1, 1) { cx q0, q1 }
word <zero>(1) {}
word rains(1) { ry(p0) q0 }
diagram a, b
prepare rains a
prepare <spider> b
apply <cnot> a, b
test <zero> b
measure a
score outcome
"""


def turn(angle):
    return Body("turn", 1, (Gate("rx", (0,), (angle,)),))


def test_equal_values_are_one_object_however_they_were_made():
    assert turn(0.5) is turn(0.5) is not turn(0.25)
    assert replace(CNOT) is copy.deepcopy(CNOT) is CNOT is not replace(CNOT, ansatz="other")


def test_the_sign_of_a_zero_does_not_depend_on_what_was_made_before():
    assert [str(body.gates[0].angles) for body in (turn(0.0), turn(-0.0))] == ["(0.0,)", "(-0.0,)"]


def test_a_body_that_nothing_uses_is_freed():
    reference = weakref.ref(turn(0.123))
    assert reference() is None


def test_a_list_of_gates_is_refused_by_name():
    with pytest.raises(UsageError, match=r"`Body` .* must be tuples"):
        Body("listed", 1, [Gate("h", (0,))])


def test_spiders_are_recognised_once_parsed_and_in_another_process():
    diagram = parse(JOINED)
    expected = parse("word rains(1) { ry(p0) q0 }; diagram a; prepare rains a; measure a; score outcome")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(rewire, diagram).result() == rewire(diagram) == expected
