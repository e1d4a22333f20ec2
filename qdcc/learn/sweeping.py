"""Training one program under several models, and ranking them on validation tasks."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from math import inf
from pathlib import Path

from qdcc.compiler.formats.names import file_stems
from qdcc.learn.checkpoint import Checkpoint, checkpoint_bytes, identity_of
from qdcc.learn.options import TrainOptions
from qdcc.learn.problem import problem_of
from qdcc.learn.result import Training
from qdcc.learn.run_files import checkpoint_path, claimed
from qdcc.learn.search import Search
from qdcc.learn.training import final_state
from qdcc.learn.unseen import usual_policy
from qdcc.lower.program import load_program
from qdcc.support import limits
from qdcc.support.diagnostics import Diagnostic, QdccError, Source, UsageError
from qdcc.support.files import StrPath, json_bytes, require_apart, write_files
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress


@dataclass(frozen=True)
class Trial:
    """One model of a sweep, and how it did."""

    model: str
    result: Training | None
    errors: tuple[Diagnostic, ...] = ()
    """Why there is no result: a wide model can be out of reach."""
    file: Path | None = None

    @property
    def angles(self) -> int:
        return sum(map(len, self.result.weights.words.values())) if self.result else 0

    def to_json(self) -> dict[str, object]:
        if self.result is None:
            return {"model": self.model, "errors": [error.to_json() for error in self.errors]}
        file = {"weights": str(self.file)} if self.file else {}
        return {"model": self.model, "angles": self.angles, **file, **self.result.to_json()}


def sweep_models(
    source: Source,
    validation: Source | None,
    models: Iterable[str],
    options: TrainOptions,
    *,
    output: StrPath | None,
    resume: bool,
    workers: Workers,
    progress: Progress | None,
) -> tuple[Trial, ...]:
    """A trial for each model, the best first."""
    models = _listed(models)
    files = _files(models, output)
    for file in files:
        require_apart(file, [source.name, validation.name if validation else None])
    programs = [load_program(source, model) for model in models]
    validations = [load_program(validation, model) if validation else None for model in models]
    # The policy decides which tasks are held out, and those must be the same for every model.
    if options.get("unseen") is None and any(usual_policy(program) == "error" for program in programs):
        options = options | {"unseen": "error"}
    threads = Workers(1 if workers.scheduler else max(1, workers.jobs // len(models)))
    is_saved = output is not None

    def attempt(turn: tuple[int, Checkpoint | None]) -> tuple[Training, bytes] | QdccError:
        """The result and its checkpoint. This may run on another machine, so it touches no file."""
        index, checkpoint = turn
        try:
            spare_words = checkpoint is not None and checkpoint.spares_words
            search = Search(problem := problem_of(programs[index], validations[index], options, spare_words))
            identity = identity_of(search, {}) if is_saved else {}
            state = final_state(search, checkpoint.state_for(identity) if checkpoint else search.start(), threads)
        except QdccError as error:
            return error
        return Training.of(problem, state, problem.warnings), checkpoint_bytes(state, identity) if is_saved else b""

    trials = []
    with ExitStack() as claims:
        checkpoints = _claim(files, resume, claims)
        outcomes = workers.at_most(len(models)).map(attempt, enumerate(checkpoints))
        for model, file, checkpoint, outcome in zip(models, files, checkpoints, outcomes, strict=True):
            if not isinstance(outcome, QdccError):
                result, saved = outcome
                if file:
                    write_files([(checkpoint_path(file), saved), (file, json_bytes(result.weights.to_json()))])
                trials.append(Trial(model, result, file=file))
            elif checkpoint:  # it was trained before, so this is not the same sweep
                raise outcome
            else:
                trials.append(Trial(model, None, outcome.diagnostics))
            if progress:
                progress(len(trials), len(models))
        for file in filter(None, files):
            with suppress(OSError):
                checkpoint_path(file).unlink()
    if not any(trial.result for trial in trials):
        raise QdccError(trials[0].errors)
    return tuple(sorted(trials, key=lambda trial: -trial.result.validation.merit if trial.result else inf))


def _listed(models: Iterable[str]) -> list[str]:
    limit = limits.SWEEP_MODELS
    found = [models] if isinstance(models, str) else list(islice(models, limit + 1))
    if len(found) > limit:
        raise UsageError(f"a sweep has more models than the limit of {limit:,}; {limit.raising}")
    return found


def _files(models: Sequence[str], folder: StrPath | None) -> list[Path | None]:
    names = [("model", "_".join(re.findall(r"[^\s=,(){}]+", model))) for model in models]
    if not models or len(set(names)) < len(names):
        raise UsageError("a sweep needs at least one model, and each only once")
    stems = file_stems(names)
    return [None if folder is None else Path(folder, f"{stems[name]}.json") for name in names]


def _claim(files: Sequence[Path | None], resume: bool, claims: ExitStack) -> list[Checkpoint | None]:
    """The checkpoint of each model. Every file that cannot be had is named at once."""
    checkpoints: list[Checkpoint | None] = []
    faults: list[Diagnostic] = []
    for file in files:
        try:
            checkpoints.append(claims.enter_context(claimed(file, resume)) if file else None)
        except QdccError as error:
            faults += error.diagnostics
    if faults:
        raise QdccError(faults)
    return checkpoints
