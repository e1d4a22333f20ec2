import numpy as np
import pytest
from scipy.stats import binom

from qdcc.experiments.planning.guarantees import accepted_for, paper_shots, shots_for
from qdcc.experiments.statistics.passing import shots_to_accept
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring


def test_shots_beside_the_papers():
    assert paper_shots(0.1, 0.05, 2) == 3506
    assert [shots_for(0.1, 0.05, 2, readout) for readout in Readout] == [299, 1197, 1197, 299]
    assert (shots_for(0.1, 0.05, 1, Readout.SWAP), shots_for(0.1, 0.05, 1, Readout.ZEROS)) == (738, 185)
    assert paper_shots(0.1, 0.05, 1) == 738


@pytest.mark.parametrize(("readout", "gap"), [(Readout.ZEROS, 0.2), (Readout.BELL, 0.1)])
@pytest.mark.parametrize("labels", [2, 6])
def test_the_chosen_shots_keep_the_guarantee(readout, gap, labels):
    """The exact chance of a wrong answer when every rival is just too poor, and wins a tie."""
    n = shots_for(0.2, 0.05, labels, readout)
    hits = np.arange(n + 1)
    for p in np.linspace(gap, 1, 41):
        assert 1 - binom.pmf(hits, n, p) @ binom.cdf(hits - 1, n, p - gap) ** (labels - 1) <= 0.05


@pytest.mark.parametrize("chance", [1e-6, 0.03, 1])
@pytest.mark.parametrize("accepted", [1, 10, 600])
def test_the_advised_shots_bring_enough(accepted, chance):
    assert binom.cdf(accepted - 1, shots_to_accept(accepted, chance), chance) <= 0.05


def test_the_chosen_accepted_shots_keep_the_guarantee():
    """The poor outcome is just 0.1 behind in every part, and wins a tie."""
    for parts in (1, 4):
        bag = Scoring(("a", "b"), tuple(map(str, range(parts))), 2, (1 / parts,) * parts)
        n = parts * accepted_for(0.1, 0.05, bag)
        assert (n, binom.cdf(n // 2, n, 0.55) <= 0.05) == (600, True)
