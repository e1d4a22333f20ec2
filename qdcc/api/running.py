"""Scores from simulated shots of the compiled circuits."""

from numbers import Integral, Real
from typing import Unpack

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.compiled import Compilation, CompiledCircuit
from qdcc.compiler.job import Job
from qdcc.compiler.options import CompileOptions
from qdcc.experiments.planning.guarantees import accepted_for, paper_shots, shots_for
from qdcc.experiments.planning.passing import MOST_SIMULATED, first_shots
from qdcc.experiments.simulating.aer import AerRun
from qdcc.experiments.simulating.contraction import Contraction
from qdcc.experiments.simulating.simulate import seed_of, simulation, topped_up
from qdcc.experiments.statistics.estimates import Discourse, Estimates, Guarantee, estimates_of, with_unsimulated
from qdcc.experiments.statistics.intervals import CONFIDENCE, Tally
from qdcc.lower.discourses import DiscourseTask
from qdcc.support.diagnostics import Diagnostic, QdccError, UsageError
from qdcc.support.keywords import checks_keywords
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress

SHOTS = 1000
DELTA = 0.05
MAX_SECONDS = 60.0
_LEAST_EPSILON = 1e-6
_CIRCUITS_FOR_A_JOB = 30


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
    if epsilon is None:
        if delta is not None:
            raise UsageError("`delta` goes with `epsilon`")
        shots = require_shots(SHOTS if shots is None else shots)
    elif shots is not None:
        raise UsageError("give `shots`, or `epsilon` to choose them, but not both")
    elif require_share("epsilon", epsilon) < _LEAST_EPSILON:
        raise UsageError(f"`epsilon` must be at least {_LEAST_EPSILON:g}; `qdcc eval` gives exact scores")
    delta = require_share("delta", DELTA if delta is None else delta)
    require_share("confidence", confidence)
    if not isinstance(seed, Integral):
        raise UsageError(f"`seed` must be a whole number, not `{seed}`")
    if not (isinstance(max_seconds, Real) and max_seconds > 0):
        raise UsageError("`max_seconds` must be above 0")
    if options.get("symbolic"):
        raise UsageError("a circuit with symbolic angles cannot be run")
    if noise and options.get("target") == "logical":
        raise UsageError("the target `logical` has no device, and so no noise; choose `quantinuum` or `ibm`")

    workers, job = Workers(jobs, scheduler), Job(load(program), **options)
    compilation = job.compile(workers=workers)
    scorings = compilation.scorings
    labels = {task.name: len(task.labels) for task in job.tasks if task.name not in scorings}
    accepted = {task: accepted_for(epsilon, delta, scoring) for task, scoring in scorings.items()} if epsilon else {}

    def chosen(compiled: CompiledCircuit) -> int:
        if compiled.task in accepted:
            return first_shots(compiled, accepted[compiled.task])
        return shots or shots_for(epsilon or 0, delta, labels[compiled.task], compiled.circuit.readout)

    plans: dict[int, AerRun | Contraction] = {}
    unsimulated: dict[str, Diagnostic] = {}
    for index, compiled in enumerate(compilation):
        try:
            if compiled.task not in unsimulated:
                plans[index] = simulation(compiled, chosen(compiled), noise, max_seconds)
        except QdccError as error:
            unsimulated[compiled.task] = error.diagnostics[0]
    plans = {index: plan for index, plan in plans.items() if compilation.circuits[index].task not in unsimulated}

    def sampled(index: int) -> Tally | Diagnostic:
        compiled = compilation.circuits[index]
        task = compiled.task
        tally = plans[index].sample(seed_of(compiled, int(seed)), scorings[task].outcomes if task in scorings else 1)
        try:
            return topped_up(compiled, tally, accepted.get(task, 0), int(seed), noise, max_seconds)
        except QdccError as error:  # a further round would take too long
            return error.diagnostics[0]

    # A wide simulation fills the cores, and perhaps the memory, by itself.
    few = workers.at_most(len(plans) / _CIRCUITS_FOR_A_JOB if all(plan.seconds < 1 for plan in plans.values()) else 1)
    tallies = {}
    for done, (index, result) in enumerate(zip(plans, few.map(sampled, list(plans)), strict=True), 1):
        compiled = compilation.circuits[index]
        if isinstance(result, Diagnostic):
            unsimulated.setdefault(compiled.task, result)
        else:
            tallies[compiled.task, compiled.label] = result
        if progress:
            progress(done, len(plans))
    tallies = {(task, label): tally for (task, label), tally in tallies.items() if task not in unsimulated}
    if unsimulated and not tallies:
        raise QdccError([next(iter(unsimulated.values()))])

    guarantee = None
    if epsilon:
        paper = {task: paper_shots(epsilon, delta, k) for task, k in labels.items()}
        guarantee = Guarantee(epsilon, delta, paper, accepted)
    estimates = estimates_of(tallies, compilation.expects, confidence, _discourses(job, compilation), guarantee)
    return with_unsimulated(estimates, unsimulated, {task.name: task.expects for task in job.tasks})


def _discourses(job: Job, compilation: Compilation) -> dict[str, Discourse]:
    chances = {(compiled.task, compiled.label): compiled.pass_chance for compiled in compilation}
    return {
        task.name: Discourse(
            compilation.scorings[task.name],
            {part.name: chances[task.name, part.name] for part in task.parts},
            {part.name: part.text for part in task.parts},
        )
        for task in job.tasks
        if isinstance(task, DiscourseTask)
    }


def require_shots(shots: object) -> int:
    if not isinstance(shots, Integral) or not 1 <= int(shots) <= MOST_SIMULATED:
        raise UsageError(f"`shots` must be a whole number from 1 to {MOST_SIMULATED:.0e}, not `{shots}`")
    return int(shots)


def require_share(name: str, value: float) -> float:
    if not (isinstance(value, Real) and 0 < value < 1):
        raise UsageError(f"`{name}` must be above 0 and below 1, not `{value}`")
    return value
