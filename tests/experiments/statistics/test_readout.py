"""Correcting readout error, on simulated shots whose true chances are known."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from qdcc.experiments.statistics.estimates import Discourse, estimates_of, estimates_of_rounds
from qdcc.experiments.statistics.intervals import tally
from qdcc.experiments.statistics.misreading import weighted
from qdcc.experiments.statistics.readout import Batch, corrected
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring
from tests.helpers import close

PAIR = ("a", "b")
JOINT = Scoring(PAIR, ("joint",), 2, (1.0,), 1.25)
ONE_PART = Scoring(PAIR, ("p",), 2, (1.0,))
BAG = Scoring(PAIR, ("p", "q"), 2, (0.25, 0.75))
RESOLVE = Scoring(PAIR, PAIR, 2, None)
PASSING = {"000": 0.27, "001": 0.03, "101": 0.4, "011": 0.3}
EVEN = {"000": 0.2, "001": 0.2, "100": 0.6}

CASES = {
    "zeros": (Readout.ZEROS, None, {"a": {"00": 0.8, "01": 0.2}}, 0.8),
    "forty bits": (Readout.ZEROS, None, {"a": {"0" * 40: 0.6, "0" * 39 + "1": 0.2, "1" * 40: 0.2}}, 0.6),
    "swap": (Readout.SWAP, None, {"a": {"0": 0.95, "1": 0.05}}, 0.9),
    "bell": (Readout.BELL, None, {"a": {"1111": 0.6, "0110": 0.3, "1101": 0.1}}, 0.8),
    "joint": (Readout.OUTCOME, JOINT, {"joint": {"000": 0.6, "001": 0.1, "100": 0.3}}, 0.75),
    "discourse": (Readout.OUTCOME, ONE_PART, {"p": PASSING}, 0.9),
    "bag": (Readout.OUTCOME, BAG, {"p": EVEN, "q": PASSING}, 0.8),
    "resolve": (Readout.OUTCOME, RESOLVE, {"a": PASSING, "b": EVEN}, 0.9),
}
"""The readout, the scoring, each circuit's true chances, and the true score of the label `a`."""


def misread(random, chances, errors, shots, width):
    bits = np.array([[bit == "1" for bit in string] for string in chances])
    bits = bits[random.choice(len(bits), shots, p=list(chances.values()))]
    of_zero, of_one = np.transpose(errors)
    bits ^= random.random(bits.shape) < np.where(bits, of_one, of_zero)
    strings = (bits.astype(np.uint8) + ord("0")).view(f"S{bits.shape[1]}").ravel().astype(str)
    return Batch(Counter(strings.tolist()), errors, width)


def estimated(rounds, readout=Readout.ZEROS, scoring=None, is_planned=False):
    def tally_of(batches):
        counts = [pair for batch in batches for pair in batch.counts.items()]
        return tally(counts, readout, batches[0].outcome_bits, scoring.outcomes if scoring else 1)

    looks = [{key: tally_of(batches) for key, batches in shots.items()} for shots in rounds]
    discourses = {"t": Discourse(scoring, {}, {})} if scoring else {}
    if is_planned:
        return corrected(estimates_of_rounds(looks, looks[0], {}, 0.9, discourses), rounds)
    return corrected(estimates_of(looks[0], {}, 0.9, discourses), rounds)


@pytest.mark.parametrize(
    ("readout", "width", "outcomes"), [(Readout.ZEROS, 0, 1), (Readout.BELL, 0, 1), (Readout.OUTCOME, 2, 3)]
)
def test_the_mean_weight_of_every_true_string_is_exactly_its_tally(readout, width, outcomes):
    errors = [(0.01, 0.2), (0.1, 0.05), (0.0, 0.3), (0.15, 0.02)]
    strings = ["".join(bits) for bits in product("01", repeat=4)]
    confusion = np.ones((1, 1))
    for of_zero, of_one in errors:
        confusion = np.kron(confusion, [[1 - of_zero, of_zero], [of_one, 1 - of_one]])
    batch = weighted(Batch(dict.fromkeys(strings, 1), errors, width), readout, outcomes)
    expected = [tally([(string, 1)], readout, width, outcomes).outcomes for string in strings]
    assert np.allclose(confusion @ batch.weights, expected)
    assert batch.least - 1e-12 <= batch.weights.min() < 0 < 1 < batch.weights.max() <= batch.most + 1e-12
    assert np.abs(batch.weights).sum(axis=1).max() <= batch.reach + 1e-12


@pytest.mark.parametrize("is_planned", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_scores_are_unbiased_and_intervals_cover_where_raw_ones_miss(case, is_planned):
    readout, scoring, circuits, truth = CASES[case]
    random, runs = np.random.default_rng(1), []

    def job(chances):
        """Each job has a calibration of its own."""
        size = len(next(iter(chances)))
        errors = random.uniform([0.03, 0.06], [0.06, 0.12], (size, 2)) * min(1, 8 / size)
        return misread(random, chances, errors.tolist(), 500, 1 if scoring else 0)

    for _ in range(20):
        jobs = {("t", name): [job(chances), job(chances)] for name, chances in circuits.items()}
        rounds = [{key: [batches[n]] for key, batches in jobs.items()} for n in (0, 1)] if is_planned else [jobs]
        runs.append(estimated(rounds, readout, scoring, is_planned))
    scores = np.array([run.scores["t"]["a"] for run in runs])
    raw_bias = abs(np.mean([run.raw.scores["t"]["a"] for run in runs]) - truth)
    assert abs(scores.mean() - truth) < 3.5 * scores.std() / len(runs) ** 0.5 < raw_bias
    lows, highs = np.transpose([run.intervals["t"]["a"] for run in runs])
    assert ((lows <= truth) & (truth <= highs)).mean() >= 0.9
    assert (highs - lows).mean() < 0.35


@pytest.mark.parametrize("is_planned", [False, True])
@pytest.mark.parametrize("kind", ["separate", "joint", "resolve"])
def test_a_lead_that_misreading_made_is_not_called_and_a_real_one_is(kind, is_planned):
    random = np.random.default_rng(2)

    def run(lead):
        """Misreading favours `a`."""
        if kind == "joint":
            chances = {"00": 0.4 + lead / 2, "01": 0.4 - lead / 2, "10": 0.2}
            shots = {("t", "joint"): [misread(random, chances, [(0.02, 0.02), (0.01, 0.2)], 1000, 1)]}
            return estimated([shots], Readout.OUTCOME, JOINT, is_planned)
        width = int(kind == "resolve")
        shots = {
            ("t", "a"): [misread(random, {"0": 0.5 + lead, "1": 0.5 - lead}, [(0.01, 0.15)], 1000, width)],
            ("t", "b"): [misread(random, {"0": 0.5, "1": 0.5}, [(0.15, 0.01)], 1000, width)],
        }
        return estimated([shots], *((Readout.OUTCOME, RESOLVE) if width else (Readout.ZEROS, None)), is_planned)

    tied = [run(-0.001) for _ in range(20)]
    assert sum(each.raw["t"].answer == "a" and not each.raw.too_close["t"] for each in tied) >= 18
    assert sum(not each.too_close["t"] for each in tied) <= 4
    assert not run(0.25).too_close["t"]


def test_an_answer_that_correction_changes_is_not_called_and_the_raw_figures_are_kept():
    shots = {
        ("t", "a"): [Batch({"0": 5500, "1": 4500}, [(0.0, 0.25)])],
        ("t", "b"): [Batch({"0": 4800, "1": 5200}, [(0.2, 0.0)])],
    }
    result = estimated([shots])
    entry = result.to_json()["tasks"]["t"]
    assert entry["scores"] == close({"a": 0.4, "b": 0.6})
    assert (entry["answer"], entry["too_close"]) == ("b", True)
    assert entry["raw"]["scores"] == close({"a": 0.55, "b": 0.48})
    assert (entry["raw"]["answer"], entry["raw"]["too_close"]) == ("a", False)
    assert entry["raw"]["intervals"]["b"] == close([0.4717, 0.4883], 1e-3)
    table = result.table(5)
    assert table.rows[0][table.header.index("raw score")] == "0.480000"


@pytest.mark.parametrize("errors", [None, [(0.5, 0.5)]])
def test_a_task_stays_raw_if_any_of_its_shots_has_no_usable_calibration(errors):
    known = Batch({"0": 70, "1": 30}, [(0.1, 0.1)])
    result = estimated([{("t", "a"): [known, known._replace(errors=errors)], ("u", "a"): [known]}])
    assert (result.scores["t"], result.scores["u"]) == (close({"a": 0.7}), close({"a": 0.75}))
    assert ["raw" in entry for entry in result.to_json()["tasks"].values()] == [False, True]


def test_accepted_shots_that_misreading_explains_leave_a_score_wholly_in_doubt():
    batch = Batch({"00": 90, "10": 910}, [(0.0, 0.1), (0.0, 0.0)], 1)
    result = estimated([{("t", "p"): [batch]}], Readout.OUTCOME, ONE_PART)
    assert (result.raw.too_close["t"], result.too_close["t"]) == (False, True)
    assert result.intervals["t"]["a"] == (0, 1)
