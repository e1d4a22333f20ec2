"""Scores from simulated shots of the compiled circuits."""

from typing import Unpack

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.job import Job
from qdcc.compiler.options import CompileOptions
from qdcc.experiments.simulating.running import MAX_SECONDS, RunSettings, simulated_scores
from qdcc.experiments.statistics.estimates import Estimates
from qdcc.experiments.statistics.intervals import CONFIDENCE
from qdcc.support.keywords import checks_keywords
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress


@checks_keywords(CompileOptions)
def run(
    program: ProgramLike,
    *,
    shots: int | None = None,
    epsilon: float | None = None,
    delta: float | None = None,
    seed: int = 0,
    noise: bool = False,
    confidence: float = CONFIDENCE,
    max_seconds: float = MAX_SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[CompileOptions],
) -> Estimates:
    """Compile, and take `shots` of each circuit on a simulator, with the device's published noise if `noise`.

    `epsilon` chooses the shots instead: each task's answer then scores within `epsilon` of its best, but for a chance
    `delta`. A task has no scores and no answer if it is a discourse with too few accepted shots, or if one of its
    circuits would take more than about `max_seconds`. The result's `shortfalls`, `unsimulated` and `warnings` say so.
    If no task can be simulated, that is an error.
    """
    settings = RunSettings(shots, epsilon, delta, seed, noise, confidence, max_seconds)
    settings.check(options)
    workers = Workers(jobs, scheduler)
    return simulated_scores(Job(load(program), **options), settings, workers, progress)
