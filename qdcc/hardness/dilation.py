"""A circuit with measurements, resets and conditions, as a unitary circuit on more wires.

This is the principle of deferred measurement, so every bit keeps its distribution. A measured wire is never changed
again: it is the record of its bit, and controls the gates that depend on that bit. A reset takes a fresh wire.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from qdcc.compiler.formats.from_qiskit import gate_of
from qdcc.hardness.messages import NOT_UNITARY, TOO_LARGE
from qdcc.ir.gates import Gate
from qdcc.support import limits
from qdcc.support.diagnostics import QdccError


class Measurement(NamedTuple):
    qubit: int
    bit: int
    wire: int
    """The wire that holds its outcome at the end."""


class Unitary(NamedTuple):
    """`u` and `cx` gates on wires that start at zero. Qubits and bits are numbered in the order of declaration."""

    wires: int
    gates: tuple[Gate, ...]
    measurements: tuple[Measurement, ...]
    """The measurements, in the order in which they are written."""
    ends: tuple[int, ...]
    """The wire on which each of the circuit's qubits ends. Qubit i starts on wire i."""


class _Step(NamedTuple):
    """One of Qiskit's operations."""

    operation: Any
    qubits: tuple[int, ...]
    bits: tuple[int, ...]
    controls: Mapping[int, bool]
    """The value that each of these records must have for the operation to run."""


def dilated(circuit: Any, path: str) -> Unitary:
    """The dilation of a Qiskit circuit. Messages call it `path`."""
    dilation = _Dilation(circuit.num_qubits, path)
    dilation.run(_steps(circuit, range(circuit.num_qubits), range(circuit.num_clbits), {}), circuit)
    return Unitary(dilation.wires, tuple(dilation.gates), tuple(dilation.measurements), tuple(dilation.wire_of))


def _steps(part: Any, qubits: Sequence[int], bits: Sequence[int], controls: Mapping[int, bool]) -> Iterator[_Step]:
    qubit_of, bit_of = dict(zip(part.qubits, qubits, strict=True)), dict(zip(part.clbits, bits, strict=True))
    for step in part.data:
        on, into = tuple(qubit_of[qubit] for qubit in step.qubits), tuple(bit_of[bit] for bit in step.clbits)
        yield _Step(step.operation, on, into, controls)


class _Dilation:
    def __init__(self, qubits: int, path: str) -> None:
        self.wires = qubits
        self.wire_of = list(range(qubits))
        self.gates: list[Gate] = []
        self.measurements: list[Measurement] = []
        self._path = path
        self._used: set[int] = set()
        self._records: set[int] = set()
        self._record_of: dict[int, int] = {}

    def run(self, steps: Iterator[_Step], circuit: Any) -> None:
        """Work without recursion, and count each step, since definitions can nest deep and double at each level."""
        stack, count = [steps], 0
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
                continue
            count += 1
            if count > limits.QASM_GATES:
                things = "gates, once they are written out"
                raise TOO_LARGE.error(path=self._path, limit=limits.QASM_GATES, things=things)
            try:
                stack += reversed(self._take(step, circuit))
            except QdccError:
                raise
            except Exception:  # Qiskit works out a definition's angles only now
                raise self._refusal("an angle that is not a finite number") from None

    def _take(self, step: _Step, circuit: Any) -> list[Iterator[_Step]]:
        """Carry out one step, or return the runs of steps that it stands for."""
        from qiskit.circuit import BoxOp, IfElseOp, Measure, Reset
        from qiskit.circuit import Gate as QiskitGate
        from qiskit.circuit.library import CXGate, UGate

        operation, qubits, bits, controls = step
        is_gate = isinstance(operation, QiskitGate)
        if isinstance(operation, Measure | Reset) and controls:
            raise self._refusal(f"a `{operation.name}` that depends on a measured bit")
        if isinstance(operation, Measure):
            self._measure(qubits[0], bits[0])
        elif isinstance(operation, Reset):
            self._reset(qubits[0])
        elif isinstance(operation, IfElseOp):
            return self._branches(step, circuit)
        elif isinstance(operation, BoxOp):
            return [_steps(operation.blocks[0], qubits, bits, controls)]
        elif is_gate and (operation.base_class is UGate or (operation.base_class is CXGate and operation.ctrl_state)):
            return self._gate(step)
        elif operation.definition is not None:
            return [_steps(operation.definition, qubits, bits, controls)]
        elif operation.name not in ("barrier", "delay", "id"):
            raise self._refusal(
                f"a gate `{operation.name}` with no definition" if is_gate else "a loop whose length is not fixed"
            )
        return []

    def _gate(self, step: _Step) -> list[Iterator[_Step]]:
        operation, qubits, _, controls = step
        gate = gate_of(operation, qubits)
        if not all(map(isfinite, map(float, gate.angles))):
            raise ValueError
        if controls:
            state = sum(value << place for place, value in enumerate(controls.values()))
            controlled = operation.control(len(controls), ctrl_state=state, annotated=False)
            # A negative number names a record's wire, as opposed to a qubit.
            return [iter([_Step(controlled, (*(~wire for wire in controls), *qubits), (), {})])]
        wires = tuple(~qubit if qubit < 0 else self._changeable(qubit) for qubit in qubits)
        self.gates.append(gate.on(wires))
        self._used.update(wires)
        return []

    def _branches(self, step: _Step, circuit: Any) -> list[Iterator[_Step]]:
        from qiskit.circuit import Clbit

        operation, qubits, bits, controls = step
        tested, value = operation.condition
        tested = [tested] if isinstance(tested, Clbit) else list(tested)
        wanted: dict[int, bool] = {}
        may_hold = not value >> len(tested)
        for place, bit in enumerate(tested):
            is_set, record = bool(value >> place & 1), self._record_of.get(circuit.find_bit(bit).index)
            if record is None:  # a bit is 0 until it is measured
                may_hold &= not is_set
            elif record in controls:
                may_hold &= controls[record] == is_set
            else:
                may_hold &= wanted.setdefault(record, is_set) == is_set
        then, *otherwise = operation.blocks
        if not may_hold:
            return [_steps(block, qubits, bits, controls) for block in otherwise]
        runs = [_steps(then, qubits, bits, {**controls, **wanted})]
        # The other branch runs once for each record that can be the first to differ.
        agreed = dict(controls)
        for record, is_set in wanted.items():
            runs += [_steps(block, qubits, bits, {**agreed, record: not is_set}) for block in otherwise]
            agreed[record] = is_set
        return runs

    def _measure(self, qubit: int, bit: int) -> None:
        wire = self._record_of[bit] = self.wire_of[qubit]
        self._records.add(wire)
        self._used.add(wire)
        self.measurements.append(Measurement(qubit, bit, wire))

    def _reset(self, qubit: int) -> None:
        if self.wire_of[qubit] in self._used:
            self._move_on(qubit)

    def _changeable(self, qubit: int) -> int:
        """The qubit's wire. A qubit that was measured goes on as a copy of its record."""
        if (record := self.wire_of[qubit]) in self._records:
            self._move_on(qubit)
            self.gates.append(Gate("cx", (record, self.wire_of[qubit])))
        return self.wire_of[qubit]

    def _move_on(self, qubit: int) -> None:
        self.wire_of[qubit] = self.wires
        self.wires += 1

    def _refusal(self, thing: str) -> QdccError:
        return NOT_UNITARY.error(path=self._path, thing=thing)
