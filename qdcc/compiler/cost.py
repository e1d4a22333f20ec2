"""What a circuit costs to run, and how well it is likely to go."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from qdcc.compiler.devices.device import Device, Price
from qdcc.compiler.passes.synthesise import separated, synthesise
from qdcc.compiler.scheduling import as_late_as_possible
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
    price: Price | None
    """What the vendor bills for it, if the device has a price list."""
    fidelity: float | None
    """The chance that no gate, measurement or wait goes wrong, from the device's published error rates."""
    duration: float | None
    """Seconds for one shot, where the device's calibration gives durations."""

    def price_in(self, unit: str) -> Price | None:
        return self.price if self.price and self.price.unit == unit else None

    @property
    def hqc_per_shot(self) -> float | None:
        """The price of a shot, if the device bills in HQC."""
        return price.per_shot if (price := self.price_in("HQC")) else None

    def hqc(self, shots: int) -> float | None:
        """The price of so many shots, if the device bills in HQC."""
        return price.of(shots) if (price := self.price_in("HQC")) else None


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
        price=device.price(circuit) if device else None,
        fidelity=fidelity,
        duration=duration if device and device.is_timed and duration else None,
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
        paired = max(map(pairs.__getitem__, resources))
        if len(gate.qubits) == 2:
            paired += 1
        layer = 1 + max(map(layers.__getitem__, resources))
        for resource in resources:
            pairs[resource], layers[resource] = paired, layer
    return max(pairs.values(), default=0), max(layers.values(), default=0)


def estimate(circuit: Circuit, device: Device) -> tuple[float, float]:
    """The fidelity and the duration, with every gate as late as it can be. A qubit suffers only while it holds data."""
    waits, duration = as_late_as_possible(circuit, device)
    gates, error, fidelity = circuit.gates, device.error, 1.0
    for index in range(len(gates) - 1, -1, -1):
        fidelity *= 1 - error(gates[index])
        if index in waits:
            for qubit, time in waits[index]:
                fidelity *= 1 - device.idle_error(qubit, time)
    return fidelity, duration


def baseline_of(diagram: Diagram, embedding: Embedding, device: Device | None) -> Baseline:
    """The size of the paper's circuit, which is counted word by word and never made."""
    qubits, gates = sum(wire.qubits for wire in diagram.wires), 0
    for word, uses in Counter([step.word for step in diagram.steps]).items():
        if word:
            qubits += uses * word.ancillas
            gates += uses * _entanglers(embedding.body(word), device.entangler if device else None)
    gates += sum(diagram.wires[step.wires[0]].qubits for step in diagram.steps if step.op in (Op.CAP, Op.CUP))
    if not any(step.observes for step in reversed(diagram.steps)):
        qubits += 1  # a circuit that tests nothing still measures one fresh qubit
    return Baseline(qubits, gates)


@lru_cache(CACHED_BODIES)
def _entanglers(body: Body, entangler: Entangler | None) -> int:
    circuit = Circuit(body.width, 0, body.gates)
    if entangler:
        circuit = synthesise(circuit.with_gates(separated(body)), entangler)
    return sum(len(gate.qubits) == 2 for gate in circuit.gates)
