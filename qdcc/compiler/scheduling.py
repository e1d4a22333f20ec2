"""When a circuit's gates run on a device, and how long its qubits wait between them."""

from collections import defaultdict
from typing import NamedTuple

from qdcc.compiler.devices.device import Device
from qdcc.ir.circuit import Circuit


class Schedule(NamedTuple):
    waits: dict[int, list[tuple[int, float]]]
    """By the index of a gate: each qubit that holds data and waits after that gate, and for how long."""
    duration: float


def as_late_as_possible(circuit: Circuit, device: Device) -> Schedule:
    """Run every gate as late as it can be. A qubit holds data until its last gate, or until the last before a reset."""
    waits: dict[int, list[tuple[int, float]]] = {}
    needed: defaultdict[int, float] = defaultdict(float)  # how long before the end each qubit or bit is next used
    holding: set[int] = set()
    gates, duration = circuit.gates, device.duration
    for index in range(len(gates) - 1, -1, -1):
        gate = gates[index]
        if len(gate.qubits) == 1 and gate.bit is None:  # most gates, and they make nothing wait
            (qubit,) = gate.qubits
            needed[qubit] += duration(gate)
            if gate.name == "reset":
                holding.discard(qubit)
            else:
                holding.add(qubit)
            continue
        resources = gate.resources()
        end = max(map(needed.__getitem__, resources))
        for qubit in gate.qubits:
            if end > needed[qubit] and qubit in holding:
                waits.setdefault(index, []).append((qubit, end - needed[qubit]))
            holding.add(qubit)
        start = end + duration(gate)
        for resource in resources:
            needed[resource] = start
    return Schedule(waits, max(needed.values(), default=0.0))
