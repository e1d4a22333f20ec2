"""Fusing boxes on the same wires, so that synthesis pays for them once."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import CACHED_BODIES, Body, Gate, enclose, placed


def fuse(circuit: Circuit, width: int = 2) -> Circuit:
    """Merge each block with the neighbours whose qubits it covers. The circuit's channel is unchanged.

    Blocks wider than `width` are first cut up. A one-qubit block joins a wider one only if it stands
    between two that merge: otherwise every use of a word would have a matrix of its own to synthesise.
    """
    return circuit.with_gates(_fused(_narrowed(circuit.gates, width)))


def _narrowed(gates: Iterable[Gate], width: int) -> Iterator[Gate]:
    for gate in gates:
        if gate.body and gate.body.width > width:
            yield from placed(parts(gate.body, width), gate.qubits)
        else:
            yield gate


@lru_cache(CACHED_BODIES)
def parts(body: Body, width: int) -> tuple[Gate, ...]:
    """A body as blocks on at most so many qubits: the boxes that were fused into it, or else pairs."""
    blocks = (gate if gate.body else enclose(body.name, [gate]) for gate in without_three_qubit_gates(body.gates))
    return tuple(_fused(_narrowed(blocks, width)))


def _fused(gates: Iterable[Gate]) -> list[Gate]:
    groups: list[list[Gate]] = []
    spans: list[tuple[int, ...]] = []
    last: dict[int, int] = {}  # the group that a qubit is still open in
    waiting: dict[int, list[Gate]] = {}  # one-qubit blocks since then

    def start(group: list[Gate], span: tuple[int, ...]) -> None:
        groups.append(group)
        spans.append(span)

    for gate in gates:
        qubits = gate.qubits
        if gate.body and len(qubits) == 1:
            waiting.setdefault(qubits[0], []).append(gate)
            continue
        earlier = dict.fromkeys([last.get(q) for q in qubits])
        if gate.body and len(earlier) == 1 and (home := last.get(qubits[0])) is not None:
            groups[home] += [*(single for q in qubits for single in waiting.pop(q, ())), gate]
            continue
        covered: list[Gate] = []
        for index in earlier if gate.body else ():
            if index is not None and all(q in qubits and last.get(q) == index for q in spans[index]):
                covered += groups[index]
                covered += [single for q in spans[index] for single in waiting.pop(q, ())]
                groups[index] = []
        for q in qubits:
            last.pop(q, None)
            if q in waiting:
                start(waiting.pop(q), (q,))
        if gate.body:
            last.update(dict.fromkeys(qubits, len(groups)))
        start([*covered, gate], qubits)
    return [_joined(group) for group in [*groups, *waiting.values()] if group]


def _joined(group: list[Gate]) -> Gate:
    if len(group) == 1:
        return group[0]
    names = list(dict.fromkeys([gate.body.name for gate in group if gate.body]))
    return enclose("; ".join(names if len(names) < 7 else [*names[:5], "…"]), group)
