"""Writing any conditional gate with conditional turns about Z, the only kind that later passes and devices take."""

from math import pi

from qdcc.compiler.synthesis.one_qubit import NEGLIGIBLE, euler, rotation_of
from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.circuit import Circuit
from qdcc.ir.embedding.matrices import matrix_of
from qdcc.ir.gates import Gate, flatten, placed


def only_turns_conditional(circuit: Circuit) -> Circuit:
    """The channel is unchanged, since the gates around each conditional turn undo each other when it does not act."""
    gates: list[Gate] = []
    for gate in circuit.gates:
        if gate.bit is None or gate.name in ("measure", "rz"):
            gates.append(gate)
            continue
        for part in without_three_qubit_gates(flatten([gate._replace(bit=None)])):
            gates += _if_set(gate.bit, part)
    return circuit.with_gates(gates)


def _if_set(bit: int, gate: Gate) -> list[Gate]:
    def turn(angle: float) -> list[Gate]:
        return [Gate("rz", gate.qubits[-1:], (angle,), bit)] if abs(angle) > NEGLIGIBLE else []

    if gate.name == "rzz":
        parity = Gate("cx", gate.qubits)
        return [parity, *turn(float(gate.angles[0])), parity]
    if len(gate.qubits) == 2:
        parts = placed(two_qubit_gates(matrix_of(gate), "rzz"), gate.qubits)
        return [each for part in parts for each in _if_set(bit, part)]
    theta, phi, lam = euler(rotation_of(gate))
    if not theta:
        return turn(phi)
    y_to_z, z_to_y = Gate("rx", gate.qubits, (pi / 2,)), Gate("rx", gate.qubits, (-pi / 2,))
    return [*turn(lam), y_to_z, *turn(theta), z_to_y, *turn(phi)]
