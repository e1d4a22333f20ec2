"""Reordering gates so that few qubits are alive at once.

A qubit's *cone* is the set of qubits that must have started before it can finish. Finishing the qubits in some order,
and running each gate only when the next qubit needs it, keeps alive the union of the cones so far, less the finished
qubits. A beam search looks for the order with the least peak.
"""

from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

_EFFORT = 12_000  # candidate moves in one search, which sets the beam's width
_WINDOW = 128  # a move finishes one of this many qubits that the text is first done with
_SLACK = 3  # a move may start this many more qubits than the thriftiest one
_MOST_QUBITS = 4_096  # cones take quadratic memory, so larger circuits finish in the text's order


def narrow(circuit: Circuit, effort: int = 1) -> Circuit:
    """Each qubit and each bit sees the same gates in the same order, so the channel is unchanged."""
    ends = {q: index for index, gate in enumerate(circuit.gates) for q in gate.qubits}
    qubits = sorted(ends, key=ends.__getitem__)
    if len(qubits) <= _MOST_QUBITS:
        qubits = [qubits[index] for index in _finishing_order(_cones(circuit.gates, qubits), effort)]

    # A gate is due when the first qubit that depends on it finishes.
    rank = {q: index for index, q in enumerate(qubits)}
    due: list[int] = []
    for gate in reversed(circuit.gates):
        if len(gate.qubits) == 1 and gate.bit is None:
            due.append(rank[gate.qubits[0]])
            continue
        resources = gate.resources()
        soonest = min([rank.get(resource, len(qubits)) for resource in resources])
        for resource in resources:
            rank[resource] = soonest
        due.append(soonest)
    due.reverse()
    return circuit.with_gates([circuit.gates[index] for index in sorted(range(len(due)), key=due.__getitem__)])


def _cones(gates: tuple[Gate, ...], qubits: list[int]) -> tuple[int, ...]:
    """Each qubit's cone, as a bit mask over the places in `qubits`."""
    cones = {q: 1 << index for index, q in enumerate(qubits)}
    for gate in gates:
        if len(gate.qubits) > 1 or gate.bit is not None:
            resources, union = gate.resources(), 0
            for resource in resources:
                union |= cones.get(resource, 0)
            for resource in resources:
                cones[resource] = union
    return tuple(cones[q] for q in qubits)


class _State(NamedTuple):
    peak: int
    started: int
    """A bit mask of the qubits that have started."""
    unfinished: tuple[int, ...]
    order: tuple[int, ...]


@lru_cache(64)  # the answers of one question mostly have the same cones
def _finishing_order(cones: tuple[int, ...], effort: int) -> tuple[int, ...]:
    breadth = max(1, effort * _EFFORT // len(cones) ** 2)
    beam = [_State(0, 0, tuple(range(len(cones))), ())]
    for finished in range(len(cones)):
        # For each set of started qubits, the best move to it: (peak, size of the set, state, place in `unfinished`).
        moves: dict[int, tuple[int, int, int, int]] = {}
        for state, (peak, started, unfinished, _) in enumerate(beam):
            sizes = [(started | cones[q]).bit_count() for q in unfinished[:_WINDOW]]
            least = min(sizes)
            # A move that starts nothing is never a loss.
            places = [sizes.index(least)] if least == started.bit_count() else range(len(sizes))
            for place in places:
                if sizes[place] <= least + _SLACK:
                    move = (max(peak, sizes[place] - finished), sizes[place], state, place)
                    after = started | cones[unfinished[place]]
                    moves[after] = min(move, moves.get(after, move))
        before, beam = beam, []
        for peak, _, state, place in nsmallest(breadth, moves.values()):
            _, started, unfinished, order = before[state]
            q, others = unfinished[place], unfinished[:place] + unfinished[place + 1 :]
            beam.append(_State(peak, started | cones[q], others, (*order, q)))
    return beam[0].order
