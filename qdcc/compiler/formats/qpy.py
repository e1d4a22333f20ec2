"""Qiskit circuits, and their file format QPY."""

from functools import cache
from io import BytesIO
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit import Parameter

from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.registers import Registers
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Affine, Angle


def to_qiskit(circuit: Circuit, device: Device | None) -> QuantumCircuit:
    """On IBM qubit i is the device's qubit i, so the circuit is ready for a sampler."""
    sizes = Registers(circuit, device).sizes
    registers = (ClassicalRegister(size, name) for name, size in sizes.items())
    result = QuantumCircuit(QuantumRegister(circuit.qubits, "q"), *registers, name="qdcc")
    for name, qubits, angles, bit, _ in circuit.gates:
        add = getattr(result, "r" if name == "phased_x" else name)
        if name == "measure":
            add(*qubits, bit)
        elif bit is None:
            add(*map(_radians, angles), *qubits)
        else:
            block = QuantumCircuit(len(qubits), name="qdcc")
            getattr(block, name)(*map(_radians, angles), *range(len(qubits)))
            result.if_test((result.clbits[bit], True), block, qubits, [])
    return result


def qpy_bytes(circuit: Circuit, device: Device | None) -> bytes:
    file = BytesIO()
    qpy.dump(to_qiskit(circuit, device), file)
    return file.getvalue()


def _radians(angle: Angle) -> Any:
    if not isinstance(angle, Affine):
        return angle
    first, *rest = (_parameter(i) if factor == 1 else factor * _parameter(i) for i, factor in angle.terms)
    return sum([*rest, angle.constant] if angle.constant else rest, first)


@cache
def _parameter(index: int) -> Parameter:
    """Qiskit would draw the identifier at random, and no two runs would write the same bytes."""
    return Parameter(f"p{index}", uuid=uuid5(NAMESPACE_OID, f"qdcc p{index}"))
