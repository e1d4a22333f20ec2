"""Choosing how to simulate a compiled circuit, and taking its shots."""

from hashlib import sha256
from math import inf
from operator import attrgetter

from qdcc.compiler.compiled import CompiledCircuit
from qdcc.experiments.simulating.aer import AerRun, aer_runs
from qdcc.experiments.simulating.contraction import Contraction, contraction
from qdcc.experiments.simulating.deferred import deferred
from qdcc.experiments.simulating.noise import with_noise
from qdcc.experiments.statistics.intervals import Tally
from qdcc.experiments.statistics.passing import MOST_SIMULATED, further_shots
from qdcc.ir.circuit import Circuit
from qdcc.support.diagnostics import Message, counted

CIRCUITS_FOR_A_JOB = 30  # with fewer, starting a process takes longer than it saves
_QUICK = 0.05  # seconds; planning a contraction takes about this long
_SEED_BYTES = 7  # so that a seed plus a shot's number fits in Aer's 64 bits

TOO_WIDE = Message(
    "the circuit for `{label}` of the task `{task}` is too wide to simulate",
    note="it keeps {qubits} qubits alive at once, and would take {need}",
    help="`qdcc eval` needs no shots, and `qdcc submit` runs circuits on a device",
)


def for_simulators(compiled: CompiledCircuit, noise: bool) -> Circuit:
    """The circuit in the form that the simulators take, with its device's noise if that is asked for."""
    if noise and compiled.device:
        return deferred(with_noise(compiled.circuit, compiled.device))
    return deferred(compiled.circuit)


def simulation(compiled: CompiledCircuit, shots: int, noise: bool, max_seconds: float) -> AerRun | Contraction:
    """The cheapest way to take these shots. Nothing is run yet."""
    circuit = for_simulators(compiled, noise)
    runs = list(aer_runs(circuit, shots))
    best: AerRun | Contraction = min(runs, key=attrgetter("seconds"))
    if best.seconds > _QUICK:
        best = min(best, contraction(circuit, shots), key=attrgetter("seconds"))
    if best.seconds > max_seconds or best.seconds == inf:
        need = "more than 2 GB"
        if best.seconds < inf:
            need = f"roughly {best.seconds:,.3g} s for {counted(shots, 'shot')}"
            need += f", where `--max-seconds` allows {max_seconds:g}"
        qubits = min(run.circuit.qubits for run in runs)
        raise TOO_WIDE.error(task=compiled.task, label=compiled.label, qubits=qubits, need=need)
    return best


def topped_up(compiled: CompiledCircuit, tally: Tally, accepted: int, seed: int, noise: bool, seconds: float) -> Tally:
    """Take more shots until so many are accepted, or no more can be. Stopping never looks at which outcomes came."""
    while tally.successes < accepted and tally.shots < MOST_SIMULATED:
        plan = simulation(compiled, further_shots(accepted, tally.successes, tally.shots), noise, seconds)
        tally = tally.pooled_with(plan.sample(seed_of(compiled, seed, tally.shots), len(tally.outcomes)))
    return tally


def seed_of(compiled: CompiledCircuit, *seeds: int) -> int:
    """A seed for one circuit, which is the same whichever other tasks run.

    It is a hash because Aer seeds shot i with seed + i, so near seeds would share their shots.
    """
    digest = sha256(ascii((*seeds, compiled.task, compiled.label)).encode()).digest()
    return int.from_bytes(digest[:_SEED_BYTES])
