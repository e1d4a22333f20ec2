"""The language's three-qubit gates, from smaller ones."""

from collections.abc import Iterable

from qdcc.ir.gates import Gate, placed

# The textbook Toffoli, ordered so that gates on one pair stand together.
_CCX = (
    *(Gate("h", (2,)), Gate("cx", (1, 2)), Gate("tdg", (2,)), Gate("cx", (0, 2)), Gate("t", (2,))),
    *(Gate("cx", (1, 2)), Gate("tdg", (2,)), Gate("cx", (0, 2)), Gate("t", (1,)), Gate("t", (2,)), Gate("h", (2,))),
    *(Gate("cx", (0, 1)), Gate("t", (0,)), Gate("tdg", (1,)), Gate("cx", (0, 1))),
)
_PARTS = {"ccx": _CCX, "cswap": (Gate("cx", (2, 1)), *_CCX, Gate("cx", (2, 1)))}


def without_three_qubit_gates(gates: Iterable[Gate]) -> list[Gate]:
    result: list[Gate] = []
    for gate in gates:
        if gate.name in _PARTS:
            result += placed(_PARTS[gate.name], gate.qubits)
        else:
            result.append(gate)
    return result
