"""The reference's scores for programs, diagrams and circuits.

This is the bridge between the IR and the reference. It reads the IR's fields, and calls none of the compiler's code.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, overload

import numpy as np

from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram, Op
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.gates import Affine, Gate
from qdcc.ir.readout import Readout
from qdcc.ir.word import Word
from qdcc.testing.example import Angles, Example, scores_of
from qdcc.testing.reference import gates, simulate
from qdcc.testing.reference.ansatzes import Lookup
from qdcc.testing.reference.gates import Array
from qdcc.testing.reference.meaning import Scores, lookup_in
from qdcc.testing.reference.operations import Operation

Score = float | list[float]
"""One score, or for a discourse the share of each outcome among the shots that pass its tests."""
WordAngles = Weights | Mapping[str, Sequence[float]]

_BELL_PAIR = gates.matrix("cx") @ np.kron(gates.matrix("h"), np.eye(2))


@overload
def score(subject: Example, weights: WordAngles | None = None) -> Scores: ...
@overload
def score(subject: Diagram | Circuit, weights: WordAngles | None = None) -> Score: ...
def score(subject: Example | Diagram | Circuit, weights: WordAngles | None = None) -> Scores | Score:
    """What the reference makes of a generated program, a diagram or a circuit.

    Without weights a program has its own, and each word of a diagram gets random angles that depend only on its key.
    A circuit holds its angles already.
    """
    words = weights.words if isinstance(weights, Weights) else weights
    match subject:
        case Example():
            return scores_of(subject.program, lookup_in(subject.words if words is None else words))
        case Diagram():
            return _diagram_score(subject, Angles(seed=0) if words is None else lookup_in(words))
        case Circuit():
            return circuit_outcomes(subject)[1] if subject.readout is Readout.OUTCOME else score_of(subject)
    raise TypeError(f"`score` takes an `Example`, a `Diagram` or a `Circuit`, not a `{type(subject).__name__}`")


def outcome_chances(subject: Diagram | Circuit, words: Mapping[str, Sequence[float]]) -> list[float]:
    """For each outcome, the chance that a shot passes its tests and has that outcome."""
    if isinstance(subject, Circuit):
        passing, shares = circuit_outcomes(subject)
    else:
        passing, shares = simulate.outcomes(*_diagram_operations(subject, lookup_in(words)))
    return [passing * share for share in shares]


def score_of(circuit: Circuit, operations: Sequence[Operation] | None = None) -> float:
    """The score that a circuit's tested bits give. `operations` may be those of a translation of the circuit."""
    operations = operations_of(circuit) if operations is None else operations
    return _read_out(operations, [("c", bit) for bit in range(circuit.tested)], circuit.readout)


def circuit_outcomes(circuit: Circuit) -> tuple[float, list[float]]:
    """The chance that a discourse's circuit passes its tests, and given that, the chance of each outcome."""
    bits = [("c", bit) for bit in range(circuit.tested + circuit.outcome)]
    return simulate.outcomes(operations_of(circuit), bits[: circuit.tested], bits[circuit.tested :])


def operations_of(circuit: Circuit) -> list[Operation]:
    """A circuit as the reference simulates it. Bit b is called `("c", b)`."""
    operations: list[Operation] = []
    for name, qubits, angles, bit in _written_out(circuit.gates, range(circuit.qubits)):
        if name == "measure":
            operations.append(simulate.Measure(qubits[0], ("c", bit)))
        elif name == "reset":
            operations.append(simulate.Reset(qubits[0]))
        else:
            condition = None if bit is None else (("c", bit), 1)
            operations.append(simulate.Gate(gates.matrix(name, *map(float, angles)), qubits, condition))
    return operations


def reference_matrix(gate: Gate) -> Array:
    """A gate's matrix, with its first qubit the most significant."""
    if gate.body:
        return reference_unitary(gate.body.gates, gate.body.width)
    return gates.matrix(gate.name, *map(float, gate.angles))


def reference_unitary(some_gates: Iterable[Gate], width: int) -> Array:
    """The matrix of some gates on `width` qubits, with qubit 0 the most significant."""
    tensor: Array = np.eye(2**width, dtype=complex).reshape([2] * width + [-1])
    for name, qubits, angles, _ in _written_out(some_gates, range(width)):
        tensor = gates.apply(gates.matrix(name, *map(float, angles)), tensor, qubits)
    return tensor.reshape(2**width, -1)


class _BareGate(NamedTuple):
    name: str
    qubits: tuple[int, ...]
    angles: tuple[float | Affine, ...]
    bit: int | None


def _written_out(some_gates: Iterable[Gate], places: Sequence[int], bit: int | None = None) -> Iterator[_BareGate]:
    """The gates with qubit q at `places[q]`. A gate with a body gives way to that, which inherits its condition."""
    for gate in some_gates:
        qubits = tuple(places[qubit] for qubit in gate.qubits)
        own_bit = bit if gate.bit is None else gate.bit
        if gate.body:
            yield from _written_out(gate.body.gates, qubits, own_bit)
        else:
            yield _BareGate(gate.name, qubits, gate.angles, own_bit)


def _read_out(operations: Sequence[Operation], tested: Sequence[Any], readout: Readout) -> float:
    if readout is Readout.BELL:
        chances = simulate.distribution(operations, tested)
        return float(sum(chance * (-1) ** int(np.dot(bits[::2], bits[1::2])) for bits, chance in chances.items()))
    zeros = simulate.zeros(operations, tested)
    return 2 * zeros - 1 if readout is Readout.SWAP else zeros


def _diagram_score(diagram: Diagram, lookup: Lookup) -> Score:
    operations, tested, outcome = _diagram_operations(diagram, lookup)
    if diagram.readout is Readout.OUTCOME:
        return simulate.outcomes(operations, tested, outcome)[1]
    return _read_out(operations, tested, diagram.readout)


def _diagram_operations(diagram: Diagram, lookup: Lookup) -> tuple[list[Operation], list[int], list[int]]:
    """A diagram's operations, its tested bits and its outcome's bits.

    Every wire has qubits of its own from the start, and a qubit is measured into a bit of the same name.
    """
    numbers = count()
    qubits_of = [[next(numbers) for _ in range(wire.qubits)] for wire in diagram.wires]
    operations: list[Operation] = []
    tested: list[int] = []
    outcome: list[int] = []
    for step in diagram.steps:
        wires = [qubits_of[wire] for wire in step.wires]
        by_wire = [qubit for wire in wires for qubit in wire]
        if step.word:
            qubits = by_wire + [next(numbers) for _ in range(step.word.ancillas)]
            is_undone = step.inverse != (step.op is Op.TEST)
            operations += _word_gates(step.word, qubits, lookup, is_undone)
            if step.op is Op.TEST:
                tested += qubits
        elif step.op is Op.CAP:
            operations += [simulate.Gate(_BELL_PAIR, pair) for pair in zip(*wires, strict=True)]
        elif step.op is Op.CUP:
            operations += [simulate.Gate(_BELL_PAIR.conj().T, pair) for pair in zip(*wires, strict=True)]
            tested += by_wire
        elif diagram.readout is Readout.OUTCOME:
            outcome += by_wire
        else:
            tested += [qubit for across in zip(*wires, strict=True) for qubit in across]
    operations += [simulate.Measure(qubit, qubit) for qubit in tested + outcome]
    return operations, tested, outcome


def _word_gates(word: Word, qubits: Sequence[int], lookup: Lookup, is_undone: bool) -> list[simulate.Gate]:
    parameters = lookup(word.key, word.template.angles) if word.template.angles else ()

    def value(angle: float | Affine) -> float:
        if isinstance(angle, Affine):
            return angle.constant + sum(factor * parameters[index] for index, factor in angle.terms)
        return angle

    forwards = [
        simulate.Gate(gates.matrix(gate.name, *map(value, gate.angles)), gate.qubits)
        for gate in _written_out(word.template.gates, qubits)
    ]
    if is_undone:
        return [simulate.Gate(gate.matrix.conj().T, gate.qubits) for gate in reversed(forwards)]
    return forwards
