"""Exact scores, of a program's tasks and of the circuits compiled from them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import sqrt
from typing import TYPE_CHECKING

from qdcc.api.programs import ProgramLike, load
from qdcc.exact.circuits import CircuitReader
from qdcc.exact.memory import DEFAULT_MEMORY, bytes_in
from qdcc.exact.outcomes import by_outcome
from qdcc.exact.results import Results, TaskResult
from qdcc.exact.rounding import LEAST_FLOAT, Chance
from qdcc.exact.scores import Query, chances, conditioned
from qdcc.exact.tasks import Lowered, result_of, results_of
from qdcc.ir.embedding.weights import Weights
from qdcc.lower.angles import WeightsLike, weights_for
from qdcc.lower.diagrams import lower_task, words_of
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program, Task
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, UsageError
from qdcc.support.keywords import checks_keywords
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress

if TYPE_CHECKING:  # scoring need not load the compiler's back ends
    from qdcc.compiler.compiled import Compilation, CompiledCircuit

TOLERANCE = 1e-8
_AMPLITUDE_ERROR = 1e-9  # what rounding and synthesis may add to an amplitude of a long circuit
_RARE = 1e-8  # the chance of passing above which that is no excuse for a gap

WRONG_SCORE = Message(
    "{circuit} does not give the source's score",
    note="the circuit gives {found:.12f}, and the source {wanted:.12f}",
    help="unless it was compiled with other weights, this is a fault in qdcc: please report it, and try a lower `-O`",
)
TOO_SMALL = Message(
    "{circuit} has a chance of passing that is too small to verify",
    note="the chance is {chance}, so the rounding of its gates is enough to change its scores",
    help="no device could run it enough times either: split the discourse into a `bag`, or leave out `--verify`",
)
OTHER_LABEL = Message("the task `{task}` has no label `{label}`", help="give the program that the circuits came from")


@checks_keywords()
def evaluate(
    program: ProgramLike,
    *,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    tasks: Iterable[str] = (),
    memory: float | str = DEFAULT_MEMORY,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """The exact scores of each task. `memory` bounds the tensors held at once: bytes, or text such as `8GB`."""
    limit, workers, program = bytes_in(memory), Workers(jobs, scheduler), load(program)
    chosen, angles = _lowered(program, program.select(tasks), weights, random_weights)
    return results_of(chosen, angles, limit, progress, workers)


def _lowered(
    program: Program, tasks: Sequence[Task], weights: WeightsLike | None, random_weights: int | None
) -> tuple[list[Lowered], Weights]:
    chosen = [Lowered(task, list(lower_task(program, task).values())) for task in tasks]
    words = (word for task, own in zip(tasks, chosen, strict=True) for word in words_of(task, own.diagrams))
    return chosen, weights_for(program, words, weights, random_weights)


@checks_keywords()
def verify(
    program: ProgramLike,
    compilation: Compilation,
    *,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    memory: float | str = DEFAULT_MEMORY,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> float:
    """Contract each circuit, and raise `QdccError` unless it gives the source's score. Returns the largest gap.

    The error also names each circuit of a discourse that passes too rarely to tell, after those that are wrong.
    """
    if any(compiled.symbolic for compiled in compilation):
        raise UsageError("a circuit with symbolic angles has no score to verify")
    limit, workers, program = bytes_in(memory), Workers(jobs, scheduler), load(program)
    tasks = {task.name: task for task in program.select([compiled.task for compiled in compilation])}
    chosen, angles = _lowered(program, list(tasks.values()), weights, random_weights)
    reader = CircuitReader()
    circuits = [_query(compiled, tasks[compiled.task], reader) for compiled in compilation]
    # Together, so that a circuit that is out of reach is refused before any time goes on its source.
    sources = [query for lowered in chosen for query in lowered.queries()]
    found = iter(chances([*sources, *circuits], angles, limit, progress, workers))
    results = {task.name: result_of(task, found, angles) for task, _ in chosen}
    gaps, faults = [0.0], []
    for query, compiled, ours in zip(circuits, compilation, found, strict=True):
        gap, fault = _compared(query.subject, compiled, ours, results[compiled.task])
        gaps.append(gap)
        if fault:
            faults.append(fault)
    if faults:
        raise QdccError(sorted(faults, key=lambda fault: fault.kind is TOO_SMALL))
    return max(gaps)


def _query(compiled: CompiledCircuit, task: Task, reader: CircuitReader) -> Query:
    if compiled.label not in (task.circuits if isinstance(task, DiscourseTask) else task.labels):
        raise OTHER_LABEL.error(task=compiled.task, label=compiled.label)
    name = f"the circuit for `{compiled.label}` of the task `{compiled.task}`"
    diagram = reader.diagram(compiled.circuit)
    if isinstance(task, DiscourseTask):
        return Query(name, by_outcome(diagram, task.outcomes), are_outcomes=True, is_circuit=True)
    return Query(name, [diagram], is_circuit=True)


def _compared(
    name: str, compiled: CompiledCircuit, ours: Sequence[Chance], source: TaskResult
) -> tuple[float, Diagnostic | None]:
    """The largest gap between a circuit's scores and its source's, and what to say if that is too large."""
    part = next((part for part in source.parts if part.name == compiled.label), None)
    if part:
        pairs = list(zip([float(share.value) for share in conditioned(ours)], part.outcomes, strict=True))
    else:
        pairs = [(compiled.circuit.readout.score(float(ours[0].value)), source.scores[compiled.label])]
    found, wanted = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
    gap = abs(found - wanted)
    if gap <= TOLERANCE:
        return gap, None
    if part:
        # A faulty circuit may pass rarely where it should not, so this is the chance that the source gives it.
        chance = compiled.pass_chance or part.pass_chance
        if chance < _RARE and gap * sqrt(chance) <= _AMPLITUDE_ERROR:
            text = f"{chance:.3g}" if chance > LEAST_FLOAT else part.pass_text()
            return gap, TOO_SMALL.at(None, circuit=name, chance=text)
    return gap, WRONG_SCORE.at(None, circuit=name, found=found, wanted=wanted)
