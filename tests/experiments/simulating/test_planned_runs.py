"""`qdcc run` with a planner, from source to the bill."""

import json
import re
from dataclasses import replace

import pytest
from pytket import OpType
from pytket.qasm import circuit_from_qasm

import qdcc
from tests.helpers import ROOT, close, run_command

WEIGHTS = ROOT / "examples/following.weights.json"
STORIES = qdcc.following(8, actors=range(2, 4), seed=3)
EVERY_KIND = qdcc.loads(r"""
    model { ansatz = sim4(layers = 1) }
    noun Ann, Ben, Cy
    box sees(a, b), helps(a, b)
    text one { sees(Ann, Ben) helps(Ben, Cy) }
    text two { helps(Ann, Ben) }
    question same about one { sees { sees(Ann, Ben) } helps { helps(Ben, Ann) } }
    question apart about one { Ben { sees(Ann, Ben) } Cy { sees(Ann, Cy) } }
    similarity alike of one, two
    closest nearest to one among two, one
    scalar still { one test(Ann) }
    word tide, moon : !@n
    word rises : n\s
    word pulls : n\s/n
    word it : @n\n = cap
    discourse told { moon pulls tide. }
    bag night { 3: moon rises. tide rises. 0: moon pulls tide. }
    resolve what { moon pulls tide. it rises. }
""")


def bill_of(folder):
    """Quantinuum's price, from the files alone."""
    total = 0
    for entry in json.loads((folder / "programs.json").read_text()):
        circuit = circuit_from_qasm(folder / entry["file"])
        count = circuit.n_gates_of_type
        spam = circuit.n_qubits + count(OpType.Measure) + count(OpType.Reset)
        total += 5 + entry["shots"] * (count(OpType.PhasedX) + 10 * count(OpType.ZZPhase) + 5 * spam) / 5000
    return total


@pytest.mark.parametrize(
    ("options", "rounds"),
    [("--budget 40", 3), ("--until-called --rounds 2", 2), ("--shots 20", 1), ("--shots 20 --stitch", 1)],
)
def test_the_kept_programs_add_up_to_the_bill(options, rounds, tmp_path, capsys):
    (tmp_path / "walks.qdc").write_text(STORIES)
    arguments = "run", tmp_path / "walks.qdc", "--weights", WEIGHTS, "--noise", "--keep", tmp_path / "kept", "--json"
    status, out, err = run_command(capsys, *arguments, *options.split())
    assert status == 0, err
    document = json.loads(out)
    assert document["spent"] == close(bill_of(tmp_path / "kept"))
    assert (document["unit"], 1 <= document["rounds"] <= rounds) == ("HQC", True)
    assert document["accuracy"] > 0.9
    assert (document["spent"] > 5 * 16) == (options == "--shots 20")  # a fee for each circuit
    if "budget" in options:
        assert document["history"][-1]["spent"] == document["spent"] <= 40


@pytest.mark.parametrize("goal", [{"budget": 300}, {"until_called": True}])
def test_every_kind_of_task_is_scored(goal):
    exact, result = qdcc.evaluate(EVERY_KIND, random_weights=2), qdcc.run(EVERY_KIND, random_weights=2, **goal)
    assert list(result.scores) == list(EVERY_KIND.tasks)
    for task, intervals in result.intervals.items():
        for label, (low, high) in intervals.items():
            assert low - 1e-9 <= exact[task].scores[label] <= high + 1e-9
        assert result.too_close[task] or result[task].answer == exact[task].answer
    assert sum(result.too_close.values()) <= 4
    assert result.spent <= goal.get("budget", result.spent)


def test_the_planner_does_not_see_what_is_expected():
    unlabelled = re.sub(r" expects \w+", "", STORIES)
    first, second = (qdcc.run(qdcc.loads(source), weights=WEIGHTS, budget=30) for source in (STORIES, unlabelled))
    assert (first.accuracy is None, second.accuracy is None) == (False, True)
    assert (first.looks, first.spent) == (second.looks, second.spent)


def test_a_question_gets_the_cheaper_circuits_unless_a_test_is_named():
    program = qdcc.loads(STORIES)
    longest = replace(
        program, tasks={"q": replace(max(program.tasks.values(), key=lambda t: len(t.text.actions)), name="q")}
    )
    assert list(qdcc.run(longest, weights=WEIGHTS, budget=20).looks[0]) == [("q", "joint")]
    assert list(qdcc.run(longest, weights=WEIGHTS, budget=20, test="inverse").looks[0]) == [("q", "yes"), ("q", "no")]


@pytest.mark.parametrize("options", [{"shots": 200_000}, {"epsilon": 0.01}])
def test_a_joint_circuit_with_fixed_shots_gives_every_score(options):
    chosen = {"random_weights": 2, "tasks": ["same"]}
    result = qdcc.run(EVERY_KIND, test="joint", **chosen, **options)
    assert result.scores["same"] == close(qdcc.evaluate(EVERY_KIND, **chosen)["same"].scores, 0.01)
    assert list(result.to_json()["tasks"]["same"]["shots"]) == ["sees", "helps"]


@pytest.mark.parametrize(
    ("options", "unit"), [({"target": "ibm", "budget": 10}, "s"), ({"target": "logical", "budget": 400}, "shots")]
)
def test_a_budget_is_in_the_devices_own_unit(options, unit):
    result = qdcc.run(qdcc.loads(STORIES), weights=WEIGHTS, tasks=["q0", "q1", "q2"], **options)
    assert (result.unit, result.accuracy) == (unit, 1)
    assert 0 < result.spent <= options["budget"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 50, "shots": 10}, "choose the shots"),
        ({"until_called": True, "epsilon": 0.1}, "choose the shots"),
        ({"plot": "never.svg"}, "needs tasks with `expects`"),
        ({"rounds": 3}, "`rounds` goes with"),
        ({"stitch": True, "epsilon": 0.1}, "does not go with `epsilon`"),
    ],
)
def test_options_that_clash(options, message):
    with pytest.raises(qdcc.UsageError, match=message):
        qdcc.run(EVERY_KIND, random_weights=2, **options)
