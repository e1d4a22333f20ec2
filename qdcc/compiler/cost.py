"""What a circuit costs to run, and how well it is likely to go."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.quantinuum import HQC_PER_JOB, MOST_SHOTS
from qdcc.compiler.passes.synthesise import separated, synthesise
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram, Op
from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.gates import CACHED_BODIES, Body, Entangler


@dataclass(frozen=True)
class Cost:
    qubits: int
    two_qubit_gates: int
    two_qubit_depth: int
    depth: int
    measurements: int
    resets: int
    folded: int
    """The boxes that -O3 worked out classically. Boxes fused on the same wires count as one."""
    hqc_per_shot: float | None
    fidelity: float | None
    """The chance that no gate, measurement or wait goes wrong, from the device's published error rates."""
    duration: float | None
    """Seconds for one shot, where the device's calibration gives durations."""

    def hqc(self, shots: int) -> float | None:
        """Quantinuum's price for so many shots, in as many jobs as they need."""
        if self.hqc_per_shot is None:
            return None
        return HQC_PER_JOB * -(-shots // MOST_SHOTS) + shots * self.hqc_per_shot


class Baseline(NamedTuple):
    """The paper's circuit as it stands, in the device's entangler and before any routing."""

    qubits: int
    two_qubit_gates: int


def cost_of(circuit: Circuit, device: Device | None) -> Cost:
    names = Counter([gate.name for gate in circuit.gates])
    two_qubit_depth, depth = _depths(circuit)
    fidelity, duration = estimate(circuit, device) if device else (None, None)
    return Cost(
        qubits=len(circuit.used_qubits()),
        two_qubit_gates=sum(len(gate.qubits) == 2 for gate in circuit.gates),
        two_qubit_depth=two_qubit_depth,
        depth=depth,
        measurements=names["measure"],
        resets=names["reset"],
        folded=circuit.folded,
        hqc_per_shot=device.hqc_per_shot(circuit) if device else None,
        fidelity=fidelity,
        duration=duration if device and device.target == "ibm" and duration else None,
    )


def _depths(circuit: Circuit) -> tuple[int, int]:
    """The longest chains of two-qubit gates, and of any gates."""
    pairs: defaultdict[int, int] = defaultdict(int)
    layers: defaultdict[int, int] = defaultdict(int)
    for gate in circuit.gates:
        if len(gate.qubits) == 1 and gate.bit is None:
            layers[gate.qubits[0]] += 1
            continue
        resources = gate.resources()
        paired = (len(gate.qubits) == 2) + max(map(pairs.__getitem__, resources))
        layer = 1 + max(map(layers.__getitem__, resources))
        for resource in resources:
            pairs[resource], layers[resource] = paired, layer
    return max(pairs.values(), default=0), max(layers.values(), default=0)


def estimate(circuit: Circuit, device: Device) -> tuple[float, float]:
    """Fidelity and duration, with every gate as late as it can be. A qubit suffers only while it holds data."""
    fidelity = 1.0
    needed: defaultdict[int, float] = defaultdict(float)  # how long before the end each qubit or bit is next used
    holding: set[int] = set()
    for gate in reversed(circuit.gates):
        fidelity *= 1 - device.error(gate)
        if len(gate.qubits) == 1 and gate.bit is None:
            needed[gate.qubits[0]] += device.duration(gate)
            (holding.discard if gate.name == "reset" else holding.add)(gate.qubits[0])
            continue
        resources = gate.resources()
        end = max(map(needed.__getitem__, resources))
        for q in gate.qubits:
            if end > needed[q] and q in holding:
                fidelity *= 1 - device.idle_error(q, end - needed[q])
            holding.add(q)
        start = end + device.duration(gate)
        for resource in resources:
            needed[resource] = start
    return fidelity, max(needed.values(), default=0.0)


def baseline_of(diagram: Diagram, embedding: Embedding, device: Device | None) -> Baseline:
    """Counted word by word, without making the circuit."""
    qubits, gates = sum(wire.qubits for wire in diagram.wires), 0
    for word, uses in Counter([step.word for step in diagram.steps]).items():
        if word:
            qubits += uses * word.ancillas
            gates += uses * _entanglers(embedding.body(word), device.entangler if device else None)
    gates += sum(diagram.wires[step.wires[0]].qubits for step in diagram.steps if step.op in (Op.CAP, Op.CUP))
    return Baseline(qubits + (not any(step.observes for step in reversed(diagram.steps))), gates)


@lru_cache(CACHED_BODIES)
def _entanglers(body: Body, entangler: Entangler | None) -> int:
    circuit = Circuit(body.width, 0, body.gates)
    if entangler:
        circuit = synthesise(circuit.with_gates(separated(body)), entangler)
    return sum(len(gate.qubits) == 2 for gate in circuit.gates)
