"""`check_pass`, on passes that are right and on passes with planted bugs."""

import json
import re
import subprocess
import sys
from textwrap import dedent

import pytest
from pytket.circuit import Circuit as PytketCircuit
from pytket.circuit import OpType
from pytket.passes import CustomPass, RemoveRedundancies

import qdcc
from qdcc.ir.diagram import Op
from qdcc.ir.gates import Gate
from qdcc.testing import PassFailure, check_pass, diagrams, score, stories
from tests.helpers import close
from tests.testing.planted import WRONG, cancel, drop_ancillas, merge_rotations

QUICK = {"examples": 12, "target": "logical"}


def failure_of(*arguments, **options):
    with pytest.raises(PassFailure) as caught:
        check_pass(*arguments, **options)
    return caught.value


@pytest.mark.parametrize(("wrong", "after"), WRONG.values(), ids=WRONG)
def test_the_defaults_catch_a_planted_bug_in_a_few_lines(wrong, after):
    failure = failure_of(wrong, after)
    assert len(failure.source.split("model {")[1].splitlines()) <= 9  # a custom circuit stands before the model
    assert "changes a score" in str(failure)
    assert score(failure.before, failure.words) != close(score(failure.after, failure.words), 1e-7)


def test_the_report_alone_reproduces_both_scores(tmp_path):
    wrong, after = WRONG["exchanged wires"]
    report = str(failure_of(wrong, after, test="bell"))
    assert "`--test bell`" in report
    source, weights = (dedent(section.split(":\n", 1)[1]) for section in report.split("\n\n")[1:3])
    (tmp_path / "weights.json").write_text(weights)
    assert max(len(str(angle)) for angles in json.loads(weights)["words"].values() for angle in angles) <= 4
    options = {"weights": tmp_path / "weights.json", "test": "bell", "target": "logical"}
    found = [
        score(qdcc.compile(qdcc.loads(source), insert=insert, **options).circuits[0].circuit)
        for insert in ({}, {after: wrong})
    ]
    assert found == close([float(number) for number in re.findall(r"the pass: (\S+)", report)], 1e-6)


def test_a_seed_gives_one_report():
    first, again, other = (str(failure_of(drop_ancillas, "lower", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("right", "after"), [(cancel, "lower"), (merge_rotations, "expand")])
def test_a_right_pass_fires(right, after):
    assert 3 <= check_pass(right, after, **QUICK) < 12


def test_more_programs_are_tried_until_the_pass_has_fired_enough():
    assert check_pass(qdcc.Pass("undo", cancel), "lower", firings=15, **QUICK) == 15
    with pytest.raises(AssertionError, match="fired on 0 of 25 programs"):
        check_pass(cancel, "lower", fired=lambda before, after: False, **QUICK)


@pytest.mark.parametrize(
    ("idle", "after"),
    [
        (lambda diagram: diagram.with_steps(list(diagram.steps)), "lower"),
        (cancel, "cancel"),
        (CustomPass(lambda circuit: circuit), "expand"),
    ],
    ids=["a copy", "work that is done", "pytket"],
)
def test_a_pass_that_never_changes_anything_fails(idle, after):
    with pytest.raises(AssertionError, match="never changed anything"):
        check_pass(idle, after, **QUICK)


def test_a_crash_is_shrunk_and_keeps_its_cause():
    def crash(diagram):
        return diagram.with_steps(step for step in diagram.steps if 1 / (3 - len(step.wires)))

    failure = failure_of(crash, "lower")
    assert "ZeroDivisionError" in str(failure)
    assert isinstance(failure.__cause__.__cause__, ZeroDivisionError)
    assert sum(step.op is Op.APPLY for step in failure.before.steps) == 1


@pytest.mark.parametrize(
    ("wrong", "after", "cause"),
    [
        (lambda diagram: None, "lower", "must return a `Diagram`"),
        (lambda diagram: diagram.with_steps(diagram.steps[1:]), "lower", "before it is opened"),
        (lambda circuit: circuit.with_gates([Gate("cx", (0, 0)), *circuit.gates]), "expand", "twice"),
    ],
)
def test_an_ill_formed_result_is_a_failure(wrong, after, cause):
    assert cause in str(failure_of(wrong, after, **QUICK))


def test_a_result_that_the_device_cannot_run_is_a_failure():
    def reset_first(circuit):
        return circuit.with_gates([Gate("reset", (0,)), *circuit.gates])

    device = qdcc.Device("plain", 20, gates=["u", "cz"])
    assert "has a reset" in str(failure_of(reset_first, "synthesise", device=device, level=0, examples=2))


def test_a_fault_of_an_earlier_pass_is_not_blamed_on_this_one():
    failure = failure_of(merge_rotations, "expand", insert={"lower": drop_ancillas}, **QUICK)
    assert "wrong already before the pass `merge_rotations`" in str(failure)


def test_pytket_passes_are_checked():
    def without_rz(circuit):
        kept = PytketCircuit()
        for qubit in circuit.qubits:
            kept.add_qubit(qubit)
        for bit in circuit.bits:
            kept.add_bit(bit)
        for command in circuit.get_commands():
            if command.op.type != OpType.Rz:
                kept.add_gate(command.op, command.args)
        return kept

    assert check_pass(RemoveRedundancies(), "expand", examples=4, target="logical") > 0
    assert "changes a score" in str(failure_of(CustomPass(without_rz), "expand", **QUICK))


def test_programs_that_do_not_fit_are_passed_over():
    assert 0 < check_pass("native", target="logical", max_qubits=2, examples=12) < 12


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((cancel,), {}, "which pass this one follows"),
        ((cancel, "light_cone"), {}, "light-cone"),
        ((cancel, "light-cone"), {"level": 0}, "does not run at -O0"),
        ((RemoveRedundancies(), "lower"), {}, "needs a circuit"),
        ((3, "lower"), {}, "a pass is a function"),
        ((cancel, "lower"), {"weights": {}}, "no option `weights`"),
        ((cancel, "lower"), {"firings": 0}, "from 1 up"),
        ((cancel, "lower"), {"tolerance": float("inf")}, "below 1"),
        ((cancel, "lower"), {"programs": stories}, "must be a strategy"),
        ((cancel, "lower"), {"programs": diagrams()}, "must give programs"),
    ],
)
def test_a_wrong_call_is_no_failure_of_the_pass(arguments, options, message):
    with pytest.raises(qdcc.UsageError, match=message):
        check_pass(*arguments, **options)


def test_without_the_extra_the_message_names_it():
    code = "import sys; sys.modules['hypothesis'] = None; import qdcc; qdcc.testing"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "needs the extra `testing`" in said.splitlines()[-1]
