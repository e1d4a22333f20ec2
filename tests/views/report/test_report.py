"""`qdcc report`."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.stats import binomtest

import qdcc
from qdcc.api.reporting import report
from qdcc.views.report.choices import plot_run
from qdcc.views.report.stories import bins_of, story_sizes
from tests.helpers import run_command
from tests.views.drawing.samples import AWKWARD, LEXICON

SOURCE = """
noun Ann, Bob, Cal  box hums(a), naps(a), meets(a, b)
text twice(a) { hums(a) hums(a) }
text short { twice(Ann) }
text long { meets(Ann, Bob) meets(Bob, Cal) naps(Ann) naps(Bob) }
""" + "".join(
    f"question {task} about {text} expects yes {{ yes {{ hums(Cal) }} no {{ naps(Cal) }} }}\n"
    for task, text in [("a", "short"), ("b", "short"), ("c", "long"), ("d", "long")]
)
PROGRAM = qdcc.loads(SOURCE)


def document(answers=("yes", "yes", "yes", None), **rest):
    return {
        "tasks": {task: {"answer": answer, "expects": "yes"} for task, answer in zip("abcd", answers, strict=True)},
        **rest,
    }


HISTORY = [
    {"spent": 10, "right": 1, "labelled": 4, "called": 0},
    {"spent": 25.5, "right": 3, "labelled": 4, "called": 2},
]
PLANNED = document(spent=25.5, unit="HQC", history=HISTORY)


def columns(result, *names):
    return [tuple(row[name] for name in names) for row in result.to_json()["rows"]]


def svg_words(svg):
    return set(ElementTree.fromstring(svg).itertext())


def test_by_size_an_unscored_task_is_wrong_and_intervals_are_exact():
    result = report([document(), document(["no"] * 4)], program=PROGRAM, confidence=0.9)
    expected = [("run 1", 1, 2, 2), ("run 1", 3, 1, 2), ("run 2", 1, 0, 2), ("run 2", 3, 0, 2)]
    assert columns(result, "run", "smallest", "right", "labelled") == expected
    for right, labelled, *interval in columns(result, "right", "labelled", "low", "high"):
        assert interval == pytest.approx(list(binomtest(right, labelled).proportion_ci(0.9, "exact")))


def test_by_cost_a_planned_run_is_a_curve_and_any_other_a_point():
    runs = [PLANNED, document(spent=99, unit="HQC"), document(spent={"HQC": 7.5}), document()]
    result = report(runs, names=["planned", "fixed", "device", "exact"])
    assert (result.by, result.unit) == ("cost", "HQC")
    assert columns(result, "run", "round", "spent", "right", "called") == [
        ("planned", 1, 10, 1, 0),
        ("planned", 2, 25.5, 3, 2),
        ("fixed", 1, 99, 3, None),
        ("device", 1, 7.5, 3, None),
        ("exact", 1, None, 3, None),
    ]
    assert {"Cost (HQC)", "planned", "exact"} <= svg_words(result.to_bytes("svg"))


def test_results_give_the_same_report_as_their_json():
    for result in (qdcc.evaluate(PROGRAM, random_weights=1), qdcc.run(PROGRAM, random_weights=1, shots=50, level=0)):
        made = report(result, program=PROGRAM, bins=1)
        assert made == report(json.loads(json.dumps(result.to_json())), program=PROGRAM, bins=1)
        assert columns(made, "smallest", "largest", "accuracy") == [(1, 3, result.accuracy)]


def test_sizes_count_the_story_alone():
    assert story_sizes(PROGRAM, "nouns") == {"a": 1, "b": 1, "c": 3, "d": 3}
    assert story_sizes(PROGRAM, "sentences") == {"a": 1, "b": 1, "c": 4, "d": 4}
    sentences = "{ Ann sees Bob. She[Ann] sees the dog. Bob naps. }"
    discourses = qdcc.loads(f"{LEXICON} discourse d {sentences} bag b {sentences}")
    assert story_sizes(discourses, "nouns") == story_sizes(discourses, "sentences") == {"d": 3, "b": 3}


@pytest.mark.parametrize(
    ("sizes", "most", "expected"),
    [
        ([3, 2, 900, 3], 10, [(2, 2), (3, 3), (900, 900)]),
        (range(9, 31), 10, [(9, 10), (11, 15), (16, 20), (21, 25), (26, 30)]),
        ([0, 1, 2, 3, 4, 1000], 3, [(0, 2), (3, 4), (1000, 1000)]),
        ([0, 7, 1000], 1, [(0, 1000)]),
    ],
)
def test_bins(sizes, most, expected):
    assert [(span[0], span[-1]) for span in bins_of(sizes, most)] == expected


def test_names_stay_text():
    names = [*AWKWARD, "_first", "=1+1", r"$\frac$", "猫"]
    result = report([PLANNED] * len(names), names=names)
    assert set(names) <= svg_words(result.to_bytes("svg"))
    assert {row["run"] for row in csv.DictReader(result.to_csv().splitlines())} == {*names, "'=1+1"} - {"=1+1"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.qdc").write_text(SOURCE)
    Path("run.json").write_text(json.dumps(PLANNED), "utf-8-sig")


def test_the_command_writes_each_file(folder, capsys):
    Path("old").mkdir()
    Path("old/run.json").write_text(json.dumps(document()))
    outputs = ["-o", "a.png", "-o", "a.PDF", "-o", "a.csv", "--style", "monochrome"]
    status, out, _ = run_command(capsys, "report", "run.json", "old/run.json", "--program", "p.qdc", "--json", *outputs)
    rows = json.loads(out)["rows"]
    assert (status, [row["run"] for row in rows]) == (0, ["run.json"] * 2 + ["old/run.json"] * 2)
    saved = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [float(row["low"]) for row in saved] == [row["low"] for row in rows]
    assert Path("a.PDF").read_bytes().startswith(b"%PDF")
    pixels = imread("a.png")[..., :3]
    assert np.ptp(pixels, axis=2).max() == 0 < np.ptp(pixels)
    assert "75.0%   19.4% to 99.4%" in run_command(capsys, "report", "run.json")[1]


@pytest.mark.parametrize(("run", "axis"), [(PLANNED, "Cost (HQC)"), (document(), "Nouns in the story")])
def test_a_run_plots_itself(run, axis, tmp_path):
    plot_run(run, PROGRAM, tmp_path / "run.svg")
    assert axis in svg_words((tmp_path / "run.svg").read_bytes())


@pytest.mark.parametrize(
    ("other", "options", "status", "said"),
    [
        ([], "", 1, "`other.json` is not the result of a run: it has no `tasks`"),
        ({"tasks": {"a": 1}}, "", 1, "the task `a` has no `answer`"),
        ({"tasks": {"a": {"answer": "no"}}}, "", 1, "no task has a right answer"),
        (document(spent=float("nan"), unit="HQC"), "", 1, "not an amount"),
        ({**PLANNED, "history": [{**HISTORY[0], "right": 5}]}, "", 1, "no possible counts"),
        (document(spent={"seconds": 1}), "", 1, "cannot share an axis"),
        (document(spent={"seconds": 1, "HQC": 2}), "", 1, "no one cost"),
        ({"tasks": {"z": {"answer": "no", "expects": "no"}}}, "--program p.qdc", 1, "has no task `z`"),
        ({"tasks": {"a": {"answer": "no", "expects": "no"}}}, "--program p.qdc", 1, "expects `no` in the run"),
        (document(), "--by size", 2, "--program FILE"),
        (document(), "--name one", 2, "one name for each run"),
        (document(), "--bins 0", 2, "at least 1"),
        (document(), "--confidence 95", 2, "below 1"),
        (document(), "-o run.json", 2, "should end in"),
        (document(), "run.json", 2, "given twice"),
    ],
)
def test_bad_input_names_its_cause(other, options, status, said, folder, capsys):
    Path("other.json").write_text(json.dumps(other))
    found, _, err = run_command(capsys, "report", "run.json", "other.json", "-o", "a.csv", *options.split())
    assert (found, said in err, Path("a.csv").exists()) == (status, True, False), err


def test_runs_without_a_cost_have_no_report_by_cost():
    with pytest.raises(qdcc.QdccError, match="no run has a cost"):
        report(document())
