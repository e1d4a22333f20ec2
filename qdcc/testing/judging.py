"""Deciding whether a pass does right by one trial."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from qdcc.compiler.options import CompileOptions
from qdcc.compiler.pipeline import Pass, is_pytket_pass
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.validation import validate
from qdcc.support.diagnostics import QdccError
from qdcc.testing.scoring import Score
from qdcc.testing.trials import Trial, is_too_wide

Fired = Callable[[Any, Any], bool]
"""Tells from a pass's input and its result whether it did what it is for."""

_DISCOURSE_SLACK = 100  # a discourse's scores are divided by its chance of passing, and so is their rounding


@dataclass(frozen=True)
class Fault:
    """What went wrong in a trial."""

    trial: Trial
    kind: object
    """Shrinking keeps this the same, so that it does not slip from one bug to another."""
    headline: str
    before: Diagram | Circuit | None
    after: Diagram | Circuit | None
    scores: dict[str, Score] = field(default_factory=dict)
    """The scores that disagree, by where they were taken."""
    error: Exception | None = None


@dataclass(frozen=True)
class Judge:
    own: Pass
    """The pass under test. The pipeline of `options` holds it."""
    options: CompileOptions
    fired: Fired | None
    tolerance: float
    to_the_end: bool = False
    """Whether the later passes run too, and the last circuit is the one that is scored."""

    def verdict(self, trial: Trial) -> Fault | bool:
        """The fault, or if there is none, whether the pass fired. A trial that is too wide counts as no firing."""
        before = after = None
        try:
            stages = trial.stages(self.options)
            for name, result in stages:
                if name == self.own.name:
                    after = result
                    break
                before = result
            assert after is not None
            if after == before:
                return False
            last = [after, *(result for _, result in stages)][-1] if self.to_the_end else after
            validate(last)
        except Exception as error:  # a pass may raise anything
            return False if is_too_wide(error) else self._crash(trial, error, before, after)
        try:
            found = trial.score_of(last)
            if not self._agrees(found, trial):
                return self._wrong_score(trial, found, before, after)
        except MemoryError:
            return False
        return self._has_fired(before, after)

    def _agrees(self, found: Score, trial: Trial) -> bool:
        tolerance = self.tolerance * _DISCOURSE_SLACK if trial.is_discourse else self.tolerance
        is_same_shape = np.shape(found) == np.shape(trial.expected)
        return is_same_shape and np.allclose(found, trial.expected, rtol=0, atol=tolerance)

    def _has_fired(self, before: Diagram | Circuit | None, after: Diagram | Circuit) -> bool:
        if self.fired:
            return bool(self.fired(before, after))
        if is_pytket_pass(self.own.function) and isinstance(before, Circuit):
            return _pytket_changes(self.own.function, before)
        return True

    def _wrong_score(
        self, trial: Trial, found: Score, before: Diagram | Circuit | None, after: Diagram | Circuit
    ) -> Fault:
        name = self.own.name
        if before is not None and not self._agrees(earlier := trial.score_of(before), trial):
            scores = {"of the program": trial.expected, "before the pass": earlier}
            return Fault(trial, "earlier", f"a score is wrong already before the pass `{name}`", before, after, scores)
        if self.to_the_end:
            scores = {"before the pass": trial.expected, "after the last pass": found}
            return Fault(trial, "later", f"a score changes when later passes follow `{name}`", before, after, scores)
        scores = {"before the pass": trial.expected, "after the pass": found}
        return Fault(trial, "score", f"the pass `{name}` changes a score", before, after, scores)

    def _crash(
        self, trial: Trial, error: Exception, before: Diagram | Circuit | None, after: Diagram | Circuit | None
    ) -> Fault:
        if isinstance(error, QdccError):
            kind: object = (error.diagnostics[0].kind, type(error.__cause__))
            cause = str(error)
        else:
            kind, cause = type(error), f"{type(error).__name__}: {error}"
        return Fault(
            trial, kind, f"the compile fails with the pass `{self.own.name}`:\n{cause}", before, after, {}, error
        )


def _pytket_changes(tket_pass: Any, circuit: Circuit) -> bool:
    """The way to pytket and back rewrites every circuit, so the pass is compared with one that does nothing."""
    from pytket.passes import CustomPass

    from qdcc.compiler.formats.pytket_pass import apply_pytket_pass

    return apply_pytket_pass(tket_pass, circuit) != apply_pytket_pass(CustomPass(lambda same: same), circuit)
