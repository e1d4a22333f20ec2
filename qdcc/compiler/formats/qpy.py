"""Writing Qiskit circuits, and their file format QPY."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from io import BytesIO
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit import Parameter
from qiskit.circuit.library import get_standard_gate_name_mapping

from qdcc.compiler.formats.dialect import Destination, dialect_of
from qdcc.compiler.formats.registers import Registers
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Affine, Angle, Body, Gate, flatten

STANDARD_GATES: Mapping[str, Any] = get_standard_gate_name_mapping()

BlockWriter = Callable[[Body], Any]
"""Gives one Qiskit instruction for a body. Its matrix is in the IR's order, with the first qubit most significant."""


def to_qiskit(circuit: Circuit, device: Destination | None = None, block: BlockWriter | None = None) -> QuantumCircuit:
    """Qubit i is the device's qubit i, so a routed circuit is ready to run. By default blocks are written out."""
    dialect = dialect_of(device)
    registers = [ClassicalRegister(size, name) for name, size in Registers.of(circuit, dialect).sizes.items()]
    result = QuantumCircuit(QuantumRegister(circuit.qubits, "q"), *registers, name="qdcc")
    _append(result, circuit.gates, dialect.qiskit_gates, block)
    return result


def qpy_bytes(circuit: Circuit, device: Destination | None) -> bytes:
    file = BytesIO()
    qpy.dump(to_qiskit(circuit, device), file)
    return file.getvalue()


def qiskit_name(name: str) -> str:
    """Qiskit's name for a gate of the IR."""
    return "r" if name == "phased_x" else name


def _append(circuit: Any, gates: Iterable[Gate], own: Mapping[str, Any], block: BlockWriter | None) -> None:
    """Add the gates to a Qiskit circuit. `own` holds the operations that only the backend has."""
    for gate in gates:
        name, qubits, angles, bit, body = gate
        name = qiskit_name(name)
        if name == "measure":
            circuit.measure(*qubits, bit)
        elif bit is not None:
            branch = QuantumCircuit(len(qubits), name="qdcc")
            _append(branch, [Gate(name, tuple(range(len(qubits))), angles, body=body)], own, block)
            circuit.if_test((circuit.clbits[bit], True), branch, qubits, [])
        elif name in own:
            circuit.append(_with_angles(own[name], angles), qubits)
        elif name in STANDARD_GATES:
            _standard_method(name)(circuit, *map(_radians, angles), *qubits)
        elif block and body:
            circuit.append(block(body), qubits[::-1])  # Qiskit is little-endian
        else:
            assert body, f"`{name}` has no definition"
            _append(circuit, flatten([gate]), own, block)


@cache
def _standard_method(name: str) -> Callable[..., Any]:
    """A circuit's own methods are the quickest way to add a gate, but some standard gates have none."""
    method: Callable[..., Any] = getattr(QuantumCircuit, name, partial(_append_standard, STANDARD_GATES[name]))
    return method


def _append_standard(template: Any, circuit: Any, *operands: Any) -> None:
    angles, qubits = operands[: len(template.params)], operands[len(template.params) :]
    circuit.append(template.base_class(*angles), qubits)


def _with_angles(template: Any, angles: tuple[Angle, ...]) -> Any:
    """A backend's operation at these angles. Binding them in a circuit also binds its definition."""
    holder = QuantumCircuit(template.num_qubits)
    holder.append(template, holder.qubits)
    values = {own: angle for own, angle in zip(template.params, angles, strict=True) if isinstance(own, Parameter)}
    return holder.assign_parameters(values).data[0].operation


def _radians(angle: Angle) -> Any:
    if not isinstance(angle, Affine):
        return angle
    summands = [_parameter(i) if factor == 1 else factor * _parameter(i) for i, factor in angle.terms]
    if angle.constant:
        summands.append(angle.constant)
    return sum(summands[1:], summands[0])


@cache
def _parameter(index: int) -> Parameter:
    """Qiskit would draw the identifier at random, and no two runs would write the same bytes."""
    return Parameter(f"p{index}", uuid=uuid5(NAMESPACE_OID, f"qdcc p{index}"))
