"""Checking a pass on generated programs."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from numbers import Integral
from typing import Unpack

import hypothesis
from hypothesis.strategies import SearchStrategy

from qdcc.compiler.levels import EVERY_PASS
from qdcc.compiler.pipeline import Pass, PassLike
from qdcc.compiler.plan import Plan, require_pass
from qdcc.support.diagnostics import UsageError, counted
from qdcc.support.keywords import checks_keywords
from qdcc.testing.choices import Choices
from qdcc.testing.example import Example, Unscorable
from qdcc.testing.failure import PassFailure
from qdcc.testing.judging import Fault, Fired, Judge
from qdcc.testing.random_discourses import random_discourse
from qdcc.testing.random_programs import random_program
from qdcc.testing.random_stories import random_echoes, random_story
from qdcc.testing.shrinking import shrunk
from qdcc.testing.trials import CheckOptions, Trial, job_options, plan_for, random_trial

# The generators take turns, so that even a short check meets every kind of program.
_GENERATORS: tuple[Callable[[Choices], Example], ...] = (
    random_echoes,
    random_program,
    random_discourse,
    random_echoes,
    random_story,
    partial(random_program, degenerate=True),
)
_PROGRAMS_FOR_A_FIRING = 25  # a pass that fires less often than this cannot reach its number of firings
_COMPILED_WHOLE = 5  # the firings after which the rest of the pipeline is checked too
_BATCH = 50


@checks_keywords(CheckOptions)
def check_pass(
    my_pass: PassLike | str,
    after: str | None = None,
    *,
    examples: int = 300,
    firings: int = 1,
    fired: Fired | None = None,
    programs: SearchStrategy[Example] | None = None,
    seed: int = 0,
    tolerance: float = 1e-8,
    **options: Unpack[CheckOptions],
) -> int:
    """Check that a pass keeps the scores of generated programs, and return the number on which it fired.

    `my_pass` is run `after` a pass of the pipeline that the options choose. Without `after`, it is the name of a pass
    that is in that pipeline already. At least `examples` programs are tried, and more if the pass has not yet fired
    `firings` times. A pass fires when it changes its input and, if `fired` is given, `fired(before, after)` holds.

    Raises `PassFailure`, with a shrunk program, if a score changes or the pass crashes or gives an ill-formed result.
    Raises a plain `AssertionError` if it fires too seldom.
    """
    _require_settings(examples, firings, tolerance, programs)
    plan, own = _planned(my_pass, after, options)
    judge = Judge(own, job_options(plan), fired, tolerance)

    def fires(judge: Judge, trial: Trial) -> bool:
        verdict = judge.verdict(trial)
        if isinstance(verdict, Fault):
            fault = shrunk(verdict, judge, may_change_test="test" not in options)
            raise PassFailure(fault) from fault.error
        return verdict

    choose = Choices(random.Random(seed).randint)
    source = _generated(choose) if programs is None else _drawn(programs, seed)
    most = max(examples, _PROGRAMS_FOR_A_FIRING * firings)
    firing_trials: list[Trial] = []
    tried = 0
    while tried < examples or (len(firing_trials) < firings and tried < most):
        trial = random_trial(next(source), choose, options.get("test"))
        tried += 1
        if fires(judge, trial):
            firing_trials.append(trial)

    if len(firing_trials) < firings:
        raise AssertionError(_too_seldom(own.name, len(firing_trials), tried, firings, fired is not None))
    if own not in EVERY_PASS:
        for trial in firing_trials[:_COMPILED_WHOLE]:
            fires(replace(judge, to_the_end=True), trial)
    return len(firing_trials)


def _require_settings(examples: int, firings: int, tolerance: float, programs: object) -> None:
    if not all(isinstance(number, Integral) and number >= 1 for number in (examples, firings)):
        raise UsageError("`examples` and `firings` must be whole numbers from 1 up")
    if not 0 < tolerance < 1:
        raise UsageError("`tolerance` must be above 0 and below 1")
    if not (programs is None or isinstance(programs, SearchStrategy)):
        raise UsageError("`programs` must be a strategy, such as `qdcc.testing.stories()`")


def _planned(my_pass: PassLike | str, after: str | None, options: CheckOptions) -> tuple[Plan, Pass]:
    """The plan whose pipeline holds the pass, and the pass under the name that it has there."""
    plan = plan_for(options)
    if after is None:
        if not isinstance(my_pass, str):
            raise UsageError('say which pass this one follows, as in `after="light-cone"`')
        require_pass(my_pass, plan.pipeline, plan.options["level"])
        return plan, plan.pipeline[my_pass]
    new = my_pass if isinstance(my_pass, str) else Pass.of(my_pass)
    plan = Plan.of(job_options(plan) | {"insert": {after: new}})
    return plan, plan.pipeline.passes[plan.pipeline.index(after) + 1]


def _generated(choose: Choices) -> Iterator[Example]:
    """Hypothesis's draws vary with its version and with the modules that are loaded. These depend only on the seed."""
    for generate in cycle(_GENERATORS):
        with suppress(Unscorable):
            yield generate(choose)


def _drawn(programs: SearchStrategy[Example], seed: int) -> Iterator[Example]:
    batch: list[Example] = []

    @hypothesis.settings(
        max_examples=_BATCH,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(programs)
    def collect(example: Example) -> None:
        if not isinstance(example, Example):
            raise UsageError(f"`programs` must give programs, and gave a `{type(example).__name__}`")
        batch.append(example)

    for number in count():
        batch.clear()
        hypothesis.seed(f"{seed} {number}")(collect)()
        yield from batch


def _too_seldom(name: str, found: int, tried: int, wanted: int, has_own_rule: bool) -> str:
    programs = counted(tried, "program")
    if found or has_own_rule:
        headline = f"the pass `{name}` fired on {found} of {programs}, and needs to fire on {wanted}"
    else:
        headline = f"the pass `{name}` never changed anything in {programs}, so nothing was checked"
    return (
        f"{headline}. An earlier pass may have done its work already, or the programs may not fit the device. "
        "Try another `after`, more `examples`, or other `programs`."
    )
