"""Turning blocks into one-qubit gates and a device's entangler, once for each body."""

from functools import lru_cache

from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.ir.circuit import Circuit
from qdcc.ir.embedding.matrices import unitary
from qdcc.ir.gates import CACHED_BODIES, Body, Entangler, Gate, enclose, flatten, placed


def synthesise(circuit: Circuit, entangler: Entangler) -> Circuit:
    """Blocks must have one or two qubits. Each keeps its unitary, up to phase."""
    gates: list[Gate] = []
    for gate in circuit.gates:
        if gate.body and gate.body.width > 1:
            gates += placed(synthesised(gate.body, entangler), gate.qubits)
        else:
            gates.append(gate)
    return circuit.with_gates(gates)


@lru_cache(CACHED_BODIES)
def synthesised(body: Body, entangler: Entangler) -> tuple[Gate, ...]:
    return two_qubit_gates(unitary(body), entangler)


def separate(circuit: Circuit) -> Circuit:
    """Make each gate a block by itself, so that synthesis translates the circuit gate by gate."""
    gates: list[Gate] = []
    for gate in circuit.gates:
        gates += placed(separated(gate.body), gate.qubits) if gate.body else (gate,)
    return circuit.with_gates(gates)


def as_blocks(circuit: Circuit) -> Circuit:
    """Make each bare gate a block, so that it can be fused. Measurements, resets and conditional gates stay bare."""
    return circuit.with_gates(map(_as_block, circuit.gates))


def _as_block(gate: Gate) -> Gate:
    if gate.body:
        return gate if gate.name == "block" else gate.body.on(gate.qubits)
    return gate if gate.bit is not None or gate.name == "reset" else enclose(gate.name, [gate])


@lru_cache(CACHED_BODIES)
def separated(body: Body) -> tuple[Gate, ...]:
    return tuple(enclose(gate.name, [gate]) for gate in without_three_qubit_gates(flatten(body.gates)))
