"""A circuit in the form that is quickest to simulate: few, large gates, no reset, and every measurement last.

This is the principle of deferred measurement. A simulator can then make one pass, however many shots are wanted.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from qdcc.exact.circuits import defer
from qdcc.experiments.simulating.noise import CHANNELS, superoperator
from qdcc.ir.circuit import Circuit
from qdcc.ir.embedding.matrices import Matrix, apply, matrix_of
from qdcc.ir.gates import Body, Gate, enclose


def deferred(circuit: Circuit) -> Circuit:
    """Blocks, and then one measurement for each scored bit in order. The bits keep their distribution.

    Only the qubits that can reach a scored bit are left. In a block, a gate with a `bit` has its control first.
    """
    gates, scored, wires = defer(circuit)
    measures = [Gate("measure", (q,), bit=bit) for bit, q in enumerate(scored)]
    return circuit.with_gates([*_blocks(_reaching(gates, set(scored))), *measures], wires).compacted()


def _reaching(gates: list[Gate], live: set[int]) -> list[Gate]:
    """A measured qubit is only ever a control, which does not disturb it, so only a gate's targets keep it."""
    kept = []
    for gate in reversed(gates):
        if not live.isdisjoint(gate.qubits[gate.bit is not None :]):
            live.update(gate.qubits)
            kept.append(gate)
    return kept[::-1]


def _blocks(gates: Iterable[Gate]) -> list[Gate]:
    """A gate joins the last block on its qubits if that has them all. A qubit's first gates wait for a wider one."""
    blocks: list[list[Gate]] = []
    last: dict[int, int] = {}
    early: defaultdict[int, list[Gate]] = defaultdict(list)
    for gate in gates:
        places = {last.get(q) for q in gate.qubits}
        if len(places) == 1 and (place := places.pop()) is not None:
            blocks[place].append(gate)
        elif len(gate.qubits) == 1:
            early[gate.qubits[0]].append(gate)
        else:
            last |= dict.fromkeys(gate.qubits, len(blocks))
            blocks.append([*(first for q in gate.qubits for first in early.pop(q, ())), gate])
    return [enclose("block", block) for block in (*blocks, *early.values())]


def is_noisy(body: Body) -> bool:
    return any(gate.name in CHANNELS for gate in body.gates)


def block_unitary(body: Body) -> Matrix:
    matrix = np.eye(2**body.width, dtype=complex)
    for gate in body.gates:
        matrix = apply(_unitary(gate), gate.qubits, matrix)
    return matrix


def block_superoperator(body: Body) -> Matrix:
    """On a density matrix flattened row by row, so on each qubit's row index and then on each one's column index."""
    matrix = np.eye(4**body.width, dtype=complex)
    for gate in body.gates:
        if gate.bit is None:
            part = superoperator(gate.name, len(gate.qubits), gate.angles)
        else:
            part = np.asarray(np.kron(_unitary(gate), _unitary(gate).conj()), complex)
        matrix = apply(part, (*gate.qubits, *[q + body.width for q in gate.qubits]), matrix)
    return matrix


def _unitary(gate: Gate) -> Matrix:
    target = matrix_of(gate)
    if gate.bit is None:
        return target
    controlled = np.eye(2 * len(target), dtype=complex)
    controlled[len(target) :, len(target) :] = target
    return controlled
