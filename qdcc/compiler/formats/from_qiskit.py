"""Reading a Qiskit circuit of gates, measurements, resets and gates that depend on one bit back into the IR."""

from collections.abc import Iterator
from typing import Any

from qdcc.compiler.formats.definitions import body_defining
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES, Gate
from qdcc.ir.readout import Readout

_KNOWN = frozenset({*SIGNATURES, *DEVICE_SIGNATURES, "measure", "reset"})


def from_qiskit(circuit: Any, readout: Readout = Readout.ZEROS) -> Circuit:
    """The registers `c`, `c1`, … or else the first one hold the tested bits, and `out`, if there is one, comes next."""
    qubits = {qubit: index for index, qubit in enumerate(circuit.qubits)}
    bits = {bit: index for index, bit in enumerate(circuit.clbits)}

    def gates(part: Any, places: dict[Any, int], condition: int | None) -> Iterator[Gate]:
        for step in part.data:
            on = tuple([places[qubit] for qubit in step.qubits])
            if step.name == "if_else":
                (branch,) = step.operation.blocks
                yield from gates(branch, dict(zip(branch.qubits, on, strict=True)), bits[step.operation.condition[0]])
            else:
                yield gate_of(step, on, bits[step.clbits[0]] if step.name == "measure" else condition)

    sizes = {register.name: register.size for register in circuit.cregs}
    outcome = sizes.pop("out", 0)
    tested = sum(size for name, size in sizes.items() if name.rstrip("0123456789") == "c")
    if not tested and not outcome:
        tested = next(iter(sizes.values()), 0)
    read = tuple(gates(circuit, qubits, None))
    return Circuit(circuit.num_qubits, tested, read, Readout.OUTCOME if outcome else readout, outcome)


def gate_of(operation: Any, qubits: tuple[int, ...], bit: int | None = None) -> Gate:
    """One of Qiskit's operations or instructions, on these qubits. If the IR lacks its name, its matrix defines it."""
    name, angles = operation.name, tuple(map(float, operation.params))
    if name in _KNOWN:
        return Gate(name, qubits, angles, bit)
    from qiskit.quantum_info import Operator

    little_endian = Operator(getattr(operation, "operation", operation))
    return Gate(name, qubits, angles, bit, body_defining(name, little_endian.reverse_qargs().data))
