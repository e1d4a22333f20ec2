"""Making one circuit of several."""

from collections.abc import Mapping, Sequence

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed


def joined(circuits: Sequence[Circuit]) -> Circuit:
    """Run the circuits one after another. Their scored bits follow in the same order, and are independent.

    A qubit that an earlier circuit used is reset first, so circuits on different qubits simply run side by side. The
    bits that only condition gates are shared, since each is measured before it is read.
    """
    scored = sum(circuit.scored for circuit in circuits)
    gates: list[Gate] = []
    used: set[int] = set()
    start = 0
    for circuit in circuits:
        own = circuit.used_qubits()
        gates += [Gate("reset", (qubit,)) for qubit in own if qubit in used]
        used.update(own)
        for gate in circuit.gates:
            if gate.bit is None:
                gates.append(gate)
            elif gate.bit < circuit.scored:
                gates.append(gate._replace(bit=start + gate.bit))
            else:
                gates.append(gate._replace(bit=scored + gate.bit - circuit.scored))
        start += circuit.scored
    qubits, folded = max(circuit.qubits for circuit in circuits), sum(circuit.folded for circuit in circuits)
    return Circuit(qubits, scored, tuple(gates), folded=folded)


def moved(circuit: Circuit, homes: Mapping[int, int]) -> Circuit:
    """The same circuit on other qubits of its device."""
    return circuit.with_gates(placed(circuit.gates, dict(homes)), max(circuit.qubits, 1 + max(homes.values())))
