"""Checking V and W against the texts, with the sparse simulator."""

from collections.abc import Iterator
from math import sqrt

from qdcc.oracles.constructions.candidates import qubits_of
from qdcc.oracles.problem import Problem
from qdcc.oracles.routines.routine import Routine
from qdcc.oracles.verification.simulator import FAULTY, simulate
from qdcc.oracles.verification.states import overlap, state_of
from qdcc.support.progress import Progress

NOISE = 1e-6
"""A distance is the root of a difference from 1, so it has only half of a float's digits. One below this is 0."""


def scores(v: Routine, w: Routine, texts: int) -> Iterator[float]:
    """The score that V and W give for each index."""
    for state in simulate(w, texts):
        (given,) = simulate(v, 1)  # afresh, as an overlap joins clusters
        yield overlap(state, w.named["compared"], given, v.named["compared"])


def verify(problem: Problem, v: Routine, w: Routine, bound: float, progress: Progress | None) -> float:
    """For a `closest`, the largest distance between states, up to phase. For a `question`, between scores."""
    largest = 0.0
    if not problem.is_question and (gap := _given_gap(problem, v)) > NOISE:
        raise FAULTY.error(cause=f"V is {gap:.3g} from its text")
    gaps = _score_gaps(problem, v, w) if problem.is_question else _state_gaps(problem, w)
    for done, (label, gap) in enumerate(zip(problem.labels, gaps, strict=True), 1):
        if not gap <= bound + NOISE:
            raise FAULTY.error(cause=f"for `{label}` its error is {gap:.3g}, and the bound is {bound:.3g}")
        if gap > NOISE:
            largest = max(largest, gap)
        if progress:
            progress(done, len(problem.labels))
    return largest


def _distance(fidelity: float) -> float:
    """The distance between two pure states with this fidelity, up to phase."""
    return sqrt(max(0.0, 2 - 2 * sqrt(fidelity)))


def _state_gaps(problem: Problem, w: Routine) -> Iterator[float]:
    qubits = qubits_of(problem.choices)
    for text, state in enumerate(simulate(w, len(problem.labels))):
        yield _distance(overlap(state, qubits, state_of(problem.choices, text, qubits), qubits))


def _given_gap(problem: Problem, v: Routine) -> float:
    """The Hilbert-Schmidt distance on the compared qubits, since V may leave the others turned."""
    on = v.named["compared"]
    (ours,) = simulate(v, 1)
    true = state_of(problem.given, 0, qubits_of(problem.given))
    squared = overlap(ours, on, ours, on) + overlap(true, on, true, on) - 2 * overlap(ours, on, true, on)
    return sqrt(max(0.0, squared))


def _score_gaps(problem: Problem, v: Routine, w: Routine) -> Iterator[float]:
    given, qubits = qubits_of(problem.given), qubits_of(problem.choices)
    wires = problem.given.placed(given)
    for text, (score, own) in enumerate(zip(scores(v, w, len(problem.labels)), problem.arguments or (), strict=True)):
        story, asked = state_of(problem.given, 0, given), [q for wire in own for q in wires[wire]]
        yield abs(score - overlap(story, asked, state_of(problem.choices, text, qubits), qubits))
