"""Theorem 7's search for the closest text, on a simulator."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial

import numpy as np

from qdcc.api.evaluating import evaluate
from qdcc.api.oracles import oracle
from qdcc.api.programs import ProgramLike, load
from qdcc.lower.angles import WeightsLike
from qdcc.oracles import verifying
from qdcc.oracles.choices import PRECISIONS
from qdcc.oracles.oracle import Oracle, fine_enough
from qdcc.oracles.search.closed_form import ClosedForm
from qdcc.oracles.search.costs import break_even, call_toffolis, scan_call_toffolis, scan_calls
from qdcc.oracles.search.durr_hoyer import maximum
from qdcc.oracles.search.estimator import Estimator, estimator_for
from qdcc.oracles.search.gate_level import GateLevel
from qdcc.oracles.search.result import SearchResult, Simulator
from qdcc.support import limits
from qdcc.support.diagnostics import Message, UsageError
from qdcc.support.keywords import checks_keywords, require_choice
from qdcc.support.progress import Progress

EPSILON = 0.1

TOO_MANY = Message(
    "{texts:,} texts with {levels:,} levels of estimate pass the limit of {limit:,} outcomes",
    help="allow a larger `--epsilon`; or, {limit.raising}",
)
TOO_LARGE_FOR_AER = Message(
    "this search is too large to run gate by gate",
    note="it needs {needs}",
    help="try a coarse search of a few short texts, with `--phase-bits 4 --estimates 1`, or `--simulator closed-form`",
)

_MOST_BITS, _MOST_ESTIMATES = 16, 199
_VECTOR_QUBITS = range(9, 19)  # where a state vector for each text is quicker than planning a contraction for each
_AER_QUBITS = 26  # 1 GB
_AER_SECONDS = {"auto": 10, "aer": 600}


@checks_keywords()
def search(
    program: ProgramLike,
    *,
    task: str | None = None,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    seed: int = 0,
    epsilon: float = EPSILON,
    phase_bits: int | None = None,
    estimates: int | None = None,
    precision: int | None = None,
    simulator: Simulator = "auto",
    progress: Progress | None = None,
) -> SearchResult:
    """Search a `closest` or a `question` for a label whose score is within `epsilon` of the best."""
    require_choice("simulator", simulator, Simulator)
    if not 0.001 <= epsilon < 1:
        raise UsageError(f"`epsilon` must be at least 0.001 and below 1, not {epsilon}")
    if phase_bits is not None and not 1 <= phase_bits <= _MOST_BITS:
        raise UsageError(f"there can be from 1 to {_MOST_BITS} phase bits, not {phase_bits}")
    if estimates is not None and estimates not in range(1, _MOST_ESTIMATES + 1, 2):
        raise UsageError(f"a median needs an odd number of estimates from 1 to {_MOST_ESTIMATES}, not {estimates}")
    program = load(program)
    build = partial(oracle, program, task=task, weights=weights, random_weights=random_weights)
    if precision is None:  # rounding should take only a small part of `epsilon`
        priced = fine_enough(lambda bits: build(precision=bits), epsilon / 20)
    else:
        priced = build(precision=precision)
    texts = len(priced.labels)
    estimator = estimator_for(texts, epsilon, phase_bits, estimates)
    if texts * estimator.levels > limits.SEARCH_OUTCOMES:
        raise TOO_MANY.error(texts=texts, levels=estimator.levels, limit=limits.SEARCH_OUTCOMES)
    circuit = None if simulator == "closed-form" else _on_aer(build, estimator, simulator)
    if texts > 16 and _state_qubits(priced) in _VECTOR_QUBITS:
        scores = _by_state_vectors(build, progress)
    else:
        exact = evaluate(
            program, weights=weights, random_weights=random_weights, tasks=[priced.task], progress=progress
        )
        scores = [exact[priced.task].scores[label] for label in priced.labels]
    draw = np.random.default_rng(random.Random(f"search {seed}").getrandbits(64))
    trace = maximum((circuit or ClosedForm(scores, estimator)).run, texts, estimator.levels, draw)
    each_call, each_scan = call_toffolis(priced), scan_call_toffolis(priced)
    return SearchResult(
        task=priced.task,
        answer=priced.labels[trace.best.text],
        estimate=estimator.value(trace.best.level),
        score=scores[trace.best.text],
        best_score=max(scores),
        epsilon=epsilon,
        texts=texts,
        simulator="aer" if circuit else "closed-form",
        simulated_qubits=circuit.qubits if circuit else None,
        phase_bits=estimator.phase_bits,
        estimates=estimator.estimates,
        risk=estimator.risk(texts, epsilon),
        rounds=trace.rounds,
        iterations=trace.iterations,
        oracle_calls=trace.passes * estimator.calls,
        scan_calls=scan_calls(texts, epsilon),
        precision=priced.precision,
        oracle_error=priced.error,
        call_toffolis=each_call,
        scan_call_toffolis=each_scan,
        break_even=break_even(epsilon, each_call, each_scan),
    )


def _on_aer(build: Callable[..., Oracle], estimator: Estimator, simulator: Simulator) -> GateLevel | None:
    """The circuit if it fits. If it does not, that is an error only where Aer was asked for."""
    needs = f"{estimator.estimates * (estimator.phase_bits + 1):,} qubits for its estimates alone"
    if estimator.estimates * (estimator.phase_bits + 1) < _AER_QUBITS:
        narrowest = build(construction="narrowest", unitary=True, precision=PRECISIONS[-1])
        circuit = GateLevel(narrowest, estimator)
        if circuit.qubits <= _AER_QUBITS and circuit.seconds <= _AER_SECONDS[simulator]:
            return circuit
        needs = f"{circuit.qubits:,} qubits and about {circuit.gates:,} gates"
    if simulator == "aer":
        raise TOO_LARGE_FOR_AER.error(needs=needs)
    return None


def _state_qubits(found: Oracle) -> int:
    w, v = found.w.registers, found.v.registers
    return len(w["compared"]) + len(w["discarded"]) + len(v["discarded"])


def _by_state_vectors(build: Callable[..., Oracle], progress: Progress | None) -> list[float]:
    """The scores from simulating the oracle, with the finest angles that it takes."""
    finest, found = build(precision=PRECISIONS[-1]), []
    for score in verifying.scores(finest.v, finest.w, len(finest.labels)):
        found.append(score)
        if progress:
            progress(len(found), len(finest.labels))
    return found
