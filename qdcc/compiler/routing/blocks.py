"""Placing, routing and synthesising a circuit of blocks on a lattice, all at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qdcc.compiler.passes.boundaries import uses_of
from qdcc.compiler.passes.channels import plain_price
from qdcc.compiler.routing.graph import Graph
from qdcc.compiler.synthesis.channel import Channel
from qdcc.compiler.synthesis.closed_forms import closed_form
from qdcc.compiler.synthesis.fits import Layout
from qdcc.compiler.synthesis.lines import ORDERS, OUTPUTS, least_anywhere, line_fits
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import CACHED_BODIES, Entangler, placed

_EFFORT = 3_000  # states times blocks


class _Block(NamedTuple):
    """All that the search knows of a block."""

    qubits: tuple[int, ...]
    prices: tuple[tuple[int, ...], ...]


def pays_on_a_line(channel: Channel, entangler: Entangler) -> bool:
    if channel.body.width > 3:
        return False
    hardware = Hardware(entangler, line=True)
    plain = plain_price(channel, hardware)
    may_pay = least_anywhere(channel.boundary, hardware) < plain  # known without fitting anything
    return may_pay and min(line_fits(channel, entangler).prices.values()) < plain


def route_blocks(circuit: Circuit, graph: Graph, size: int, entangler: Entangler, may_reset: bool) -> Circuit | None:
    """The same score on a device of `size` qubits, or None if the search runs out of room or a fit fails.

    Blocks must have at most three qubits, and the circuit must use each qubit once.
    """
    from qdcc.compiler.routing.replay import replay

    uses = uses_of(circuit)
    joined = {q for use in uses if use.channel for q in use.gate.qubits}
    steps = [use for use in uses if use.channel or (use.gate.name == "measure" and use.gate.qubits[0] not in joined)]
    blocks = tuple(_Block(use.gate.qubits, _prices(use.channel, entangler)) for use in steps)
    measured = tuple(gate.qubits[0] for gate in circuit.gates if gate.name == "measure")
    events = _search(blocks, measured, graph, may_reset)
    gates = replay(events, uses, steps, entangler) if events else None
    return None if gates is None else circuit.with_gates(placed(gates, graph.qubits), size)


@lru_cache(CACHED_BODIES)
def _prices(channel: Channel | None, entangler: Entangler) -> tuple[tuple[int, ...], ...]:
    """By the output in the middle and the order of the inputs, or -1 for an order that does not exist."""
    if channel is None:
        return ((0, -1, -1, -1, -1, -1),) * 3
    if channel.body.width == 2:
        straight, crossed = (closed_form(channel, entangler, crossed).entanglers for crossed in (False, True))
        return ((straight, -1, crossed, -1, -1, -1),) * 3
    prices = line_fits(channel, entangler).prices
    return tuple(tuple(prices[Layout(inputs, outputs)] for inputs in ORDERS) for outputs in OUTPUTS)


@lru_cache(8)  # the answers of one question mostly have the same blocks
def _search(blocks: tuple[_Block, ...], measured: tuple[int, ...], graph: Graph, may_reset: bool) -> list[list[int]]:
    from qdcc.compiler.routing import beam

    blocks = blocks[::-1]
    ends = {q: index for index, block in enumerate(blocks) for q in block.qubits}
    table = np.full((4, len(blocks), 3), -1)
    living: dict[int, tuple[int, int]] = {}  # qubit -> (slot, the block at which it appears)
    vacant: list[int] = []
    for index, block in enumerate(blocks):
        for i, q in enumerate(block.qubits):
            if q not in living:
                living[q] = vacant.pop() if vacant else len(living), index
            table[:, index, i] = *living[q], ends[q] == index, q in measured
        vacant += [living.pop(q)[0] for q in block.qubits if ends[q] == index]
    if len(vacant) > len(graph.qubits):
        return []
    resets = graph.reset_layers if may_reset else -1
    site_costs = graph.readout, graph.reset, graph.idle
    lattice = beam.Lattice(graph.weights, graph.distances, graph.nearest, *site_costs, graph.centre(len(ends)), resets)
    slots, appeared, vanishes, is_measured = table
    appearing = (appeared == np.arange(len(blocks))[:, None]).sum(axis=1)
    owed = (len(ends) - appearing.cumsum() + appearing) * (not may_reset)
    arrays = beam.Blocks(slots, appeared, vanishes, is_measured, np.array([block.prices for block in blocks]), owed)
    events = beam.search(lattice, arrays, len(vacant), min(256, max(4, _EFFORT // len(blocks))))
    return events[:, 1:].tolist()  # type: ignore[no-any-return]
