"""A round of the search as a circuit, run gate by gate on Aer.

One *pass* prepares every index, and estimates each text's score several times. A comparator flags each estimate that
is above the threshold, and the median is above it when most flags are set. Only reflections are controlled, never W.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import pi
from typing import Any

import numpy as np

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, flatten, placed
from qdcc.oracles.oracle import Oracle
from qdcc.oracles.search.durr_hoyer import NO_THRESHOLD, Outcome, drawn, most_iterations
from qdcc.oracles.search.estimator import Chances, Estimator

# Rough seconds on one core, and the thresholds that a small search meets. They only decide whether Aer is used.
_PER_AMPLITUDE, _PER_GATE, _THRESHOLDS = 1e-9, 3e-5, 4
_MOST_EXPONENT = 200  # a far larger power of two would overflow a float


class GateLevel:
    """The oracle must be unitary. The qubits are W's, V's discarded ones, the phase registers, and a flag for each."""

    def __init__(self, oracle: Oracle, estimator: Estimator) -> None:
        self._oracle, self._estimator, self._texts = oracle, estimator, len(oracle.labels)
        self._index = oracle.w.registers["index"]
        bits, count = estimator
        start = oracle.w.qubits + len(oracle.v.registers["discarded"])
        self._state = [q for q in range(start) if q not in self._index]
        self._phases = [range(start + bits * n, start + bits * (n + 1)) for n in range(count)]
        self.qubits = start + count * (bits + 1)
        self._flags = range(self.qubits - count, self.qubits)
        self._known: dict[int, list[Chances]] = {}

    @property
    def gates(self) -> int:
        """About how many gates the longest round has."""
        each_call = sum(self._oracle.w.counts) + sum(self._oracle.v.counts) + 2 * len(self._state)
        return each_call * self._estimator.calls * (2 * most_iterations(self._texts) + 1)

    @property
    def seconds(self) -> float:
        """About how long a whole search takes."""
        return _THRESHOLDS * self.gates * (_PER_GATE + _PER_AMPLITUDE * 2.0 ** min(self.qubits, _MOST_EXPONENT))

    def run(self, threshold: int, iterations: int, draw: np.random.Generator) -> Outcome:
        chances = self.distribution(threshold, iterations)
        text, level = divmod(drawn(chances.ravel(), draw), chances.shape[1])
        return Outcome(text, level)

    def distribution(self, threshold: int, iterations: int) -> Chances:
        """The chance of each text and level. One simulation gives it after every number of iterations."""
        if not iterations:  # then the threshold plays no part
            threshold = NO_THRESHOLD
        if len(self._known.get(threshold, ())) <= iterations:
            most = max(iterations, most_iterations(self._texts)) if iterations else 0
            self._known[threshold] = self._simulated(threshold, most)
        return self._known[threshold][iterations]

    def _simulated(self, threshold: int, most: int) -> list[Chances]:
        """The distribution after each number of iterations from 0 to `most`."""
        from qiskit_aer import AerSimulator

        circuit = self._pass.copy()
        read = [*self._index, *(q for phase in self._phases for q in phase)]
        for done in range(most + 1):
            if done:
                self._iterate(circuit, threshold)
            circuit.save_probabilities(read, label=str(done))
        data = AerSimulator(method="statevector", fusion_enable=False).run(circuit, shots=1).result().data()
        return [self._by_median(data[str(done)]) for done in range(most + 1)]

    def _by_median(self, chances: Chances) -> Chances:
        """The chance of each text and median level, from that of each value of the index and the phase registers."""
        bits, count = self._estimator
        width = len(self._index)
        all_phases = np.arange(len(chances) >> width)
        outcomes = (all_phases[:, None] >> (bits * np.arange(count))) % (1 << bits)  # a column for each estimate
        levels = np.minimum(outcomes, (1 << bits) - outcomes)
        medians = np.sort(levels, axis=1)[:, count // 2]
        table = np.zeros((self._estimator.levels, 1 << width))
        np.add.at(table, medians, chances.reshape(-1, 1 << width))
        return table.T[: self._texts]

    def _iterate(self, circuit: Any, threshold: int) -> None:
        """Add one Grover iteration, which marks the outcomes whose median is above the threshold."""
        comparators = self._circuit()
        for phase, flag in zip(self._phases, self._flags, strict=True):
            # The level is above the threshold when the outcome is, and is also below the threshold's mirror image.
            _compare(comparators, phase, threshold, flag)
            _compare(comparators, phase, (1 << len(phase)) - threshold - 1, flag)
        circuit.compose(comparators, inplace=True)
        for flags in product((0, 1), repeat=len(self._flags)):
            if 2 * sum(flags) > len(flags):
                _reflect(circuit, self._flags, flags)
        circuit.compose(comparators.inverse(), inplace=True)
        circuit.compose(self._undoing, inplace=True)
        _reflect(circuit, range(self.qubits), [0] * self.qubits)
        circuit.compose(self._pass, inplace=True)

    @cached_property
    def _undoing(self) -> Any:
        return self._pass.inverse()

    @cached_property
    def _pass(self) -> Any:
        """The circuit of one pass."""
        from qiskit import transpile
        from qiskit.circuit.library import UniformSuperpositionGate

        circuit = self._circuit()
        if self._texts > 1:
            circuit.append(UniformSuperpositionGate(self._texts, len(self._index)), self._index)
            circuit = transpile(circuit, basis_gates=["u", "cx"], optimization_level=0)
        prepare, tested = self._overlap()
        undo = prepare.inverse()
        circuit.compose(prepare, inplace=True)
        for phase in self._phases:
            circuit.h(phase)
            for place, control in enumerate(phase):
                turn = self._circuit()
                _reflect(turn, [*tested, control], [0] * len(tested) + [1])
                turn.compose(undo, inplace=True)
                _reflect(turn, [*self._state, control], [0] * len(self._state) + [1])
                turn.compose(prepare, inplace=True)
                turn.z(control)
                for _ in range(1 << (len(phase) - 1 - place)):
                    circuit.compose(turn, inplace=True)
            for place, qubit in enumerate(phase):  # the inverse Fourier transform, low bit first
                for lower in range(place):
                    circuit.cp(-pi / (1 << (place - lower)), phase[lower], qubit)
                circuit.h(qubit)
        return circuit

    def _overlap(self) -> tuple[Any, list[int]]:
        """A circuit that prepares one side and undoes the pure one, and the qubits whose zeros give the score."""
        w, v = self._oracle.w, self._oracle.v
        places = dict(zip(v.registers["compared"], w.registers["compared"], strict=True))
        places.update({q: w.qubits + n for n, q in enumerate(v.registers["discarded"])})
        target = self._circuit(placed(flatten(v.gates()), places))
        candidates = self._circuit(flatten(w.gates()))
        if v.registers["discarded"]:
            return target.compose(candidates.inverse()), [*w.registers["compared"], *w.registers["work"]]
        return candidates.compose(target.inverse()), list(w.registers["compared"])

    def _circuit(self, gates: Sequence[Gate] = ()) -> Any:
        from qdcc.compiler.formats.qpy import to_qiskit

        return to_qiskit(Circuit(self.qubits, 0, tuple(gates)))


def _reflect(circuit: Any, qubits: Sequence[int], values: Sequence[int]) -> None:
    """Negate the states in which the qubits have these values."""
    zeros = [qubit for qubit, value in zip(qubits, values, strict=True) if not value]
    for qubit in zeros:
        circuit.x(qubit)
    if len(qubits) > 1:
        circuit.mcp(pi, list(qubits[:-1]), qubits[-1])
    else:
        circuit.z(qubits[0])
    for qubit in zeros:
        circuit.x(qubit)


def _compare(circuit: Any, number: Sequence[int], constant: int, flag: int) -> None:
    """Flip the flag if the number is above the constant: it has a 1 at the highest bit where the two differ."""
    circuit.h(flag)
    for place in range(len(number)):
        if not (constant >> place) & 1:
            higher = [(constant >> bit) & 1 for bit in range(place + 1, len(number))]
            _reflect(circuit, [*number[place:], flag], [1, *higher, 1])
    circuit.h(flag)
