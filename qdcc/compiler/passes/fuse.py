"""Fusing boxes on the same wires, so that synthesis pays for them once."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.ir.circuit import Circuit
from qdcc.ir.fusion import runs_of
from qdcc.ir.gates import CACHED_BODIES, Body, Gate, enclose, placed

_MOST_NAMES = 6  # in the name of a fused block


def fuse(circuit: Circuit, width: int = 2) -> Circuit:
    """Merge each block with the neighbours whose qubits it covers. The circuit's channel is unchanged.

    Blocks wider than `width` are first cut up. A one-qubit block joins a wider one only if it stands
    between two that merge: otherwise every use of a word would have a matrix of its own to synthesise.
    """
    return circuit.with_gates(_fused(_narrowed(circuit.gates, width)))


def _narrowed(gates: Iterable[Gate], width: int) -> Iterator[Gate]:
    for gate in gates:
        if gate.body and gate.body.width > width and gate.bit is None:
            yield from placed(parts(gate.body, width), gate.qubits)
        else:
            yield gate


@lru_cache(CACHED_BODIES)
def parts(body: Body, width: int) -> tuple[Gate, ...]:
    """A body as blocks on at most so many qubits: the boxes that were fused into it, or else pairs."""
    blocks = (gate if gate.body else enclose(body.name, [gate]) for gate in without_three_qubit_gates(body.gates))
    return tuple(_fused(_narrowed(blocks, width)))


def _fused(gates: Iterable[Gate]) -> list[Gate]:
    return [_joined(run.gates) for run in runs_of(gates, is_barrier=_stays_apart, absorb_singles=False)]


def _stays_apart(gate: Gate) -> bool:
    """Only blocks are fused, and only those that always act."""
    return gate.body is None or gate.bit is not None


def _joined(blocks: list[Gate]) -> Gate:
    """One block of these, named after them."""
    if len(blocks) == 1:
        return blocks[0]
    names = list(dict.fromkeys([block.body.name for block in blocks if block.body]))
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], "…"]
    return enclose("; ".join(names), blocks)
