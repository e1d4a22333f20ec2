"""Choosing the blocks to synthesise whole."""

from collections.abc import Callable

from qdcc.compiler.passes.boundaries import uses_of
from qdcc.compiler.passes.fuse import fuse, parts
from qdcc.compiler.synthesis.channel import Channel
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed

WIDEST = 4


def group(circuit: Circuit, pays: Callable[[Channel], bool]) -> Circuit:
    """Fuse boxes, and cut up those on three or four qubits unless it `pays` to keep them. The channel is unchanged."""
    circuit = fuse(circuit, WIDEST)
    for width in range(WIDEST, 2, -1):
        if not any(len(gate.qubits) == width for gate in circuit.gates):
            continue
        uses = uses_of(circuit)
        cut = {place for place, gate, channel in uses if channel and len(gate.qubits) == width and not pays(channel)}
        if cut:
            gates: list[Gate] = []
            for place, gate in enumerate(circuit.gates):
                gates += placed(parts(gate.body, width - 1), gate.qubits) if gate.body and place in cut else (gate,)
            circuit = fuse(circuit.with_gates(gates), WIDEST)
    return circuit
