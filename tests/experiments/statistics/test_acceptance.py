import numpy as np
import pytest
from scipy.stats import binom

import qdcc
from qdcc.experiments.simulating.simulate import topped_up
from qdcc.experiments.statistics.acceptance import score_bounds
from qdcc.experiments.statistics.estimates import Discourse, estimates_of
from qdcc.experiments.statistics.intervals import tally_of
from qdcc.experiments.statistics.passing import shots_to_accept
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring
from tests.helpers import close


def bag(*weights):
    return Scoring(("a", "b"), tuple(map(str, range(len(weights)))), 2, weights)


def estimated(scoring, *hits, ideal=None):
    tallies = {("t", part): tally_of(own, 1000, Readout.OUTCOME) for part, own in zip(scoring.parts, hits, strict=True)}
    discourse = Discourse(scoring, dict.fromkeys(scoring.parts, ideal), {})
    return estimates_of(tallies, {"t": "a"}, 0.95, {"t": discourse})


@pytest.mark.parametrize("weights", [(0.5, 0.5), (0.9, 0.1), (1.0, 0.0)])
def test_a_bags_interval_covers_at_its_stated_rate_whatever_its_parts(weights):
    sizes = (10, 25)
    low, high = np.array(
        [
            score_bounds(bag(*weights), [tally_of([k, n - k], 99, Readout.OUTCOME) for k, n in pairs], 0.025)["a"]
            for i, j in np.ndindex(11, 26)
            for pairs in [zip((i, j), sizes, strict=True)]
        ]
    ).T
    grid = np.linspace(0, 1, 21)
    first, second = (binom.pmf(np.arange(n + 1), n, grid[:, None]) for n in sizes)
    for i, j in np.ndindex(21, 21):
        score = np.dot(weights, grid[[i, j]])
        assert np.kron(first[i], second[j])[(low <= score) & (score <= high)].sum() >= 0.95


def test_an_answer_rests_on_the_accepted_shots_and_not_on_all():
    assert [estimated(bag(1.0), hits).too_close["t"] for hits in ([12, 8], [600, 400])] == [True, False]
    assert not estimated(bag(*[1 / 50] * 50), *[[12, 8]] * 50).too_close["t"]  # many parts add up


@pytest.mark.parametrize("hits", [[0, 0], [9, 0]])
def test_one_starved_part_leaves_a_task_without_an_answer(hits):
    result = estimated(bag(0.5, 0.5), [900, 0], hits)
    task = result.to_json()["tasks"]["t"]
    assert [task[key] for key in ("scores", "answer", "margin", "intervals", "too_close")] == [None] * 5
    assert (task["correct"], result.accuracy, result.scores, task["accepted"]) == (
        False,
        0,
        {},
        {"0": 900, "1": hits[0]},
    )
    assert f"{'about' if hits[0] else 'at least'} {task['shots_needed']:,} shots" in str(result.warnings[0])
    assert result.to_csv().splitlines()[1] == "t,,,,,a"
    assert estimated(bag(1.0, 0.0), [900, 0], hits).scores == {"t": {"a": 1, "b": 0}}


def test_advice_trusts_the_ideal_chance_only_if_the_shots_agree():
    needed = [estimated(bag(1.0), [2, 0], ideal=ideal).shortfalls["t"].shots_needed for ideal in (0.001, 0.5)]
    assert needed == [shots_to_accept(10, 0.001), shots_to_accept(10, 0.002)]


@pytest.mark.parametrize("target", ["logical", "quantinuum", "ibm"])
def test_shots_agree_with_the_exact_scores(discourses, target):
    exact = qdcc.evaluate(discourses, random_weights=1)
    result = qdcc.run(discourses, random_weights=1, target=target, shots=10**7, confidence=0.9999)
    for task, wanted in exact.tasks.items():
        assert result.intervals[task].keys() == wanted.scores.keys()
        assert all(
            low <= wanted.scores[label] <= high < low + 0.05 for label, (low, high) in result.intervals[task].items()
        )
        assert [part.pass_chance for part in result[task].parts] == close([p.pass_chance for p in wanted.parts], 0.002)


@pytest.mark.parametrize("noise", [False, True])
def test_epsilon_takes_shots_until_enough_are_accepted(discourses, noise):
    result = qdcc.run(discourses, random_weights=1, epsilon=0.1, noise=noise)
    assert result.guarantee.accepted == {"one": 738, "bare": 738, "both": 462, "who": 299}
    for task, tallies in result.tallies.items():
        assert all(1 <= tally.successes / result.guarantee.accepted[task] < 1.5 for tally in tallies.values())


def test_a_guess_that_fell_short_is_topped_up(discourses):
    (compiled,) = qdcc.compile(discourses, random_weights=1, tasks=["one"])
    tally = topped_up(compiled, tally_of([1, 0, 0], 1, Readout.OUTCOME), 5000, 0, False, 60)
    assert tally.successes >= 5000
    assert tally.score == close(compiled.pass_chance, 0.03)
