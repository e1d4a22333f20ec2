"""How the outcomes of a task's discourses become its scores."""

from collections.abc import Sequence
from typing import NamedTuple


class Scoring(NamedTuple):
    """Each part has a distribution over its first `outcomes` outcomes, given that it passes and has one of them."""

    labels: tuple[str, ...]
    parts: tuple[str, ...]
    outcomes: int
    weights: tuple[float, ...] | None
    """A label is an outcome, and its score the mean over the parts with these weights, which sum to 1.

    Without weights a label is a part, and its score is that part's chance of the outcome 0.
    """

    def scores(self, distributions: Sequence[Sequence[float]]) -> dict[str, float]:
        """The score of each label. No score falls when a chance rises, so this maps bounds to bounds too."""
        if self.weights is None:
            return {label: chances[0] for label, chances in zip(self.labels, distributions, strict=True)}
        weighted = list(zip(self.weights, distributions, strict=True))
        return {
            label: sum(weight * chances[outcome] for weight, chances in weighted)
            for outcome, label in enumerate(self.labels)
        }
