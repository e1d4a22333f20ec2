"""APPROX-QCIRCUIT-PROB, the problem that both reductions start from: is a circuit's output qubit likelier 0 or 1?"""

from typing import NamedTuple

from qdcc.compiler.passes.fuse import fuse
from qdcc.compiler.passes.gate_cone import gate_cone
from qdcc.hardness.dilation import Measurement, Unitary
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, enclose
from qdcc.support.diagnostics import Message, counted

NO_SUCH_QUBIT = Message("there is no qubit {qubit}", note="the circuit has {qubits}, numbered from 0")
UNMEASURED_BIT = Message("the circuit measures nothing into bit {bit}", note="bits are numbered from 0, as declared")

LABELS = ("0", "1")


class Decision(NamedTuple):
    blocks: tuple[Gate, ...]
    """The gates that can affect the output, in blocks on one or two qubits."""
    output: int
    """The wire that is read."""
    qubit: int
    """The qubit of the user's circuit whose outcome that wire holds."""
    bit: int | None
    """The bit that the outcome is measured into, if any."""

    @property
    def qubits(self) -> list[int]:
        """The wires that can affect the output."""
        return sorted({self.output, *(q for block in self.blocks for q in block.qubits)})


def decision_of(circuit: Unitary, qubit: int | None, bit: int | None = None) -> Decision:
    """Keep the gates that can reach the output, and fuse them. The output's distribution is unchanged."""
    if measurement := _measurement(circuit, qubit, bit):
        qubit, bit, output = measurement
    else:
        qubit = qubit or 0
        output = circuit.ends[qubit]
    cone = gate_cone(Circuit(circuit.wires, 1, (*circuit.gates, Gate("measure", (output,), bit=0))))
    *gates, _ = cone.gates
    blocks = fuse(cone.with_gates(enclose("gate", [gate]) for gate in gates)).gates
    return Decision(blocks, output, qubit, bit)


def _measurement(circuit: Unitary, qubit: int | None, bit: int | None) -> Measurement | None:
    """The last measurement into the bit, or the first of the qubit, or with neither the first of all."""
    if bit is not None:
        last_into = {measurement.bit: measurement for measurement in circuit.measurements}
        if bit not in last_into:
            raise UNMEASURED_BIT.error(bit=bit)
        return last_into[bit]
    if qubit is not None and not 0 <= qubit < len(circuit.ends):
        raise NO_SUCH_QUBIT.error(qubit=qubit, qubits=counted(len(circuit.ends), "qubit"))
    return next((measurement for measurement in circuit.measurements if qubit in (None, measurement.qubit)), None)
