"""A long contraction reports its progress as it goes, and a log gets an estimate."""

from itertools import count, pairwise

import pytest

import qdcc
from benchmarks.workloads import random_source
from qdcc.cli.progress_lines import ProgressLines
from qdcc.exact.planner import Planner
from tests.helpers import close, run_command

SOURCE = random_source(10, 60, 1, 0)
STORY = qdcc.loads(SOURCE)


@pytest.fixture
def all_is_long(monkeypatch):
    monkeypatch.setattr("qdcc.exact.scores._QUICK", 0)
    monkeypatch.setattr("qdcc.exact.meter._LEAST_REPORT", 0)


def assert_steady(calls):
    [total] = {total for _, total in calls}
    amounts = [done for done, _ in calls]
    assert (amounts[0], amounts[-1]) == (0, total)
    assert all(0 <= later - earlier <= total / 2 for earlier, later in pairwise(amounts))


@pytest.mark.parametrize(
    ("options", "long_piece"),
    [({}, 0), ({"jobs": 2}, 0), ({"jobs": 2}, 1e99)],
    ids=["whole", "threads", "processes"],
)
def test_one_contraction_reports_many_times(all_is_long, monkeypatch, options, long_piece):
    wanted, calls = qdcc.evaluate(STORY, random_weights=0)["q0"].scores, []
    monkeypatch.setattr("qdcc.exact.contract._LONG_PIECE", long_piece)
    if options:  # slices, with room for two at once
        monkeypatch.setattr("qdcc.exact.scores.Planner", lambda runner, memory: Planner(runner, 2e4))
    results = qdcc.evaluate(STORY, random_weights=0, progress=lambda *call: calls.append(call), **options)
    assert results["q0"].scores == close(wanted)
    assert_steady(calls)


def test_verifying_counts_the_source_and_the_circuits_together(all_is_long):
    compilation, calls = qdcc.compile(STORY, random_weights=0, target="logical", level=0), []
    qdcc.verify(STORY, compilation, random_weights=0, progress=lambda *call: calls.append(call))
    assert calls[:2] == [(1, 3), (2, 3)]
    assert_steady(calls[2:])


def lines_for(capsys, calls):
    """Each call is a time, an amount and a total."""
    lines = ProgressLines("working", iter([0, *(time for time, _, _ in calls)]).__next__)
    for _, done, total in calls:
        lines.update(done, total)
    return capsys.readouterr().err.splitlines()


def test_the_estimate_comes_soon_and_ignores_an_earlier_stage(capsys):
    lines = lines_for(capsys, [(1, 1, 2), *((5 + 3 * done, done, 1000) for done in range(1001))])
    assert lines[0] == "working: 0.2% done, about 50 minutes left"
    assert 20 < len(lines) < 40


def test_a_short_job_says_nothing(capsys):
    assert lines_for(capsys, [(done / 10, done, 100) for done in range(101)]) == []


def test_the_command_reports_without_a_terminal(all_is_long, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("qdcc.cli.output.ProgressLines", lambda activity: ProgressLines(activity, count().__next__))
    (file := tmp_path / "story.qdc").write_text(SOURCE)
    status, out, err = run_command(capsys, "eval", file, "--random-weights", "0", "--json")
    assert (status, out.startswith("{")) == (0, True)
    assert err.startswith("contracting: ")
