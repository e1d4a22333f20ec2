"""Scores from the shots of a discourse that pass its tests, and how many shots it takes for enough to pass.

Given which shots were accepted, their outcomes are independent draws from the part's distribution. So each bound here
holds whatever their number, and even if shots were taken until it was large enough.
"""

from collections.abc import Sequence
from math import ceil, log, sqrt

from qdcc.experiments.statistics.intervals import Tally, shots_for
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring

LEAST_ACCEPTED = 10
"""Fewer give no score. An even split of 10 already has a 95% interval from 0.19 to 0.81."""

_SHORTFALL = 0.05  # the chance that a number of shots that is advised brings too few
_SURPRISE = 1e-3  # shots this unlikely overrule the compiler's chance of passing, which knows no noise


def weights_of(scoring: Scoring) -> tuple[float, ...]:
    """Each candidate of a `resolve` matters in full."""
    return scoring.weights or (1.0,) * len(scoring.parts)


def shares(tally: Tally) -> tuple[float, ...]:
    return tuple(hits / max(1, tally.successes) for hits in tally.outcomes)


def score_bounds(scoring: Scoring, tallies: Sequence[Tally], tail: float) -> dict[str, tuple[float, float]]:
    """Bounds on each label's score, each wrong with a chance of at most `tail`.

    A score that is one part's share has exact bounds. A bag's is a sum of independent shots, each between 0 and its
    part's weight over that part's accepted shots, so Hoeffding's bound holds, and narrows as parts are added.
    """
    parts = [(weight, tally) for weight, tally in zip(weights_of(scoring), tallies, strict=True) if weight]
    if scoring.weights and len(parts) > 1:
        reach = sqrt(-log(tail) / 2 * sum(weight**2 / tally.successes for weight, tally in parts))
        scores = scoring.scores([shares(tally) for tally in tallies])
        return {label: (max(0.0, score - reach), min(1.0, score + reach)) for label, score in scores.items()}
    bounds = [[Tally(hits, t.successes, t.readout).bounds(tail) for hits in t.outcomes] for t in tallies]
    lows, highs = (scoring.scores([[pair[side] for pair in part] for part in bounds]) for side in (0, 1))
    return {label: (lows[label], highs[label]) for label in scoring.labels}


def accepted_for(epsilon: float, delta: float, scoring: Scoring) -> int:
    """Accepted shots for each part so that, but for a chance `delta`, the answer is within `epsilon` of the best.

    The candidates of a `resolve` are separate circuits, as a question's labels are. More shots than the least only
    tighten Chernoff's bound, since a mean of more is less spread. Outcomes share their shots: each moves the lead of
    one over another by at most w/n either way, so by Hoeffding's bound a poor one wins with a chance of at most
    exp(-nε² / 2Σw²).
    """
    labels = len(scoring.labels)
    if scoring.weights is None:
        return max(LEAST_ACCEPTED, shots_for(epsilon, delta, labels, Readout.OUTCOME))
    spread = sum(weight**2 for weight in scoring.weights)
    return max(LEAST_ACCEPTED, ceil(2 * spread * (log(max(1, labels - 1)) - log(delta)) / epsilon**2))


def shots_to_accept(accepted: int, chance: float) -> int:
    """By Chernoff's bound, shots with a mean of m passes have under n with a chance of at most exp(-(m - n)² / 2m)."""
    slack = -log(_SHORTFALL)
    return ceil((accepted + slack + sqrt(slack**2 + 2 * accepted * slack)) / max(chance, 1e-300))


def shots_needed(accepted: int, tally: Tally, ideal: float | None) -> tuple[int, bool]:
    """The shots to advise after too few passed, and whether that is only a floor, because none did."""
    low, high = tally.bounds(_SURPRISE)
    chance = ideal if ideal and low <= ideal <= high else tally.score
    return max(shots_to_accept(accepted, chance or tally.bounds(_SHORTFALL)[1]), 2 * tally.shots), not chance
