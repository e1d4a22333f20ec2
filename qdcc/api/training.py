"""Training a program's words on its labelled tasks."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.options import Target
from qdcc.ir.embedding.weights import Unseen, Weights
from qdcc.learn import messages
from qdcc.learn.checkpoint import identity_of
from qdcc.learn.examples import Example, examples_of
from qdcc.learn.keeper import Keeper, checkpoint_path, claimed
from qdcc.learn.objective import Dataset, Objective, Sampled
from qdcc.learn.options import Optimiser
from qdcc.learn.outcome import Training
from qdcc.learn.problem import pose
from qdcc.learn.schedule import Settings
from qdcc.learn.search import Search, State
from qdcc.lower.angles import WeightsLike, as_weights
from qdcc.lower.program import Program
from qdcc.support.diagnostics import Diagnostic, UsageError
from qdcc.support.figures import plot_format
from qdcc.support.files import StrPath
from qdcc.support.keywords import checks_keywords, require_choice
from qdcc.support.limits import cores
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress


@checks_keywords()
def objective(program: ProgramLike) -> Objective:
    """The loss on a program's labelled tasks, and its exact gradient, as a function of one vector of angles."""
    loaded = load(program)
    return Objective(examples_of(loaded), loaded.model)


@checks_keywords()
def train(
    program: ProgramLike,
    *,
    validate: ProgramLike | None = None,
    holdout: float | None = None,
    seed: int = 0,
    optimiser: Optimiser | None = None,
    restarts: int | None = None,
    steps: int | None = None,
    rate: float | None = None,
    batch: int | None = None,
    init: WeightsLike | None = None,
    freeze: Iterable[str] = (),
    unseen: Unseen | None = None,
    shots: int | None = None,
    target: Target | None = None,
    device: Any = None,
    noise: bool = False,
    output: StrPath | None = None,
    resume: bool = False,
    plot: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    warn: Callable[[Sequence[Diagnostic]], None] | None = None,
) -> Training:
    """The weights that validate best. The options are those of `qdcc train`, and only `output` makes checkpoints.

    `warn` is given the result's warnings before the long wait. A `KeyboardInterrupt` leaves with a note that says
    where the best weights so far are.
    """
    settings = Settings(seed, optimiser or ("spsa" if shots else "adam"), restarts, steps, rate, batch, shots)
    require_choice("optimiser", settings.optimiser, Optimiser)
    require_choice("unseen", unseen or "error", Unseen)
    if shots and settings.optimiser != "spsa":
        raise UsageError("shots give no gradient, so they need the optimiser `spsa`")
    if not shots and (target or device or noise):
        raise UsageError("a target, a device and noise apply only to training with shots")
    if resume and output is None:
        raise UsageError("the checkpoint lies beside the output, so resuming needs one")
    workers = Workers(cores() if jobs is None else jobs, scheduler)
    _require_distinct([program, validate], output, plot)
    if plot is not None:
        plot_format(plot)

    sampling = {"target": target or "quantinuum", "device": device, "noise": noise} if shots else {}
    loaded, held = load(program), None if validate is None else load(validate)
    with nullcontext() if output is None else claimed(Path(output), resume) as checkpoint:
        problem = pose(
            loaded,
            held,
            lambda owner, examples: _dataset(owner, examples, shots, sampling),
            settings,
            holdout=holdout,
            given=Weights({}) if init is None else as_weights(init),
            freeze=freeze,
            unseen=unseen,
            spare_words=checkpoint is not None and checkpoint.spares_words,
        )
        search, keeper, resumed, warnings = Search(problem, settings), None, None, problem.warnings
        if output is not None:
            identity = identity_of(search, {name: getattr(value, "name", value) for name, value in sampling.items()})
            resumed = checkpoint.state_for(identity) if checkpoint else None
            keeper = Keeper(Path(output), problem, identity, resumed)
            if resume and not checkpoint:
                warnings += (messages.NO_CHECKPOINT.at(None, path=checkpoint_path(Path(output))),)
        if warn:
            warn(warnings)

        state = finished(search, resumed or search.start(), workers, keeper, progress)
        if keeper:
            keeper.finish(state)
    result = Training.of(problem, state, warnings)
    if plot is not None:
        result.plot(plot)
    return result


def finished(
    search: Search,
    state: State,
    workers: Workers,
    keeper: Keeper | None = None,
    progress: Progress | None = None,
) -> State:
    """The state in which the search ends, if it goes on from this one."""
    try:
        if progress:
            progress(*search.progress(state))
        with closing(search.states(state, workers)) as states:
            for state in states:
                if keeper:
                    keeper.offer(state)
                if progress:
                    progress(*search.progress(state))
    except KeyboardInterrupt as interrupt:
        if keeper and state.history:
            keeper.save(state)
            interrupt.add_note(f"The best weights so far are in {keeper.so_far}. Go on with --resume.")
        raise
    return state


def _dataset(program: Program, examples: Sequence[Example], shots: int | None, options: dict[str, Any]) -> Dataset:
    if shots is None:
        return Objective(examples, program.model)
    from qdcc.api.running import run

    return Sampled(
        examples,
        program.model,
        lambda weights, tasks, seed: (
            run(program, shots=shots, seed=seed, weights=weights, tasks=tasks, **options).scores
        ),
    )


def _require_distinct(programs: Iterable[ProgramLike | None], *written: StrPath | None) -> None:
    read = {os.path.realpath(p.name if isinstance(p, Program) else p) for p in programs if p is not None}
    paths = [os.path.realpath(path) for path in written if path is not None]
    # Any file of source may be one that a program brings in with `use`.
    if read.intersection(paths) or any(path.lower().endswith(".qdc") for path in paths) or len(set(paths)) < len(paths):
        raise UsageError("the weights and the plot need files of their own, apart from the programs")
