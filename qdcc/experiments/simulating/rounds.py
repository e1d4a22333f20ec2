"""A run in rounds, on a simulator that stands in for the device."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qdcc.compiler.compiled import Compilation, CompiledCircuit
from qdcc.exact.arrays import Reals
from qdcc.experiments.planning.planner import Goal, Planner
from qdcc.experiments.simulating.contraction import contraction, drawn
from qdcc.experiments.simulating.simulate import CIRCUITS_FOR_A_JOB, for_simulators, seed_of, simulation
from qdcc.experiments.statistics.contests import Key, Round, pooled
from qdcc.experiments.statistics.intervals import Tally
from qdcc.experiments.stitching.programs import Part, Programs
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.support.diagnostics import Diagnostic, QdccError
from qdcc.support.parallel.workers import ALONE, Workers
from qdcc.support.progress import Progress

_TYPICAL_SHOTS = 1000  # by which a circuit is judged to be within reach, before the planner has chosen its shots


class TakenRound(NamedTuple):
    programs: Programs
    tallies: Round


class _Placement(NamedTuple):
    """A circuit on particular qubits. On a lattice one circuit may run in several places, each with its own noise."""

    key: Key
    homes: tuple[tuple[int, int], ...]

    @staticmethod
    def of(part: Part) -> "_Placement":
        return _Placement(part.key, tuple(sorted((part.homes or {}).items())))


class Simulator:
    """Takes shots of stitched programs, circuit by circuit: a reset or a gap of idle qubits keeps them independent.

    It works out a circuit's chances once, where it can, and draws every round's shots from them.
    """

    def __init__(self, compilation: Compilation, noise: bool, max_seconds: float) -> None:
        self.compilation, self._noise, self._max_seconds = compilation, noise, max_seconds
        self._chances: dict[_Placement, Reals | None] = {}

    def prepare(self, workers: Workers = ALONE, progress: Progress | None = None) -> dict[str, Diagnostic]:
        """Work out every circuit's chances, and return the reason for each task that is out of reach."""
        circuits = self.compilation.circuits
        results = workers.at_most(len(circuits) / CIRCUITS_FOR_A_JOB).map(self._attempt, range(len(circuits)), chunk=4)
        refused: dict[str, Diagnostic] = {}
        for done, (compiled, result) in enumerate(zip(circuits, results, strict=True), 1):
            if isinstance(result, Diagnostic):
                refused.setdefault(compiled.task, result)
            else:
                self._chances[_Placement.of(Part(compiled))] = result
            if progress:
                progress(done, len(circuits))
        return refused

    def tallies(self, programs: Programs, *seeds: int) -> Round:
        parts: dict[_Placement, Part] = {}
        shots: Counter[_Placement] = Counter()
        for program, runs in programs.runs.items():
            for part in program.parts:
                parts[_Placement.of(part)] = part
                shots[_Placement.of(part)] += part.repeats * program.shots * runs
        numbered = enumerate(parts.items())
        return pooled([{part.key: self._sampled(part, shots[at], *seeds, number)} for number, (at, part) in numbered])

    def _sampled(self, part: Part, shots: int, *seeds: int) -> Tally:
        placement, seed = _Placement.of(part), seed_of(part.compiled, *seeds)
        if placement not in self._chances:
            self._chances[placement] = self._exact_chances(part.as_it_runs())
        scoring = self.compilation.scorings.get(part.compiled.task)
        outcomes = scoring.outcomes if scoring else 1
        if (chances := self._chances[placement]) is None:
            return simulation(part.as_it_runs(), shots, self._noise, self._max_seconds).sample(seed, outcomes)
        return drawn(chances[:outcomes], shots, part.compiled.circuit.readout, seed)

    def _attempt(self, index: int) -> Reals | Diagnostic | None:
        compiled = self.compilation.circuits[index]
        try:
            if (chances := self._exact_chances(compiled)) is None:
                simulation(compiled, _TYPICAL_SHOTS, self._noise, self._max_seconds)
        except QdccError as error:
            return error.diagnostics[0]
        return chances

    def _exact_chances(self, compiled: CompiledCircuit) -> Reals | None:
        """None if contraction would take too long, which leaves the circuit to Aer."""
        plan = contraction(for_simulators(compiled, self._noise))
        return plan.chances() if plan.seconds < self._max_seconds else None


@dataclass(frozen=True)
class Experiment:
    """Some of a compilation's circuits, on a simulator."""

    simulator: Simulator
    circuits: Sequence[CompiledCircuit]
    stitcher: Stitcher

    def round(self, shots: Mapping[Key, int], *seeds: int) -> TakenRound:
        programs = self.stitcher.programs(shots)
        return TakenRound(programs, self.simulator.tallies(programs, *seeds))

    def planned_rounds(self, goal: Goal, seed: int) -> list[TakenRound]:
        chances = {(compiled.task, compiled.label): compiled.pass_chance for compiled in self.circuits}
        planner = Planner.of(chances, self.simulator.compilation.scorings, self.stitcher, goal)
        taken: list[TakenRound] = []
        while shots := planner.next_round([own.tallies for own in taken], sum(own.programs.cost for own in taken)):
            taken.append(self.round(shots, seed, len(taken)))
        return taken
