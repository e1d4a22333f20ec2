"""The shots that guarantee an answer within `epsilon` of the best, but for a chance `delta`."""

from math import ceil, log, log1p

from qdcc.experiments.statistics.passing import LEAST_ACCEPTED
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring


def shots_for(epsilon: float, delta: float, labels: int, readout: Readout) -> int:
    """Shots for each label so that, but for a chance `delta`, the answer's score is within `epsilon` of the best.

    Let g be `epsilon` as a share of shots, and take a label whose chance of success q is at least g below the best
    label's p. It wins only if the sum of n differences Y - X of their shots is at least 0. By Chernoff's bound that
    has a chance of at most (min over t of E exp(t(Y - X)))^n = F^n, with F = (√(pq) + √((1 - p)(1 - q)))². Write
    p = sin²a and q = sin²b: then F = cos²(a - b) and g ≤ p - q = sin(a + b) sin(a - b), so F ≤ 1 - g². There are at
    most k - 1 such labels, so (k - 1)(1 - g²)^n ≤ δ is enough.

    With one label the score itself is to be within `epsilon`, and Hoeffding's bound asks for 2 exp(-2ng²) ≤ δ.
    """
    gap = epsilon / (readout.score(1) - readout.score(0))
    if labels == 1:
        return ceil((log(2) - log(delta)) / (2 * gap**2))
    return ceil((log(labels - 1) - log(delta)) / -log1p(-(gap**2)))


def joint_shots_for(epsilon: float, delta: float, labels: int, scale: float) -> int:
    """The same guarantee from a question's joint circuit, whose outcomes have the chances of the scores over `scale`.

    A shot moves a poor label's lead over the best by 1 with the chance q, and by -1 with the chance p ≥ q + g.
    Chernoff's bound for one shot is 1 - (√p - √q)², and since p + q ≤ 1 that is at most 1 - g² / 2.
    """
    gap = epsilon / scale
    return ceil((log(labels - 1) - log(delta)) / -log1p(-(gap**2) / 2))


def paper_shots(epsilon: float, delta: float, labels: int) -> int:
    """The count in the proof of Theorem 2, which finds every score to `epsilon` / 2; for one label, to `epsilon`."""
    factor = 2 if labels == 1 else 8
    return ceil(factor * (log(2 * labels) - log(delta)) / epsilon**2)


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
