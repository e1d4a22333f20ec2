"""The whole pipeline keeps every score, whatever the program and the options."""

from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, reject, seed
from hypothesis import strategies as st

import qdcc
from qdcc.compiler.options import CompileOptions, FeedForward, Reuse
from qdcc.compiler.width import TOO_WIDE
from qdcc.ir.gates import Affine
from qdcc.ir.readout import OverlapTest
from qdcc.testing.strategies import discourses, stories
from tests.compiler.test_joint import joint_scores
from tests.helpers import any_examples, assert_scores, close

DEVICES = {
    "quantinuum": [None, "H2-1", "Helios"],
    "ibm": [None, "sherbrooke", "miami", "guadalupe"],  # with cz, with ecr, without reset, and small with cx
    "logical": [None],
}
FEEDING_FORWARD = {"quantinuum": DEVICES["quantinuum"], "ibm": [None], "logical": []}
TESTED_ELSEWHERE = ("weights", "random_weights", "insert", "skip", "pipeline")


@st.composite
def options_for(draw, target, level, example):
    can_force = FEEDING_FORWARD[target] and level >= 2
    feed_forward = draw(st.sampled_from(get_args(FeedForward) if can_force else ["auto", "off"]))
    is_forced = feed_forward == "on"
    test = draw(st.sampled_from(get_args(OverlapTest)))
    return {
        "target": target,
        "feed_forward": feed_forward,
        "device": draw(st.sampled_from((FEEDING_FORWARD if is_forced else DEVICES)[target])),
        "level": level,
        "test": test,
        "reuse": draw(st.sampled_from(get_args(Reuse))),
        "max_qubits": draw(st.none() | st.integers(3, 9)),
        "symbolic": target == "logical" and test != "joint" and draw(st.booleans()),
        "tasks": [draw(st.sampled_from(list(example.scores)))],
    }


def with_angles(compiled, parameters):
    def bound(gate):
        return gate._replace(angles=tuple(a.at(parameters) if isinstance(a, Affine) else a for a in gate.angles))

    return replace(compiled.circuit, gates=tuple(map(bound, compiled.circuit.flattened().gates)))


@pytest.mark.parametrize("target", DEVICES)
def test_the_whole_pipeline_preserves_scores(target):
    tried = Counter()

    @given(example=st.one_of(any_examples, stories(), discourses()), data=st.data())
    def preserves_scores(level, example, data):
        options, words = data.draw(options_for(target, level, example)), example.weights["words"]
        assert {*options, *TESTED_ELSEWHERE} == set(CompileOptions.__annotations__)
        try:
            weights = None if options["symbolic"] else words
            compilation = qdcc.compile(qdcc.loads(example.source), weights=weights, **options)
        except qdcc.QdccError as error:
            if error.diagnostics[0].kind is not TOO_WIDE or not (options["max_qubits"] or options["device"]):
                raise
            reject()
        parameters = [words[key][index] for key, index in compilation.parameters if options["symbolic"]]
        for compiled in compilation:
            if compiled.is_joint:
                assert joint_scores(compilation, compiled.task) == close(example.scores[compiled.task], 1e-8)
            else:
                assert_scores(with_angles(compiled, parameters), example, compiled.task, compiled.label, 1e-8)
            assert compiled.cost.qubits <= (options["max_qubits"] or compiled.cost.qubits)
            assert not (options["reuse"] == "off" and compiled.cost.resets)
        tried.update((name, options[name]) for name in ("device", "level", "test", "reuse", "feed_forward"))
        tried["discourse"] += compilation.circuits[0].circuit.outcome > 0
        tried["limited"] += options["max_qubits"] is not None

    # Hypothesis's draws come in clusters, so one long run can miss a level or a device altogether.
    for level in range(4):
        seed(level)(preserves_scores)(level)
    choices = {"device": DEVICES[target], "level": range(4), "test": get_args(OverlapTest), "reuse": get_args(Reuse)}
    choices["feed_forward"] = get_args(FeedForward) if FEEDING_FORWARD[target] else ["auto", "off"]
    wanted = [(name, value) for name, values in choices.items() for value in values]
    assert [case for case in [*wanted, "discourse", "limited"] if not tried[case]] == []
