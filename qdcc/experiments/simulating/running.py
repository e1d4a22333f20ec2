"""Compiling a job, simulating shots of every circuit, and turning them into scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from qdcc.compiler.compiled import Compilation, CompiledCircuit
from qdcc.compiler.job import Job
from qdcc.compiler.options import CompileOptions
from qdcc.experiments.checks import require_share, require_shots
from qdcc.experiments.planning.guarantees import accepted_for, paper_shots, shots_for
from qdcc.experiments.simulating.aer import AerRun
from qdcc.experiments.simulating.contraction import Contraction
from qdcc.experiments.simulating.simulate import seed_of, simulation, topped_up
from qdcc.experiments.statistics.estimates import Discourse, Estimates, Guarantee, estimates_of, with_unsimulated
from qdcc.experiments.statistics.intervals import Tally
from qdcc.experiments.statistics.passing import first_shots
from qdcc.lower.discourses import DiscourseTask
from qdcc.support.diagnostics import Diagnostic, QdccError, UsageError
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress

SHOTS = 1000
DELTA = 0.05
MAX_SECONDS = 60.0
_LEAST_EPSILON = 1e-6
_CIRCUITS_FOR_A_JOB = 30

Plans = list[tuple[CompiledCircuit, AerRun | Contraction]]


@dataclass(frozen=True)
class RunSettings:
    """The options of `qdcc.run` that are not a compile's."""

    shots: int | None
    epsilon: float | None
    delta: float | None
    seed: int
    noise: bool
    confidence: float
    max_seconds: float

    def check(self, options: CompileOptions) -> None:
        """Refuse a setting that is wrong by itself, or together with these options."""
        if self.epsilon is None:
            if self.delta is not None:
                raise UsageError("`delta` goes with `epsilon`")
            require_shots(self.fixed_shots)
        elif self.shots is not None:
            raise UsageError("give `shots`, or `epsilon` to choose them, but not both")
        elif require_share("epsilon", self.epsilon) < _LEAST_EPSILON:
            raise UsageError(f"`epsilon` must be at least {_LEAST_EPSILON:g}; `qdcc eval` gives exact scores")
        require_share("delta", self.risk)
        require_share("confidence", self.confidence)
        if not isinstance(self.seed, Integral):
            raise UsageError(f"`seed` must be a whole number, not `{self.seed}`")
        if not (isinstance(self.max_seconds, Real) and self.max_seconds > 0):
            raise UsageError("`max_seconds` must be above 0")
        if options.get("symbolic"):
            raise UsageError("a circuit with symbolic angles cannot be run")
        if self.noise and options.get("target") == "logical":
            raise UsageError("the target `logical` has no device, and so no noise; choose another target")

    @property
    def fixed_shots(self) -> int:
        """The shots of each circuit if no `epsilon` chooses them."""
        return SHOTS if self.shots is None else self.shots

    @property
    def risk(self) -> float:
        """The chance of missing `epsilon`."""
        return DELTA if self.delta is None else self.delta


def simulated_scores(job: Job, settings: RunSettings, workers: Workers, progress: Progress | None) -> Estimates:
    compilation = job.compile(workers=workers)
    run = _Run(job, compilation, settings)
    plans, unsimulated = run.plans()
    tallies, too_slow = run.tallies(plans, workers, progress)
    unsimulated |= too_slow
    if unsimulated and not tallies:
        raise QdccError([next(iter(unsimulated.values()))])
    discourses = _discourses(job, compilation)
    estimates = estimates_of(tallies, compilation.expects, settings.confidence, discourses, run.guarantee())
    return with_unsimulated(estimates, unsimulated, {task.name: task.expects for task in job.tasks})


class _Run:
    def __init__(self, job: Job, compilation: Compilation, settings: RunSettings) -> None:
        self._compilation, self._settings = compilation, settings
        scorings, epsilon = compilation.scorings, settings.epsilon
        self._label_counts = {task.name: len(task.labels) for task in job.tasks if task.name not in scorings}
        self._accepted: Mapping[str, int] = {}
        """The accepted shots that each part of a discourse needs for `epsilon`."""
        if epsilon:
            self._accepted = {task: accepted_for(epsilon, settings.risk, own) for task, own in scorings.items()}

    def guarantee(self) -> Guarantee | None:
        epsilon, delta = self._settings.epsilon, self._settings.risk
        if not epsilon:
            return None
        paper = {task: paper_shots(epsilon, delta, labels) for task, labels in self._label_counts.items()}
        return Guarantee(epsilon, delta, paper, self._accepted)

    def plans(self) -> tuple[Plans, dict[str, Diagnostic]]:
        """How to simulate each circuit, and the reason for each task that has a circuit that cannot be."""
        settings = self._settings
        plans: Plans = []
        refused: dict[str, Diagnostic] = {}
        for compiled in self._compilation:
            if compiled.task in refused:
                continue
            try:
                plan = simulation(compiled, self._shots(compiled), settings.noise, settings.max_seconds)
            except QdccError as error:
                refused[compiled.task] = error.diagnostics[0]
            else:
                plans.append((compiled, plan))
        return [(compiled, plan) for compiled, plan in plans if compiled.task not in refused], refused

    def tallies(
        self, plans: Plans, workers: Workers, progress: Progress | None
    ) -> tuple[dict[tuple[str, str], Tally], dict[str, Diagnostic]]:
        """The shots of each circuit, and the reason for each task whose further shots would take too long."""

        def sampled(index: int) -> Tally | Diagnostic:
            return self._sampled(*plans[index])

        # A wide simulation fills the cores, and perhaps the memory, by itself.
        are_quick = all(plan.seconds < 1 for _, plan in plans)
        results = workers.at_most(len(plans) / _CIRCUITS_FOR_A_JOB if are_quick else 1).map(sampled, range(len(plans)))
        tallies = {}
        refused: dict[str, Diagnostic] = {}
        for done, ((compiled, _), result) in enumerate(zip(plans, results, strict=True), 1):
            if isinstance(result, Diagnostic):
                refused.setdefault(compiled.task, result)
            else:
                tallies[compiled.task, compiled.label] = result
            if progress:
                progress(done, len(plans))
        return {(task, label): tally for (task, label), tally in tallies.items() if task not in refused}, refused

    def _shots(self, compiled: CompiledCircuit) -> int:
        settings, task = self._settings, compiled.task
        if not settings.epsilon:
            return int(settings.fixed_shots)
        if task in self._accepted:
            return first_shots(compiled, self._accepted[task])
        return shots_for(settings.epsilon, settings.risk, self._label_counts[task], compiled.circuit.readout)

    def _sampled(self, compiled: CompiledCircuit, plan: AerRun | Contraction) -> Tally | Diagnostic:
        settings, seed = self._settings, int(self._settings.seed)
        scoring = self._compilation.scorings.get(compiled.task)
        tally = plan.sample(seed_of(compiled, seed), scoring.outcomes if scoring else 1)
        accepted = self._accepted.get(compiled.task, 0)
        try:
            return topped_up(compiled, tally, accepted, seed, settings.noise, settings.max_seconds)
        except QdccError as error:  # a further round would take too long
            return error.diagnostics[0]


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
