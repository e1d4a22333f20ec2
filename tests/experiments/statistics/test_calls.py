"""The tests behind a call, against SciPy's and against exact sums over all that could happen."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from qdcc.experiments.statistics.contests import Contest
from qdcc.experiments.statistics.estimates import Discourse, estimates_of
from qdcc.experiments.statistics.fixed import p_values
from qdcc.experiments.statistics.intervals import tally_of
from qdcc.experiments.statistics.sequential import log_evidence, sequence_bounds
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring

A, B = ("q", "a"), ("q", "b")
SEPARATE = Contest(("a", "b"), (A, B), "separate")
SHARED = Contest(("a", "b"), (A,), "shared")
BAG = Contest(("a", "b"), (A, B), "shared", post_selects=True, weights=(0.75, 0.25))


def shots(*hits, of):
    return tally_of(hits, of, Readout.ZEROS)


@pytest.mark.parametrize("counts", [(7, 10, 2, 12), (0, 5, 0, 5), (5, 5, 5, 5), (530, 1000, 2500, 5000), (3, 3, 0, 1)])
def test_separate_circuits_get_fishers_test(counts):
    hits, trials, other_hits, other_trials = counts
    table = [[hits, trials - hits], [other_hits, other_trials - other_hits]]
    found = p_values(SEPARATE, {A: shots(hits, of=trials), B: shots(other_hits, of=other_trials)}, 0)
    assert found == pytest.approx([stats.fisher_exact(table, alternative="greater").pvalue])


@pytest.mark.parametrize("trials", [10**8, 10**15])
def test_vast_numbers_of_shots(trials):
    lead = round(2 * (trials / 2) ** 0.5)  # two standard deviations
    found = p_values(SEPARATE, {A: shots(trials // 2 + lead, of=trials), B: shots(trials // 2, of=trials)}, 0)
    assert found == pytest.approx([stats.norm.sf(2)], rel=1e-2)


@pytest.mark.parametrize(("wins", "losses"), [(9, 2), (4, 0), (5, 5)])
def test_a_shared_circuit_gets_the_sign_test(wins, losses):
    expected = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
    assert p_values(SHARED, {A: shots(wins, losses, of=50)}, 0) == pytest.approx([expected])


def test_the_evidence_of_wins_alone():
    """The mean of (2p)^7 over p from ½ to 1 is (2^8 - 1) / 8."""
    rounds = [{A: shots(3, 0, of=9)}, {A: shots(4, 0, of=4)}]
    assert np.exp(log_evidence(SHARED, rounds, 0)[1]) == pytest.approx(255 / 8, rel=1e-2)


@pytest.mark.parametrize(("chance", "rivals"), [(0.03, 0.03), (0.5, 0.5), (0.95, 0.95), (0.4, 0.6)])
@pytest.mark.parametrize(("ours", "theirs"), [(1, 1), (12, 12), (3, 20), (20, 3)])
def test_no_bet_between_circuits_gains_on_a_rival_that_is_no_worse(chance, rivals, ours, theirs):
    def wealth(a, b):
        return np.exp(log_evidence(SEPARATE, [{A: shots(a, of=ours), B: shots(b, of=theirs)}], 0)[1])

    chances = np.outer(
        stats.binom.pmf(range(ours + 1), ours, chance), stats.binom.pmf(range(theirs + 1), theirs, rivals)
    )
    assert sum(chances[a, b] * wealth(a, b) for a, b in np.ndindex(chances.shape)) <= 1 + 1e-9


def test_no_bet_gains_on_a_tied_bag():
    """The heavy part leans one way, and the light part three times as far the other."""
    mean = 0
    for a, b in product(range(9), range(4)):
        evidence = log_evidence(BAG, [{A: shots(a, 8 - a, of=20), B: shots(b, 3 - b, of=20)}], 0)[1]
        mean += stats.binom.pmf(a, 8, 0.6) * stats.binom.pmf(b, 3, 0.2) * np.exp(evidence)
    assert 0.5 < mean <= 1


def test_an_interval_holds_at_every_look():
    draw, looks = np.random.default_rng(1), [5, 20, 80, 320]
    missed = 0
    for _ in range(150):
        hits = (draw.random(looks[-1]) < 0.3).cumsum()
        missed += any(not low <= 0.3 <= high for low, high in (sequence_bounds(hits[n - 1], n, 0.2) for n in looks))
    assert missed <= 0.2 * 150
    low, high = sequence_bounds(300, 1000, 0.05)
    assert 0.24 < low < 0.3 < high < 0.36


def test_the_label_with_the_most_shots_is_the_answer_when_two_joint_scores_would_pass_one():
    joint = Discourse(Scoring(("a", "b", "c"), ("joint",), 3, (1.0,), 2.8), {}, {})
    result = estimates_of({("q", "joint"): shots(2, 3, 0, of=5)}, {}, 0.95, {"q": joint})
    assert result["q"].answer == "b"
    assert result.scores["q"] == pytest.approx({"a": 2 / 3, "b": 1, "c": 0})
