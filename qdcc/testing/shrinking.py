"""Making a failing program small.

Hypothesis shrinks the choices that a program was made from, and one changed choice upsets all the later ones, so that
takes minutes. This edits the program itself, and keeps each edit under which the same fault shows.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from qdcc.support.diagnostics import QdccError
from qdcc.testing import simplifying
from qdcc.testing.example import Angles, example_of, source_of
from qdcc.testing.judging import Fault, Judge
from qdcc.testing.reference.discourses import Discourse
from qdcc.testing.reference.program import Program
from qdcc.testing.trials import Trial, loaded

_MOST_ATTEMPTS = 500  # a count and not a time, so that every machine gives the same result


def shrunk(fault: Fault, judge: Judge, may_change_test: bool) -> Fault:
    """A fault of the same kind, in a program that no one edit can make simpler."""
    shrinker = _Shrinker(fault, judge)
    if isinstance(shrinker.data, Program):
        shrinker.attempt(simplifying.with_one_score(shrinker.data, fault.trial.task, fault.trial.label))
    while True:
        earlier = shrinker.fault
        if may_change_test and earlier.trial.test != "inverse":
            shrinker.attempt_trial(replace(earlier.trial, test="inverse"))
        shrinker.attempt(shrinker.data, replace(shrinker.angles, kind="generic"))
        is_program = isinstance(shrinker.data, Program)
        for simplify in simplifying.PROGRAM_SIMPLIFICATIONS if is_program else [simplifying.simpler_discourses]:
            shrinker.exhaust(simplify)
        if shrinker.fault is earlier:
            break
    if isinstance(shrinker.data, Program):
        shrinker.attempt(simplifying.with_plain_names(shrinker.data))
    shrinker.attempt(shrinker.data, replace(shrinker.angles, decimals=1))
    return shrinker.fault


class _Shrinker:
    def __init__(self, fault: Fault, judge: Judge) -> None:
        self.fault, self._judge = fault, judge
        self._tried: set[tuple[str, Angles, str]] = set()

    @property
    def data(self) -> Program | Discourse:
        return self.fault.trial.example.program

    @property
    def angles(self) -> Angles:
        return self.fault.trial.example.angles

    def exhaust(self, simplify: Callable[[Any], Iterator[Program] | Iterator[Discourse]]) -> None:
        """Try each candidate in turn. After a success, go on from the same place among the new program's."""
        place = 0
        while len(self._tried) < _MOST_ATTEMPTS:
            candidates: Iterable[Program | Discourse] = islice(simplify(self.data), place, None)
            candidate = next(iter(candidates), None)
            if candidate is None:
                return
            if not self.attempt(candidate):
                place += 1

    def attempt(self, data: Program | Discourse, angles: Angles | None = None) -> bool:
        """Keep a program if it is new, is well formed, and shows the fault. Only its first score is tried."""
        if isinstance(data, Program):
            data = simplifying.without_unused(data)
        angles, test = angles or self.angles, self.fault.trial.test
        source = source_of(data)
        if (data, angles) == (self.data, self.angles) or (source, angles, test) in self._tried:
            return False
        self._tried.add((source, angles, test))
        try:
            loaded(source)
            example = example_of(data, angles)
        except (QdccError, ValueError):  # the language refuses it, or the reference cannot score it
            return False
        task, scores = next(iter(example.scores.items()))
        return self.attempt_trial(Trial(example, task, next(iter(scores)), test))

    def attempt_trial(self, trial: Trial) -> bool:
        verdict = self._judge.verdict(trial)
        if isinstance(verdict, Fault) and verdict.kind == self.fault.kind:
            self.fault = verdict
            return True
        return False
