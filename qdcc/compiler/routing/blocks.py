"""Placing, routing and synthesising a circuit of blocks on a lattice, all at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qdcc.compiler.passes.boundaries import uses_of
from qdcc.compiler.passes.channels import plain_entanglers
from qdcc.compiler.routing.graph import Graph
from qdcc.compiler.synthesis.channel import Channel
from qdcc.compiler.synthesis.closed_forms import closed_form
from qdcc.compiler.synthesis.fits import Layout
from qdcc.compiler.synthesis.lines import ORDERS, OUTPUTS, least_anywhere, line_fits
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import CACHED_BODIES, Entangler, placed

_EFFORT = 3_000  # states times blocks
_NARROWEST, _BROADEST = 4, 256  # the states in the beam


class _Block(NamedTuple):
    """All that the search knows of a block."""

    qubits: tuple[int, ...]
    entanglers: tuple[tuple[int, ...], ...]


def pays_on_a_line(channel: Channel, entangler: Entangler) -> bool:
    """Whether a fit with its qubits in a row has fewer entanglers than the block's own gates."""
    if channel.body.width > 3:
        return False
    hardware = Hardware(entangler, line=True)
    plain = plain_entanglers(channel, hardware)
    may_pay = least_anywhere(channel.boundary, hardware) < plain  # known without fitting anything
    return may_pay and min(line_fits(channel, entangler).entanglers.values()) < plain


def route_blocks(circuit: Circuit, graph: Graph, size: int, entangler: Entangler, may_reset: bool) -> Circuit | None:
    """The same score on a device of `size` qubits, or None if the search runs out of sites or a fit fails.

    Blocks must have at most three qubits, and the circuit must use each qubit once.
    """
    from qdcc.compiler.routing.replay import replay

    uses = uses_of(circuit)
    joined = {q for use in uses if use.channel for q in use.gate.qubits}
    steps = [use for use in uses if use.channel or (use.gate.name == "measure" and use.gate.qubits[0] not in joined)]
    blocks = tuple(_Block(use.gate.qubits, _entanglers(use.channel, entangler)) for use in steps)
    measured = tuple(gate.qubits[0] for gate in circuit.gates if gate.name == "measure")
    events = _search(blocks, measured, graph, may_reset)
    gates = replay(events, uses, steps, entangler) if events else None
    return None if gates is None else circuit.with_gates(placed(gates, graph.qubits), size)


@lru_cache(CACHED_BODIES)
def _entanglers(channel: Channel | None, entangler: Entangler) -> tuple[tuple[int, ...], ...]:
    """A block's entanglers, by the output in the middle and the order of the inputs. An impossible order has -1."""
    if channel is None:
        by_order: dict[tuple[int, ...], int] = {(0, 1, 2): 0}
    elif channel.body.width == 2:
        straight, crossed = (closed_form(channel, entangler, crossed).entanglers for crossed in (False, True))
        by_order = {(0, 1, 2): straight, (1, 0, 2): crossed}
    else:
        by_layout = line_fits(channel, entangler).entanglers
        return tuple(tuple(by_layout[Layout(inputs, outputs)] for inputs in ORDERS) for outputs in OUTPUTS)
    row = tuple(by_order.get(inputs, -1) for inputs in ORDERS)
    return tuple(row for _ in OUTPUTS)  # with fewer than three qubits, none is in the middle


@lru_cache(8)  # the answers of one question mostly have the same blocks
def _search(blocks: tuple[_Block, ...], measured: tuple[int, ...], graph: Graph, may_reset: bool) -> list[list[int]]:
    """The events of a routing, each as (kind, site, site, site, layout). There are none if the search fails."""
    from qdcc.compiler.routing import beam

    blocks = blocks[::-1]
    ends = {q: index for index, block in enumerate(blocks) for q in block.qubits}
    slots, appeared, vanishes, is_measured = (np.full((len(blocks), 3), -1) for _ in range(4))
    living: dict[int, tuple[int, int]] = {}  # qubit -> (slot, the block at which it appears)
    vacant: list[int] = []
    for index, block in enumerate(blocks):
        for i, q in enumerate(block.qubits):
            if q not in living:
                slot = vacant.pop() if vacant else len(living)
                living[q] = slot, index
            slots[index, i], appeared[index, i] = living[q]
            vanishes[index, i], is_measured[index, i] = ends[q] == index, q in measured
        for q in block.qubits:
            if ends[q] == index:
                slot, _ = living.pop(q)
                vacant.append(slot)
    slot_count = len(vacant)  # every qubit has vanished by now
    if slot_count > len(graph.qubits):
        return []

    appearing = (appeared == np.arange(len(blocks))[:, None]).sum(axis=1)
    still_to_appear = len(ends) - appearing.cumsum() + appearing
    owed = np.zeros_like(still_to_appear) if may_reset else still_to_appear
    entanglers = np.array([block.entanglers for block in blocks])
    sites = beam.Sites(
        weights=graph.weights,
        distances=graph.distances,
        nearest=graph.nearest,
        readout=graph.readout,
        reset=graph.reset,
        idle=graph.idle,
        centre=graph.centre(len(ends)),
        reset_layers=graph.reset_layers if may_reset else -1,
    )
    breadth = min(_BROADEST, max(_NARROWEST, _EFFORT // len(blocks)))
    events = beam.search(
        sites, beam.Blocks(slots, appeared, vanishes, is_measured, entanglers, owed), slot_count, breadth
    )
    return events[:, beam.KIND :].tolist()  # type: ignore[no-any-return]
