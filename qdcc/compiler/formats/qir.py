"""QIR, by way of pytket."""

import pytket
from pytket.circuit import OpType, Qubit
from pytket.passes import AutoRebase
from pytket.qir.conversion.api import QIRFormat, QIRProfile, pytket_to_qir

from qdcc.compiler.formats.dialect import Destination, QirRuntime
from qdcc.compiler.formats.tket import to_pytket
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

_PORTABLE = {OpType.Rx, OpType.Rz, OpType.H, OpType.CX, OpType.CZ, OpType.ZZPhase}


def qir(circuit: Circuit, device: Destination | None, runtime: QirRuntime) -> str:
    """LLVM text in the adaptive profile."""
    if not runtime.has_phased_x:
        circuit = circuit.with_gates(part for gate in circuit.gates for part in _without_phased_x(gate))
    result = to_pytket(circuit, device)
    close_gaps(result)
    if not runtime.has_native_gates:
        AutoRebase(_PORTABLE).apply(result)
    text = str(pytket_to_qir(result, name="qdcc", qir_format=QIRFormat.STRING, profile=QIRProfile.ADAPTIVE))
    for usual, own in runtime.names.items():
        text = text.replace(usual, own)
    return text


def close_gaps(circuit: pytket.Circuit) -> None:
    """Number the qubits from 0. Idle ones leave gaps, which neither pytket-qir nor PECOS can take."""
    circuit.rename_units({qubit: Qubit(index) for index, qubit in enumerate(circuit.qubits)})


def _without_phased_x(gate: Gate) -> list[Gate]:
    if gate.name != "phased_x":
        return [gate]
    theta, phi = gate.angles
    if not phi:
        return [Gate("rx", gate.qubits, (theta,), gate.bit)]
    return [Gate(name, gate.qubits, (angle,), gate.bit) for name, angle in (("rz", -phi), ("rx", theta), ("rz", phi))]
