"""A device's published noise, as channels written between a circuit's gates."""

from qdcc.compiler.devices.device import Device
from qdcc.compiler.scheduling import as_late_as_possible
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate


def with_noise(circuit: Circuit, device: Device) -> Circuit:
    """Every gate runs as late as it can, as in the estimate of fidelity, and a qubit that waits decays meanwhile."""
    waits = as_late_as_possible(circuit, device).waits
    gates: list[Gate] = []
    for index, gate in enumerate(circuit.gates):
        gates += _faulty(gate, device.error(gate))
        for qubit, time in reversed(waits.get(index, ())):
            damping, dephasing = device.decay(qubit, time)
            gates += _channel("dephase", (qubit,), dephasing) + _channel("damp", (qubit,), damping)
    return circuit.with_gates(gates)


def _faulty(gate: Gate, error: float) -> list[Gate]:
    if gate.name == "measure":
        return [*_channel("flip", gate.qubits, error), gate]
    if gate.name == "reset":
        return [gate, *_channel("flip", gate.qubits, error)]
    size = 2 ** len(gate.qubits)  # vendors publish the average infidelity
    return [gate, *_channel("depolarise", gate.qubits, min(1.0, error * size / (size - 1)))]


def _channel(name: str, qubits: tuple[int, ...], strength: float) -> list[Gate]:
    return [Gate(name, qubits, (strength,))] if strength else []
