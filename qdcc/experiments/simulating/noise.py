"""A device's published noise, as channels written between a circuit's gates."""

from functools import lru_cache
from math import exp, sqrt

import numpy as np

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.lattice import Lattice
from qdcc.ir.circuit import Circuit
from qdcc.ir.embedding.matrices import I2, Matrix, X, Z, kron, matrix_of
from qdcc.ir.gates import Gate

CHANNELS = frozenset({"depolarise", "flip", "dephase", "damp"})
"""Each is a `Gate` whose one angle is its strength."""


def with_noise(circuit: Circuit, device: Device) -> Circuit:
    """Every gate runs as late as it can, as in the estimate of fidelity, and a qubit that waits decays meanwhile."""
    gates: list[Gate] = []
    needed: dict[int, float] = {}  # how long before the end each qubit or bit is next used
    for gate in reversed(circuit.gates):
        end = max([needed.get(resource, 0.0) for resource in gate.resources()])
        for q in gate.qubits:
            if q in needed:
                gates += _waiting(device, q, end - needed[q])
        gates += reversed(_faulty(gate, device.error(gate)))
        needed |= dict.fromkeys(gate.resources(), end + device.duration(gate))
    return circuit.with_gates(gate for gate in reversed(gates) if gate.name not in CHANNELS or gate.angles[0])


def _faulty(gate: Gate, error: float) -> list[Gate]:
    if gate.name in ("measure", "reset"):
        flip = Gate("flip", gate.qubits, (error,))
        return [flip, gate] if gate.name == "measure" else [gate, flip]
    size = 2 ** len(gate.qubits)  # vendors publish the average infidelity
    return [gate, Gate("depolarise", gate.qubits, (min(1.0, error * size / (size - 1)),))]


def _waiting(device: Device, qubit: int, time: float) -> list[Gate]:
    """Channels whose average infidelity is the device's `idle_error`."""
    if time <= 0:
        return []
    if not isinstance(device, Lattice):  # an ion does not relax, but its phase drifts
        return [Gate("dephase", (qubit,), (min(0.5, 1.5 * device.idle_error(qubit, time)),))]
    t1, t2 = (time / lifetime if lifetime else 0.0 for lifetime in device.coherence[qubit])
    # Relaxation takes half its rate from the coherence. A calibration with T2 above 2 T1 is not physical.
    dephasing = (1 - exp(min(0.0, t1 / 2 - t2))) / 2
    return [Gate("damp", (qubit,), (1 - exp(-t1),)), Gate("dephase", (qubit,), (dephasing,))]


@lru_cache(4096)
def superoperator(name: str, width: int, angles: tuple[float, ...]) -> Matrix:
    """What a gate or channel does to a density matrix that is flattened row by row."""
    if name == "depolarise":
        size = 2**width
        trace = np.eye(size, dtype=complex).ravel()
        return np.asarray((1 - angles[0]) * np.eye(size * size) + angles[0] / size * np.outer(trace, trace))
    if name == "damp":
        kraus = [np.diag([1, sqrt(1 - angles[0])]) + 0j, sqrt(angles[0]) * (X + Z @ X) / 2]
    elif name in CHANNELS:
        kraus = [sqrt(1 - angles[0]) * I2, sqrt(angles[0]) * (X if name == "flip" else Z)]
    else:
        kraus = [matrix_of(Gate(name, tuple(range(width)), angles))]
    return np.asarray(sum(kron(operator, operator.conj()) for operator in kraus))
