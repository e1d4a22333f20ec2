"""How far each device's noise moves a score, for qdcc's circuits and for tuned Qiskit's. No shots are drawn."""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import qdcc
from benchmarks.compiling import DEVICES
from benchmarks.counts import Score
from benchmarks.markdown import table
from benchmarks.options import Options
from benchmarks.peers import Vendor, plain_gates, sampled, tuned_qiskit
from benchmarks.workloads import SEED, Workload, following_source, workloads, written
from qdcc.compiler.formats.from_qiskit import from_qiskit
from qdcc.experiments.simulating.contraction import Contraction, contraction
from qdcc.experiments.simulating.deferred import deferred
from qdcc.experiments.simulating.noise import with_noise
from qdcc.ir.circuit import Circuit

WORKLOADS = ("following2_large", "babi1", "random_20x60", "fresh_following_small", "fresh_babi1", "fresh_random_20x60")
TASKS = 20
MOST_SECONDS = 1.0
"""A task is left out if one of its circuits, ours or the peer's, is estimated to take longer."""


def report(options: Options) -> str:
    with TemporaryDirectory() as folder:
        known = workloads(Path(folder))
        small = following_source(TASKS, range(4, 9), SEED)
        known["fresh_following_small"] = written(
            Path(folder), "fresh_following_small", small, known["fresh_following"].weights
        )
        chosen = [known[name] for name in options.only or WORKLOADS if name in known]
        parts = [f"Skipped `{workload.name}`: {workload.absence}." for workload in chosen if workload.absence]
        for target, title in DEVICES.items():
            if options.target in (None, target):
                rows = [_row(workload, target, options) for workload in chosen if not workload.absence]
                parts += [f"**{title}**", table(rows)] if rows else []
    return "\n\n".join(parts) or "No workload of this section was chosen."


def _row(workload: Workload, target: Vendor, options: Options) -> dict[str, str]:
    print(f"noise: {workload.name} on {target}", file=sys.stderr)
    tasks = sampled(list(qdcc.load(workload.path).tasks), options.sample or TASKS)
    errors = [error for task in tasks if (error := _errors(workload, task, target, options.level))]
    row = {"Workload": f"`{workload.name}`", "Tasks": f"{len(errors)} of {len(tasks)}"}
    if pairs := [pair for task in errors for pair in task.values()]:
        ours, theirs = (fmean(side) for side in zip(*pairs, strict=True))
        row |= {
            "qdcc's error": f"{ours:.4f}",
            "Qiskit's error": f"{theirs:.4f}",
            "Times closer": f"{theirs / ours:.2f}",
            "Circuits closer": f"{sum(a < b for a, b in pairs)} of {len(pairs)}",
        }
    return row


def _errors(workload: Workload, task: str, target: Vendor, level: int) -> dict[Score, tuple[float, float]] | None:
    """Our distance from the exact score and the peer's, for each label, or None if the task is out of reach."""
    compilation = qdcc.compile(workload.path, target=target, level=level, tasks=[task], **workload.weight_options())
    plain = plain_gates(workload, [task])
    plans: dict[Score, list[Contraction]] = {}
    for compiled in compilation:
        score, device = (task, compiled.label), compiled.device
        assert device
        ((transpiled, _),) = tuned_qiskit(target).compile([plain[score]])
        peer = from_qiskit(transpiled)
        if target == "quantinuum":  # one pulse for each run of rx and rz, as the machine would play it
            peer = device.native(peer)
        source = Circuit(0, compiled.circuit.tested, tuple(plain[score]))
        plans[score] = []
        for circuit in (with_noise(peer, device), with_noise(compiled.circuit, device), source):
            plans[score].append(plan := contraction(deferred(circuit)))
            if plan.seconds > MOST_SECONDS:
                return None
    chances = {score: [plan.chance() for plan in three] for score, three in plans.items()}
    return {score: (abs(ours - exact), abs(theirs - exact)) for score, (theirs, ours, exact) in chances.items()}
