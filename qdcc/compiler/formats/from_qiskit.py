"""Reading a Qiskit circuit of a device's own gates back into the IR."""

from collections.abc import Iterator
from typing import Any

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.ir.readout import Readout


def from_qiskit(circuit: Any, readout: Readout = Readout.ZEROS) -> Circuit:
    """The first classical register holds the tested bits, and `out`, if there is one, comes next."""
    qubits = {qubit: index for index, qubit in enumerate(circuit.qubits)}
    bits = {bit: index for index, bit in enumerate(circuit.clbits)}

    def gates(part: Any, places: dict[Any, int], condition: int | None) -> Iterator[Gate]:
        for step in part.data:
            on = tuple([places[qubit] for qubit in step.qubits])
            if step.name == "if_else":
                (block,) = step.operation.blocks
                yield from gates(block, dict(zip(block.qubits, on, strict=True)), bits[step.operation.condition[0]])
            else:
                bit = bits[step.clbits[0]] if step.name == "measure" else condition
                yield Gate(step.name, on, tuple(map(float, step.params)), bit)

    outcome = sum(register.size for register in circuit.cregs if register.name == "out")
    read = tuple(gates(circuit, qubits, None))
    return Circuit(circuit.num_qubits, circuit.cregs[0].size, read, Readout.OUTCOME if outcome else readout, outcome)
