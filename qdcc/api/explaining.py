"""Explaining how a task gets its answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TypeVar, Unpack

from qdcc.api.drawing import one_task
from qdcc.api.evaluating import evaluate
from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.job import Job
from qdcc.compiler.options import CompileOptions
from qdcc.exact.memory import DEFAULT_MEMORY
from qdcc.exact.results import TaskResult
from qdcc.lower.program import Task
from qdcc.support.diagnostics import QdccError, UsageError
from qdcc.support.keywords import checks_keywords
from qdcc.support.progress import Progress
from qdcc.views.drawing.views import source_view
from qdcc.views.explanation.findings import Explanation, Omission
from qdcc.views.explanation.rotations import rotations_of
from qdcc.views.explanation.sentences import sentences_of
from qdcc.views.explanation.states import histories

_Made = TypeVar("_Made")

_TURN = 1_000_000  # the units of progress in scoring the task once


@checks_keywords(CompileOptions)
def explain(
    program: ProgramLike,
    *,
    task: str | None = None,
    memory: float | str = DEFAULT_MEMORY,
    progress: Progress | None = None,
    **options: Unpack[CompileOptions],
) -> Explanation:
    """How one task, by default the first, gets its answer. `compile`'s options choose whose cost is shown."""
    if options.get("symbolic") or "tasks" in options:
        raise UsageError("an explanation is of one `task`, with numeric angles")
    loaded = load(program)
    chosen = one_task(loaded, task)
    sentences = sentences_of(loaded, chosen)
    job = Job(replace(loaded, tasks={chosen.name: chosen}), **options)
    weights, report = job.embedding.weights, progress or (lambda done, total: None)
    assert weights is not None

    def score(variant: Task, turn: int) -> TaskResult:
        """The whole task has the turn 0, and the task without a sentence has that sentence's number."""

        def within_turn(done: int, total: int) -> None:
            report(_TURN * turn + _TURN * done // total, _TURN * (len(sentences) + 1))

        alone = replace(loaded, tasks={variant.name: variant})
        return evaluate(alone, weights=weights, memory=memory, progress=within_turn)[variant.name]

    result, read = score(chosen, 0), count(1)
    omissions = [Omission.of(own, result, partial(score, turn=turn)) for turn, own in enumerate(sentences, 1)]
    return Explanation(
        task=chosen.name,
        kind=chosen.kind,
        result=result,
        seed=options.get("random_weights"),
        sentences=tuple(omissions),
        nouns=histories(loaded, sentences, weights, lambda: report(next(read), len(sentences))),
        rotations=rotations_of((word for diagram in job.diagrams.values() for word in diagram.words()), weights),
        picture=_or_why_not(lambda: source_view(loaded, chosen, grey=True)),
        compilation=_or_why_not(job.compile),
    )


def _or_why_not(make: Callable[[], _Made]) -> _Made | str:
    """A story that is too wide for a device, or too large to draw, still has the rest of its page."""
    try:
        return make()
    except QdccError as error:
        return error.diagnostics[0].title
