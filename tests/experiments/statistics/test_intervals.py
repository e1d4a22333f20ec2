import numpy as np
import pytest
from scipy.stats import binom, binomtest

import qdcc
from qdcc.experiments.statistics.estimates import estimates_of
from qdcc.experiments.statistics.intervals import Tally
from qdcc.ir.readout import Readout
from tests.helpers import close


@pytest.mark.parametrize("hits", [0, 1, 17, 40])
def test_bounds_are_clopper_and_pearsons(hits):
    low, high = binomtest(hits, 40).proportion_ci(0.9, "exact")
    assert Tally(hits, 40, Readout.ZEROS).bounds(0.05) == close((low, high))
    assert Tally(hits, 40, Readout.SWAP).bounds(0.05) == close((2 * low - 1, 2 * high - 1))


@pytest.mark.parametrize("shots", [1, 10, 300])
def test_intervals_cover_at_their_stated_rate_whatever_the_score(shots):
    hits = np.arange(shots + 1)
    low, high = np.array([Tally(k, shots, Readout.ZEROS).bounds(0.025) for k in hits]).T
    assert min(binom.pmf(hits, shots, p)[(low <= p) & (p <= high)].sum() for p in np.linspace(0, 1, 201)) >= 0.95


@pytest.mark.parametrize("test", ["inverse", "swap", "bell"])
def test_sampled_intervals_cover_at_their_stated_rate(test):
    """Many copies of one task, whose shots must be independent."""
    tasks = "".join(f"similarity s{i} of tilted, flat\n" for i in range(150))
    source = "circuit turn(q) { ry(1.2, q[0]) }\ncircuit keep(q) { z(q[0]) }\nnoun a { ansatz = keep }\n"
    source += "box turns(a) { ansatz = turn }\nbox stays(a) { ansatz = keep }\n"
    source += "text tilted { turns(a) }\ntext flat { stays(a) }\n"
    result = qdcc.run(qdcc.loads(source + tasks), target="logical", test=test, shots=400, confidence=0.8)
    covered = [low <= np.cos(0.6) ** 2 <= high for task in result.intervals.values() for low, high in task.values()]
    assert 0.72 < np.mean(covered) < 0.93  # three standard deviations around 0.8 and a little


def test_an_answer_is_called_only_when_the_shots_settle_it():
    def is_close(*hits):
        tallies = {("q", str(i)): Tally(k, 100, Readout.ZEROS) for i, k in enumerate(hits)}
        return estimates_of(tallies, {}, 0.95).too_close["q"]

    assert [is_close(50, 50), is_close(45, 55), is_close(42, 58), is_close(50)] == [True, True, False, False]
    assert is_close(42, 58, 0, 0, 0, 0)  # more labels give more ways to be wrong
