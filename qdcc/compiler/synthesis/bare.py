"""Bare gates: the language's own, `u`, measurements and resets. They belong to no device, and every format has them."""

from qdcc.compiler.synthesis.one_qubit import u_gate
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.embedding.matrices import matrix_of
from qdcc.ir.gates import SIGNATURES, Gate, flatten, placed

BARE_GATES = frozenset({*SIGNATURES, "u", "measure", "reset"})


def in_bare_gates(gate: Gate) -> list[Gate]:
    """Bare gates that equal this gate or block up to phase, and have its condition."""
    if gate.name in BARE_GATES:
        return [gate]
    if gate.body:
        return [part for inner in flatten([gate]) for part in in_bare_gates(inner)]
    matrix = matrix_of(gate)
    parts = [u_gate(matrix, 0)] if len(gate.qubits) == 1 else two_qubit_gates(matrix, "cz")
    return [part._replace(bit=gate.bit) for part in placed(parts, gate.qubits)]
