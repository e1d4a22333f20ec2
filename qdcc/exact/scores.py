"""Planning and contracting many diagrams under one set of weights."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple

from qdcc.exact.contract import Contractor
from qdcc.exact.meter import Meter
from qdcc.exact.operations import Form
from qdcc.exact.outcomes import by_outcome
from qdcc.exact.planner import BLAS, Planner, pruned
from qdcc.exact.rounding import ABSOLUTE_TIE, RELATIVE_TIE, SUSPECT, Chance, highest, probed, unprobed
from qdcc.exact.schedule import Schedule
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.weights import Weights
from qdcc.support.diagnostics import Message, QdccError
from qdcc.support.parallel.workers import ALONE, Workers
from qdcc.support.progress import Progress

_STEPS_FOR_A_JOB = 3_000  # with fewer, starting a process takes longer than it saves
_CHUNK = 8  # queries that go to a worker together
_QUICK = 1e9  # multiplications, which take a fraction of a second
_AT_ONCE = BLAS._replace(most_products=1e9, effort=BLAS.effort._replace(anneal_above=inf))
_SMALL_MEMORY = 1e8  # bytes, for work that is only worth doing if it is quick
_RARE = 1e-8  # the chance of an outcome below which rounding can show in its share of the sum
_SHARP = Fraction(1, 10**6)  # a relative error that leaves no doubt
_PROBES = (1, 2)  # one alone could, by luck, leave a value where it was

NEVER_PASSES = Message(
    "{subject} never passes its tests with an outcome that counts, so it has no scores",
    note="the chance is 0 to within rounding",
    help="use other weights",
)


class Query(NamedTuple):
    """Diagrams that may share their work. `subject` names them in errors."""

    subject: str
    diagrams: Sequence[Diagram]
    are_outcomes: bool = False
    """Whether they are the outcomes of one discourse, whose chances will be divided by their sum."""
    is_circuit: bool = False
    """A circuit's chances are only compared with its source's. They are not ranked, and they may all be 0."""

    @staticmethod
    def of_outcomes(subject: str, diagram: Diagram, outcomes: int) -> "Query":
        return Query(subject, by_outcome(diagram, outcomes), are_outcomes=True)


def chances(
    queries: Sequence[Query],
    weights: Weights,
    memory: float,
    progress: Progress | None = None,
    workers: Workers = ALONE,
) -> list[list[Chance]]:
    """The chance that each diagram's tests pass. Raises `QdccError` if no outcome of a discourse can occur.

    Long contractions wait until everything is planned, so that little work is lost to a refusal. `memory` is for all
    local workers together, and for each worker of a cluster. `progress` counts the queries, and then starts again
    to count the multiplications of any long contractions.
    """
    report = progress or (lambda done, total: None)
    planner, contractor = Planner(BLAS, memory), Contractor(weights)

    def if_quick(index: int) -> tuple[list[Chance], list[Schedule]]:
        """A query's chances if they are quick to find, and otherwise the schedules for them."""
        schedules = _plan(queries[index], planner)
        if any(schedule.products > _QUICK or schedule.peak_bytes * workers.jobs > memory for schedule in schedules):
            return [], schedules
        return _contract(queries[index], schedules, contractor, memory), []

    found: dict[int, list[Chance]] = {}
    long: dict[int, list[Schedule]] = {}
    steps = sum(len(diagram.steps) for query in queries for diagram in query.diagrams)
    few = workers.at_most(min(steps / _STEPS_FOR_A_JOB, len(queries) / _CHUNK))
    for index, (quick, schedules) in enumerate(few.map(if_quick, range(len(queries)), _CHUNK)):
        if schedules:
            long[index] = schedules
        else:
            found[index] = quick
        if index + 1 < len(queries) or not long:
            report(index + 1, len(queries))
    meter = Meter(report, sum(schedule.products for schedules in long.values() for schedule in schedules))
    for index, schedules in long.items():
        jobs = min(_most_jobs(schedule, memory) for schedule in schedules)
        found[index] = _contract(queries[index], schedules, contractor, memory, workers.at_most(jobs), meter)
    if long:
        meter.finish()
    return [found[index] for index in range(len(queries))]


def _most_jobs(schedule: Schedule, memory: float) -> float:
    """The workers that fit in the memory together, and that would each have a slice."""
    slices: int = schedule.form**schedule.slices.total
    return min(memory / max(schedule.peak_bytes, 1), slices)


def quick_chances(queries: Sequence[Query], weights: Weights, memory: float = _SMALL_MEMORY) -> list[Fraction | None]:
    """The sum of each query's chances, or None where that would take more than a moment."""
    planner, contractor = Planner(_AT_ONCE, memory), Contractor(weights)
    found: list[Fraction | None] = []
    for query in queries:
        try:
            schedules = _plan(query, planner)
        except QdccError:
            found.append(None)
        else:
            found.append(total_of(_contract(query, schedules, contractor, memory)))
    return found


def total_of(joint: Sequence[Chance]) -> Fraction:
    return sum((chance.value for chance in joint), Fraction(0))


def conditioned(joint: Sequence[Chance]) -> list[Chance]:
    """The chance of each outcome, given one of them. If none can occur, all are 0."""
    total = total_of(joint) or 1
    return [Chance(value / total, error / total if value else value) for value, error in joint]


def _plan(query: Query, planner: Planner) -> list[Schedule]:
    return planner.schedules([pruned(diagram) for diagram in query.diagrams], query.subject)


def _contract(
    query: Query,
    schedules: list[Schedule],
    contractor: Contractor,
    memory: float,
    workers: Workers = ALONE,
    meter: Meter | None = None,
) -> list[Chance]:
    """Contract a query, and probe it if rounding could matter."""
    values = [min(value, Fraction(1)) for value in contractor.scores(schedules, workers, meter)]
    if not _is_doubtful(query, values):
        whole = sum(values, Fraction(0)) if query.are_outcomes else Fraction(1)
        return [unprobed(max(value, Fraction(0)), whole) for value in values]
    found = _probe(values, lambda probe: contractor.scores(schedules, workers, meter, probe))
    if query.are_outcomes and not query.is_circuit and not total_of(found):
        raise NEVER_PASSES.error(subject=query.subject)
    if any(schedule.form is Form.MIXED for schedule in schedules) and not _is_sharp(found):
        return _from_amplitudes(query, contractor, memory) or found
    return found


def _is_doubtful(query: Query, values: Sequence[Fraction]) -> bool:
    """Whether rounding could decide an answer, or make up a score."""
    numbers = [float(value) for value in values]
    if query.are_outcomes:
        return min(numbers) < _RARE
    if query.is_circuit:
        return False
    best = max(numbers)
    return best < SUSPECT or any(RELATIVE_TIE * best < best - number <= ABSOLUTE_TIE for number in numbers)


def _probe(values: Sequence[Fraction], again: Callable[[int], list[Fraction]]) -> list[Chance]:
    """The values with their errors. `again` contracts them once more, with the noise of the given probe."""
    probes = []
    for probe in _PROBES:
        probes.append(again(probe))
        found = [probed(value, others) for value, *others in zip(values, *probes, strict=True)]
        # Another probe could only widen the errors, so it cannot bring back a chance that has become 0.
        if _is_sharp(found) or not total_of(found):
            break
    return found


def _is_sharp(found: Sequence[Chance]) -> bool:
    """Whether every chance is known to many digits, and one of them is the highest."""
    return all(error <= _SHARP * value for value, error in found) and len(highest(found)) == 1


def _from_amplitudes(query: Query, contractor: Contractor, memory: float) -> list[Chance] | None:
    """The chances by the pure form, or None if that is not quick. It squares its rounding, and so sees tinier ones."""
    try:
        schedules = _plan(query, Planner(_AT_ONCE, min(memory, _SMALL_MEMORY), Form.PURE))
    except QdccError:
        return None
    return _probe(contractor.scores(schedules), lambda probe: contractor.scores(schedules, probe=probe))
