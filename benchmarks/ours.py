"""qdcc's own time and counts, through the API."""

import gc
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import qdcc
from benchmarks.counts import Counts, Score, fez_counts
from benchmarks.process import in_new_process
from benchmarks.workloads import Workload, following_source
from qdcc.compiler.options import Target


class ApiRun(NamedTuple):
    counts: dict[Score, Counts]
    seconds: float
    """From the source file to QASM text, without imports."""


def counts_of(compiled: qdcc.CompiledCircuit) -> Counts:
    if compiled.device and compiled.device.target == "ibm":
        return fez_counts(compiled.to_qiskit())
    return Counts(compiled.cost.qubits, compiled.cost.two_qubit_gates, compiled.cost.hqc_per_shot)


def run_api(workload: Workload, target: Target, level: int, tasks: Sequence[str] = ()) -> ApiRun:
    """In a new process, because qdcc caches its synthesis, and workloads that share weights would share that."""
    return in_new_process(_run, workload, target, level, tasks)


def _run(workload: Workload, target: Target, level: int, tasks: Sequence[str]) -> ApiRun:
    # A tiny program with other angles loads the libraries and the device, and leaves nothing useful in a cache.
    for compiled in qdcc.compile(qdcc.loads(following_source(1, [3], 0)), target=target, level=level, random_weights=0):
        compiled.qasm()
    gc.freeze()  # as for the peers: a sweep over all that the imports made would land in whichever run came next
    start = perf_counter()
    compilation = qdcc.compile(workload.path, target=target, level=level, tasks=tasks, **workload.weight_options())
    for compiled in compilation:
        compiled.qasm()
    seconds = perf_counter() - start
    return ApiRun({(compiled.task, compiled.label): counts_of(compiled) for compiled in compilation}, seconds)
