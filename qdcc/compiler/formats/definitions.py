"""Gates that the IR has no name for, such as a backend's own. Each carries a body that defines it."""

from qdcc.compiler.synthesis.one_qubit import u_gate
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.embedding.matrices import Matrix
from qdcc.ir.gates import Body, enclose
from qdcc.support.diagnostics import UsageError


def body_defining(name: str, matrix: Matrix) -> Body:
    """A body that equals the matrix up to phase. The first qubit is the most significant."""
    if len(matrix) == 2:
        block = enclose(name, [u_gate(matrix, 0)])
    elif len(matrix) == 4:
        block = enclose(name, two_qubit_gates(matrix, "rzz"), (0, 1))
    else:
        raise UsageError(f"the gate `{name}` acts on more than two qubits, and is none of qdcc's own")
    assert block.body
    return block.body
