"""What users stored with a release opens whole today.

Each folder here was written by the release that it is named after, and is never written again.
"""

import json
import shutil
from itertools import count
from pathlib import Path

import pytest

import qdcc
from tests.helpers import SHARED, close, needs_shared, run_command

OWN = Path(__file__).parent / "0.1.0"
FIRST = SHARED / "released/843c72d"


def shared(*values):
    return pytest.param(FIRST, *values, marks=needs_shared)


@pytest.fixture(autouse=True)
def _in_a_copy(folder, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copyfile)
    for path in (tmp_path / "copy", *(tmp_path / "copy").glob("*/")):
        path.chmod(0o755)
    monkeypatch.chdir(tmp_path / "copy")


def printed(capsys, *arguments):
    status, out, err = run_command(capsys, *arguments, "--json")
    assert status == 0, err
    return json.loads(out)


def assert_same_answers(found, stored_file):
    stored = json.loads(Path(stored_file).read_text("utf-8"))["tasks"]
    assert list(found["tasks"]) == list(stored)
    for name, task in stored.items():
        assert found["tasks"][name]["scores"] == close(task["scores"], 1e-12)
        assert found["tasks"][name]["answer"] == task["answer"]
        assert found["tasks"][name].get("shots") == task.get("shots")


@pytest.mark.parametrize(
    ("folder", "name", "weights"),
    [
        (OWN, "harbour", "harbour.weights.json"),
        (OWN, "tides", "tides.weights.json"),
        shared("stories", "weights.json"),
        shared("chores", "chores.weights.json"),
    ],
)
def test_source_and_weights_keep_their_scores(name, weights, capsys):
    assert_same_answers(printed(capsys, "eval", f"{name}.qdc", "--weights", weights), f"{name}.scores.json")


@pytest.mark.parametrize(
    ("folder", "jobs", "collected"),
    [(OWN, "ibm", "ibm.collected.json"), (OWN, "bag", "bag.collected.json"), shared("jobs", "collected.json")],
)
def test_manifests_and_job_records_keep_their_scores(jobs, collected, capsys):
    assert_same_answers(printed(capsys, "collect", jobs), collected)


@pytest.mark.parametrize("folder", [OWN])
def test_shots_on_record_are_not_ordered_again(capsys):
    submission = printed(capsys, "submit", "ibm", "--local", "--shots", 100)
    assert (submission["sent"], len(submission["earlier"])) == ([], 1)


@pytest.mark.parametrize(
    ("folder", "source", "name", "restarts", "steps"),
    [(OWN, "walks.qdc", "walks", 2, 600), shared("stories.qdc", "resumed", 4, 60_000)],
)
def test_training_goes_on_from_a_checkpoint(source, name, restarts, steps):
    checkpoint = Path(f"{name}.checkpoint.json")
    before = json.loads(checkpoint.read_text("utf-8"))["state"]["history"]
    reports = count()

    def stop_after_one_turn(done, total):
        if next(reports):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        qdcc.train(
            source, restarts=restarts, steps=steps, output=f"{name}.json", resume=True, progress=stop_after_one_turn
        )
    after = json.loads(checkpoint.read_text("utf-8"))["state"]["history"]
    assert len(after) > len(before) > 0
    assert after[: len(before)] == before
