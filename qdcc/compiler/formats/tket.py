"""pytket circuits, and QIR by way of them."""

from math import pi
from typing import Any

import pytket
from pytket.circuit import Bit, Node, OpType, Qubit

from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.registers import Registers
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Affine, Angle, Gate

_TYPES = {name.lower(): kind for name, kind in OpType.__members__.items()} | {
    "phased_x": OpType.PhasedX,
    "rxx": OpType.XXPhase,
    "ryy": OpType.YYPhase,
    "rzz": OpType.ZZPhase,
}


def to_pytket(circuit: Circuit, device: Device | None) -> pytket.Circuit:
    """On IBM the qubits are the device's nodes."""
    result = pytket.Circuit()
    is_physical = device is not None and device.target == "ibm"
    qubits = {q: Node(q) if is_physical else Qubit(q) for q in circuit.used_qubits()}
    for qubit in qubits.values():
        result.add_qubit(qubit)
    registers = Registers(circuit, device)
    for name, size in registers.sizes.items():
        result.add_c_register(name, size)
    for name, on, angles, bit, _ in circuit.gates:
        operands, half_turns = [qubits[q] for q in on], [_half_turns(angle) for angle in angles]
        if name == "measure" and bit is not None:
            result.Measure(operands[0], Bit(*registers.bits[bit]))
        elif bit is None:
            result.add_gate(_TYPES[name], half_turns, operands)
        else:
            condition = [Bit(*registers.bits[bit])]
            result.add_gate(_TYPES[name], half_turns, operands, condition_bits=condition, condition_value=1)
    return result


def _half_turns(angle: Angle) -> Any:
    """Symbols are in radians, as weights are."""
    if not isinstance(angle, Affine):
        return angle / pi
    from sympy import Symbol

    return sum(factor / pi * Symbol(f"p{index}") for index, factor in angle.terms) + angle.constant / pi


def qir(circuit: Circuit, device: Device | None) -> str:
    """LLVM text in the adaptive profile."""
    from pytket.passes import AutoRebase
    from pytket.qir.conversion.api import QIRFormat, QIRProfile, pytket_to_qir

    # Helios's runtime lacks PhasedX, and has the newer name for reading a result.
    is_helios = device is not None and device.name.startswith("Helios")
    if is_helios:
        circuit = circuit.with_gates(part for gate in circuit.gates for part in _without_phased_x(gate))
    result = to_pytket(circuit, device)
    if device is None:
        AutoRebase({OpType.Rx, OpType.Rz, OpType.H, OpType.CX, OpType.CZ, OpType.ZZPhase}).apply(result)
    text = str(pytket_to_qir(result, name="qdcc", qir_format=QIRFormat.STRING, profile=QIRProfile.ADAPTIVE))
    return text.replace("__quantum__qis__read_result__body", "__quantum__rt__read_result") if is_helios else text


def _without_phased_x(gate: Gate) -> list[Gate]:
    if gate.name != "phased_x":
        return [gate]
    theta, phi = gate.angles
    return [Gate(name, gate.qubits, (angle,)) for name, angle in (("rz", -phi), ("rx", theta), ("rz", phi))]
