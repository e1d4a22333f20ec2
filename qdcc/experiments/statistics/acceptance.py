"""Scores from the shots of a discourse that pass its tests.

Given which shots were accepted, their outcomes are independent draws from the part's distribution. So each fixed bound
holds whatever their number, and even if shots were taken until it was large enough.
"""

from collections.abc import Sequence
from math import log, sqrt

from qdcc.experiments.statistics.intervals import Tally
from qdcc.experiments.statistics.passing import SHORTFALL
from qdcc.experiments.statistics.sequential import sequence_bounds
from qdcc.ir.scoring import Scoring

_SURPRISE = 1e-3  # shots this unlikely overrule the compiler's chance of passing, which knows no noise


def weights_of(scoring: Scoring) -> tuple[float, ...]:
    """The weight of each part. Each candidate of a `resolve` matters in full."""
    return scoring.weights or (1.0,) * len(scoring.parts)


def shares(tally: Tally) -> tuple[float, ...]:
    """The share of each outcome among the accepted shots."""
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
    return _combined(scoring, [_share_bounds(tally, tail) for tally in tallies])


def sequential_score_bounds(scoring: Scoring, tallies: Sequence[Tally], risk: float) -> dict[str, tuple[float, float]]:
    """Bounds on each label's score that allow for shots chosen round by round. A bag's parts share the `risk`."""
    parts = sum(weight > 0 for weight in scoring.weights or (1,))
    bounds = [[sequence_bounds(hits, tally.successes, risk / parts) for hits in tally.outcomes] for tally in tallies]
    return _combined(scoring, bounds)


def _combined(scoring: Scoring, bounds: Sequence[Sequence[tuple[float, float]]]) -> dict[str, tuple[float, float]]:
    """Bounds on the scores, from those on each outcome of each part."""
    lows = scoring.scores([[low for low, _ in part] for part in bounds])
    highs = scoring.scores([[high for _, high in part] for part in bounds])
    return {label: (lows[label], highs[label]) for label in scoring.labels}


def _share_bounds(tally: Tally, tail: float) -> list[tuple[float, float]]:
    """Bounds on each outcome's share of the accepted shots."""
    return [Tally(hits, tally.successes, tally.readout).bounds(tail) for hits in tally.outcomes]


def likely_pass_chance(tally: Tally, ideal: float | None) -> tuple[float, bool]:
    """The chance that a shot passes, and whether that is only an upper bound, because none did.

    It is the `ideal` chance, which the compiler worked out without noise, unless the shots make that very unlikely.
    """
    low, high = tally.bounds(_SURPRISE)
    if ideal and low <= ideal <= high:
        return ideal, False
    if tally.score:
        return tally.score, False
    _, ceiling = tally.bounds(SHORTFALL)
    return ceiling, True
