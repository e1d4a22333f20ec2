"""The principle of deferred measurement: any circuit as one with no resets and no conditions, measured at its end."""

from itertools import count

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate


def defer_measurements(circuit: Circuit) -> Circuit:
    """The scored bits keep their distribution. The only conditional gates must be `rz`.

    A reset moves on to a fresh qubit. A qubit that goes on after its measurement first copies its value to a fresh one.
    """
    goes_on = _measurements_that_gates_follow(circuit.gates)
    fresh = count(circuit.qubits)
    at = list(range(circuit.qubits))
    holders: dict[int, int] = {}  # the qubit that holds each bit's value
    gates: list[Gate] = []
    for place, gate in enumerate(circuit.gates):
        qubits = tuple([at[q] for q in gate.qubits])
        if gate.name == "reset":
            at[gate.qubits[0]] = next(fresh)
        elif gate.bit is None:
            gates.append(gate.on(qubits))
        elif gate.name != "measure":
            gates.append(Gate("crz", (holders[gate.bit], *qubits), gate.angles))
        elif place in goes_on:
            holders[gate.bit] = next(fresh)
            gates.append(Gate("cx", (*qubits, holders[gate.bit])))
        else:
            holders[gate.bit] = qubits[0]
    gates += [Gate("measure", (holders[bit],), bit=bit) for bit in sorted(holders) if bit < circuit.scored]
    return circuit.with_gates(gates, next(fresh))


def _measurements_that_gates_follow(gates: tuple[Gate, ...]) -> set[int]:
    """The places of the measurements whose qubit has another gate before it is reset."""
    places: set[int] = set()
    used_later: set[int] = set()
    for place, gate in reversed(list(enumerate(gates))):
        if gate.name == "measure" and gate.qubits[0] in used_later:
            places.add(place)
        if gate.name == "reset":
            used_later.discard(gate.qubits[0])
        else:
            used_later.update(gate.qubits)
    return places
