"""The reference's scores of programs, diagrams and circuits, on what the strategies give."""

from math import cos, sin

import pytest
from hypothesis import given, settings

import qdcc
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram, Op, Step, Wire
from qdcc.ir.gates import Affine, Body, Gate
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.ir.word import Template, Word
from qdcc.testing import circuits, diagrams, discourses, programs, score
from tests.helpers import close

TILT = Word("tilt", (1,), 0, Template((Gate("ry", (0,), (Affine(0.0, ((0, 1.0),)),)),), 1))
ZERO = Word("zero", (1,), 0, Template((), 0))


def test_a_diagram_worked_on_paper():
    """A cap, a tilt on one half and a cup give the squared trace of the tilt, over 4."""
    wires = (Wire("a", 1), Wire("b", 1))
    loop = Diagram(wires, (Step(Op.CAP, (0, 1)), Step(Op.APPLY, (0,), TILT), Step(Op.CUP, (0, 1))))
    assert score(loop, {"tilt": [1.0]}) == close(cos(0.5) ** 2)
    steps = (Step(Op.PREPARE, (0,), ZERO), Step(Op.APPLY, (0,), TILT, inverse=True), Step(Op.TEST, (0,), TILT))
    assert score(Diagram(wires, steps), qdcc.Weights({"tilt": [1.0]})) == close(cos(1.0) ** 2)
    with pytest.raises(ValueError, match="`tilt` needs 1"):
        score(loop, {})


def test_a_gate_is_defined_by_its_body_and_passes_its_condition_on():
    flip = Gate("flip", (1,), (0.2,), bit=1, body=Body("flip", 1, (Gate("x", (0,)),)))
    gates = (Gate("ry", (0,), (1.0,)), Gate("measure", (0,), bit=1), flip, Gate("measure", (1,), bit=0))
    assert score(Circuit(2, 1, gates)) == close(1 - sin(0.5) ** 2)


@settings(max_examples=15)
@given(programs())
def test_a_programs_scores_are_those_that_qdcc_evaluates(example):
    found = qdcc.evaluate(qdcc.loads(example.source), weights=example.words)
    assert score(example) == example.scores
    for name, scores in example.scores.items():
        assert list(found.tasks[name].scores.values()) == close(list(scores.values()), 1e-7)


@settings(max_examples=15)
@given(diagrams())
def test_a_diagram_needs_no_weights_to_be_compared_with_its_rewrite(diagram):
    assert score(light_cone(diagram)) == close(score(diagram))


@settings(max_examples=5)
@given(circuits("native", of=discourses(), device=qdcc.Device("ions", 30, gates=["r", "rxx"]), level=1))
def test_circuits_come_from_the_pass_and_the_device_that_are_named(circuit):
    assert {gate.name for gate in circuit.gates} <= {"r", "rxx", "measure"}
    assert sum(score(circuit)) == close(1)


def test_a_pass_that_gives_the_other_form_is_refused():
    with pytest.raises(qdcc.UsageError, match="does not give a diagram"):
        diagrams("expand")
    with pytest.raises(qdcc.UsageError, match="does not give a circuit"):
        circuits("lower")
