"""The exact distribution of a round's outcome, from the texts' scores.

Grover iterations only rescale the marked and the unmarked outcomes: j of them take the marked mass a to
sin²((2j + 1) asin √a).
"""

from collections.abc import Sequence
from math import asin, sin, sqrt

import numpy as np

from qdcc.oracles.search.durr_hoyer import Outcome, drawn
from qdcc.oracles.search.estimator import Chances, Estimator

_CELLS = 1 << 18  # so many chances are worked out at once


class ClosedForm:
    """Runs rounds of the search by drawing from their exact distribution."""

    def __init__(self, scores: Sequence[float], estimator: Estimator) -> None:
        self._joint = np.empty((len(scores), estimator.levels), order="F")
        rows = max(1, _CELLS // estimator.levels)
        for start in range(0, len(scores), rows):
            self._joint[start : start + rows] = estimator.distribution(np.array(scores[start : start + rows]))
        self._joint /= len(scores)
        self._masses = self._joint.sum(axis=0)

    def distribution(self, threshold: int, iterations: int) -> Chances:
        """The chance of each text and level."""
        return self._joint * self._scales(threshold, iterations)

    def run(self, threshold: int, iterations: int, draw: np.random.Generator) -> Outcome:
        level = drawn(self._masses * self._scales(threshold, iterations), draw)
        return Outcome(drawn(self._joint[:, level], draw), level)

    def _scales(self, threshold: int, iterations: int) -> Chances:
        """The factor by which the iterations change the chance of each level."""
        is_marked = np.arange(len(self._masses)) > threshold
        marked, unmarked = self._masses[is_marked].sum(), self._masses[~is_marked].sum()
        if min(marked, unmarked) < 1e-200:
            return np.ones(len(self._masses))
        after = sin((2 * iterations + 1) * asin(sqrt(marked / (marked + unmarked)))) ** 2
        return np.asarray(np.where(is_marked, after / marked, (1 - after) / unmarked))
