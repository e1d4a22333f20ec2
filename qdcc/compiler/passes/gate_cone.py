"""The light cone on gates. Within a box too, a gate that leads only to discarded qubits changes nothing."""

from functools import lru_cache

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import CACHED_BODIES, Body, Gate, enclose


def gate_cone(circuit: Circuit) -> Circuit:
    """Drop the gates that cannot reach a measurement. The measured bits keep their distribution."""
    return circuit.with_gates(_reaching(circuit.gates, set()))


def _reaching(gates: tuple[Gate, ...], live: set[int]) -> list[Gate]:
    kept: list[Gate] = []
    for gate in reversed(gates):
        if gate.name != "measure" and live.isdisjoint(gate.qubits):
            continue
        if gate.body:
            part = _trimmed(gate.body, tuple([q in live for q in gate.qubits]))
            if part is None:
                continue
            gate = part.on(tuple([gate.qubits[q] for q in part.qubits]))
        live.update(gate.qubits)
        kept.append(gate)
    return kept[::-1]


@lru_cache(CACHED_BODIES)
def _trimmed(body: Body, live: tuple[bool, ...]) -> Gate | None:
    kept = _reaching(body.gates, {q for q in range(body.width) if live[q]})
    if len(kept) == len(body.gates) and len({q for gate in kept for q in gate.qubits}) == body.width:
        return body.on(tuple(range(body.width)))
    return enclose(body.name, kept) if kept else None
