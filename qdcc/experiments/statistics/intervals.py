"""What some shots prove, and how many shots a guarantee takes."""

from collections.abc import Iterable, Sequence
from math import ceil, log, log1p
from typing import NamedTuple

from qdcc.ir.readout import Readout

CONFIDENCE = 0.95
MOST_SIMULATED = 10**15
"""Shots of one circuit."""


class Tally(NamedTuple):
    """The shots of one circuit."""

    successes: int
    shots: int
    readout: Readout
    outcomes: tuple[int, ...] = ()
    """The successes by their outcome. In a discourse they are the accepted shots."""

    @property
    def score(self) -> float:
        return self.readout.score(self.successes / self.shots)

    def bounds(self, tail: float) -> tuple[float, float]:
        """Clopper and Pearson's exact bounds on the score. Each is wrong with a chance of at most `tail`."""
        from scipy.special import betainccinv, betaincinv

        hits, misses = self.successes, self.shots - self.successes
        low = float(betaincinv(hits, misses + 1, tail)) if hits else 0.0
        high = float(betainccinv(hits + 1, misses, tail)) if misses else 1.0
        return self.readout.score(low), self.readout.score(high)


def tally_of(hits: Sequence[int], shots: int, readout: Readout) -> Tally:
    return Tally(sum(hits), shots, readout, tuple(hits))


def tally(counts: Iterable[tuple[str, int]], readout: Readout, width: int = 0, outcomes: int = 1) -> Tally:
    """From shots by their scored bits, bit 0 first. The last `width` are an outcome, and the first `outcomes` count."""
    hits, shots = [0] * outcomes, 0
    for bits, n in counts:
        tested = len(bits) - width
        outcome, shots = int(bits[tested:] or "0", 2), shots + n
        if outcome < outcomes and readout.succeeds([int(bit) for bit in bits[:tested]]):
            hits[outcome] += n
    return tally_of(hits, shots, readout)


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


def paper_shots(epsilon: float, delta: float, labels: int) -> int:
    """The count in the proof of Theorem 2, which finds every score to `epsilon` / 2; for one label, to `epsilon`."""
    return ceil((2 if labels == 1 else 8) * (log(2 * labels) - log(delta)) / epsilon**2)
