"""Writing pytket circuits, whole or as a stream of JSON."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import pi
from typing import Any

import pytket
from pytket.circuit import Bit, Conditional, Node, Op, OpType, Qubit

from qdcc.compiler.formats.dialect import Destination, Dialect, dialect_of
from qdcc.compiler.formats.registers import Registers, bit_count
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES, Affine, Angle, Gate, flatten

_BY_LOWER_CASE = {name.lower(): kind for name, kind in OpType.__members__.items()}
_SPELT_DIFFERENTLY = {
    "phased_x": OpType.PhasedX,
    "r": OpType.PhasedX,
    "rxx": OpType.XXPhase,
    "ryy": OpType.YYPhase,
    "rzz": OpType.ZZPhase,
    "u": OpType.U3,
    "p": OpType.U1,
    "id": OpType.noop,
    "iswap": OpType.ISWAPMax,
}
OP_TYPES = {
    name: _SPELT_DIFFERENTLY[name] if name in _SPELT_DIFFERENTLY else _BY_LOWER_CASE[name]
    for name in (*SIGNATURES, *DEVICE_SIGNATURES, "measure", "reset")
}
"""pytket's type for each gate that the IR has a name for."""

# A gate that only pytket has keeps pytket's spelling, such as `ZZMax`, which no gate of Qiskit's can have.
_WRITABLE = {**OpType.__members__, **OP_TYPES}


class PytketWriter:
    """Turns gates into pytket's commands, given the pytket qubit for each qubit of the IR."""

    def __init__(self, qubits: Sequence[Qubit], registers: Registers) -> None:
        self._qubits = qubits
        self._bits = [Bit(*name) for name in registers.bits]

    def empty(self, qubits: Iterable[int] | None = None) -> pytket.Circuit:
        """A circuit with no gates. It has every bit, and these qubits, which by default are all of them."""
        circuit = pytket.Circuit()
        for q in range(len(self._qubits)) if qubits is None else qubits:
            circuit.add_qubit(self._qubits[q])
        for bit in self._bits:
            circuit.add_bit(bit)
        return circuit

    def command(self, gate: Gate) -> tuple[Op, list[Any]]:
        """The operation and the arguments with which `add_gate` adds this gate."""
        return _operation(gate.name, gate.angles, gate.bit is not None), _arguments(gate, self._qubits, self._bits)

    def command_json(self, gate: Gate) -> dict[str, Any]:
        """The gate's item among the `commands` of the circuit's `to_dict`."""
        operation = _operation_json(gate.name, len(gate.qubits), gate.angles, gate.bit is not None)
        return {"args": _arguments(gate, *self._names_in_json), "op": operation}

    @cached_property
    def _names_in_json(self) -> tuple[list[Any], list[Any]]:
        return [qubit.to_list() for qubit in self._qubits], [bit.to_list() for bit in self._bits]

    def circuit(self, gates: Iterable[Gate], qubits: Iterable[int] | None = None) -> pytket.Circuit:
        """`empty`, with these gates added. Blocks, and any other gates that pytket lacks, are written out."""
        circuit = self.empty(qubits)
        for gate in gates:
            for part in (gate,) if gate.name in _WRITABLE else flatten([gate]):
                circuit.add_gate(*self.command(part))
        return circuit


def to_pytket(circuit: Circuit, device: Destination | None = None) -> pytket.Circuit:
    """The circuit without its idle qubits. On a lattice the qubits are the device's nodes."""
    dialect = dialect_of(device)
    if dialect.pytket_has_one_register:
        registers = Registers.together(bit_count(circuit))
    else:
        registers = Registers.of(circuit, dialect)
    return PytketWriter(_qubits(circuit.qubits, dialect), registers).circuit(circuit.gates, circuit.used_qubits())


def _qubits(count: int, dialect: Dialect) -> list[Qubit]:
    if dialect.pytket_nodes:
        return [Node(register, list(index)) for register, index in dialect.pytket_nodes]
    return [Node(q) if dialect.physical_qubits else Qubit(q) for q in range(count)]


def _arguments(gate: Gate, qubits: Sequence[Any], bits: Sequence[Any]) -> list[Any]:
    """A measurement's bit comes last, and a condition's comes first."""
    operands = [qubits[q] for q in gate.qubits]
    if gate.bit is None:
        return operands
    return [*operands, bits[gate.bit]] if gate.name == "measure" else [bits[gate.bit], *operands]


@lru_cache(1024)
def _operation(name: str, angles: tuple[Angle, ...], has_bit: bool) -> Op:
    kind = _WRITABLE[name]
    operation = Op.create(kind, [_half_turns(angle) for angle in angles]) if angles else Op.create(kind)
    return Conditional(operation, 1, 1) if has_bit and name != "measure" else operation


@lru_cache(1024)
def _operation_json(name: str, width: int, angles: tuple[Angle, ...], has_bit: bool) -> Any:
    """pytket serialises an operation only as part of a circuit."""
    gate = Gate(name, tuple(range(width)), angles, 0 if has_bit else None)
    sample = PytketWriter([Qubit(q) for q in gate.qubits], Registers.together(1)).circuit([gate])
    return sample.to_dict()["commands"][0]["op"]


def _half_turns(angle: Angle) -> Any:
    """Symbols are in radians, as weights are."""
    if not isinstance(angle, Affine):
        return angle / pi
    from sympy import Symbol

    return sum(factor / pi * Symbol(f"p{index}") for index, factor in angle.terms) + angle.constant / pi
