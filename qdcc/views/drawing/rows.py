"""Putting nodes in rows, and wires in lanes, so that no live wire lies between two wires of another's node."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qdcc.views.drawing import sizes
from qdcc.views.drawing.nodes import CLOSING, OPENING, Figure, Node

_SWEEPS = 2


class Placed(NamedTuple):
    node: Node
    first: int
    last: int
    """The node covers the lanes from `first` to `last`."""
    rows: tuple[Row, ...]
    """The rows of its body."""


class Row(NamedTuple):
    lanes: dict[int, int]
    """The lane of each wire. One that is closed, or not yet open, keeps a lane too."""
    nodes: tuple[Placed, ...]


def arrange(figure: Figure) -> tuple[Row, ...]:
    """Wires start in order of first use, unless a sweep from the end finds an order that moves them less."""
    layers = _layers(figure.nodes)
    order = list(dict.fromkeys(wire for node in figure.nodes for wire in node.wires))
    sizes.require_grid(len(order), len(layers))
    if not layers:
        return ()
    rows, _ = _rows(layers, order, 0)
    tries = [rows]
    for _ in range(_SWEEPS):
        order = list(rows[-1].lanes)
        for layer in reversed(layers):
            order = [wire for _, wires in _gathered(layer, order, set()) for wire in wires]
        rows, _ = _rows(layers, order, 0)
        tries.append(rows)
    return min(tries, key=_travel)


def _layers(nodes: Iterable[Node]) -> list[list[Node]]:
    """Put each node as early as its wires allow. Loose ends wait for the last row, where they line up."""
    layers: list[list[Node]] = []
    ends: list[Node] = []
    reached: dict[int, int] = {}
    for node in nodes:
        if node.kind == "output":
            ends.append(node)
            continue
        index = len(layers) if node.kind == "hole" else max(reached.get(wire, 0) for wire in node.wires)
        reached |= dict.fromkeys(node.wires, index + 1)
        if index == len(layers):
            layers.append([])
        layers[index].append(node)
    return [*layers, ends] if ends else layers


def _rows(layers: list[list[Node]], order: list[int], start: int) -> tuple[tuple[Row, ...], list[int]]:
    """The rows for wires whose lanes begin at `start`, and the order in which those wires leave."""
    rows = []
    closed: set[int] = set()
    for layer in layers:
        entering: list[int] = []
        leaving: list[int] = []
        placed = []
        for node, wires in _gathered(layer, order, closed):
            first = start + len(entering)
            entering += wires
            if node:
                inner, wires = _rows(_layers(node.body), wires, first) if node.body else ((), wires)
                placed.append(Placed(node, first, first + len(wires) - 1, inner))
            leaving += wires
        closed.update(wire for node in layer if node.kind in CLOSING for wire in node.wires)
        rows.append(Row({wire: lane for lane, wire in enumerate(entering, start)}, tuple(placed)))
        order = leaving
    return tuple(rows), order


def _gathered(layer: Sequence[Node], order: list[int], closed: set[int]) -> list[tuple[Node | None, list[int]]]:
    """Each node's wires side by side in argument order, where its middle wire was. Other wires keep their order."""
    place = {wire: index for index, wire in enumerate(order)}
    groups: dict[int, tuple[Node | None, list[int]]] = {}
    for node in layer:
        places = sorted(place[wire] for wire in node.wires)
        is_unordered = node.kind in ("cap", "cup", "hole")
        wires = [order[index] for index in places] if is_unordered else list(node.wires)
        between = order[places[0] : places[-1] + 1]
        if node.kind == "cup" and closed.issuperset(between[1:-1]):  # cups nest
            wires = between
        groups[places[(len(places) - 1) // 2]] = node, wires
    taken = {wire for _, wires in groups.values() for wire in wires}
    groups |= {index: (None, [wire]) for index, wire in enumerate(order) if wire not in taken}
    return [groups[index] for index in sorted(groups)]


def _travel(rows: Sequence[Row]) -> int:
    """The lanes that open wires move by, in all."""
    total = 0
    lanes: dict[int, int] = {}
    for row in rows:
        total += sum(abs(row.lanes[wire] - lane) for wire, lane in lanes.items())
        opened = [wire for placed in row.nodes if placed.node.kind in OPENING for wire in placed.node.wires]
        ended = {wire for placed in row.nodes if placed.node.kind in CLOSING for wire in placed.node.wires}
        lanes = {wire: row.lanes[wire] for wire in (*lanes, *opened) if wire not in ended}
    return total
