"""Laying out a text circuit or a diagram, from the top down.

Wires change lanes only between rows, and a node covers only its own wires' lanes. So no wire meets another's node.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil, sqrt
from typing import NamedTuple

from qdcc.views.drawing.nodes import CLOSING, OPENING, Figure, Node
from qdcc.views.drawing.rows import Placed, Row, arrange
from qdcc.views.drawing.scene import BOX_HEIGHT, FAINT, Block, Label, Line, Mark, Point, Scene, Shape, cells, named
from qdcc.views.style import COLOURS

_GAP = 12
_REMINDER = 200
"""A wire is named again before a box if it has moved, or has run this far."""


def lay_out(figure: Figure, colours: dict[str, str] | None = None) -> Scene:
    """Figures that share `colours` give one name one colour."""
    colours = {} if colours is None else colours
    for name in figure.names:
        colours.setdefault(name, COLOURS[len(colours) % len(COLOURS)])
    rows = arrange(figure)
    widths = [0] * len(figure.names)
    for first, last, needed in sorted(_needs(rows, figure.names, 0), key=lambda need: need.last - need.first):
        shortfall = needed - sum(widths[first : last + 1])
        if shortfall > 0:
            lanes = last + 1 - first
            more = 2 * ceil(shortfall / lanes / 2)  # even, so that a lane has a middle cell
            widths[first : last + 1] = [width + more for width in widths[first : last + 1]]
    pen = _Pen(figure.names, colours, list(accumulate(widths, initial=0)))
    height = pen.rows(rows, 0, 0)
    return Scene(tuple(pen.shapes), sum(widths), height)


class _Need(NamedTuple):
    """The least width that the lanes from `first` to `last` may have together."""

    first: int
    last: int
    width: int


def _needs(rows: Sequence[Row], names: Sequence[str], depth: int) -> Iterator[_Need]:
    """What each node and each of its wires needs. Each level of nesting takes a cell on each side."""
    for row in rows:
        for node, first, last, inner in row.nodes:
            yield _Need(first, last, cells(node.label) + 6 + 2 * depth)
            for wire in node.wires:
                yield _Need(row.lanes[wire], row.lanes[wire], max(cells(names[wire]) + 2, 8) + 2 * depth)
            yield from _needs(inner, names, depth + 1)


@dataclass
class _Strand:
    """A wire since the last node that it left."""

    points: list[Point]
    dropped: bool
    named_at: int | None
    """The y at which its name was last shown, unless it has moved since."""


class _Pen:
    def __init__(self, names: Sequence[str], colours: dict[str, str], edges: list[int]) -> None:
        self.names, self.colours, self.edges = names, colours, edges
        self.shapes: list[Shape] = []
        self.strands: dict[int, _Strand] = {}

    def middle(self, lane: int) -> int:
        return (self.edges[lane] + self.edges[lane + 1]) // 2

    def rows(self, rows: Sequence[Row], y: int, depth: int) -> int:
        """Draw from y down, and give the y reached."""
        for index, row in enumerate(rows):
            top = self.move(row, y + _GAP if index else y)
            top = self.remind(row, top)
            for placed in row.nodes:
                left, right = self.edges[placed.first] + 1 + depth, self.edges[placed.last + 1] - 1 - depth
                if placed.node.kind in ("frame", "hole"):
                    y = max(y, self.container(placed, top, left, right, depth))
                else:
                    y = max(y, self.leaf(placed.node, row, top, left, right))
        return y

    def move(self, row: Row, y: int) -> int:
        """Lead the open wires into their lanes of this row, and give the y reached."""
        strands = [(self.strands[wire], self.middle(lane)) for wire, lane in row.lanes.items() if wire in self.strands]
        moves = [(strand, strand.points[-1][0], x) for strand, x in strands if strand.points[-1][0] != x]
        if not moves:
            return y
        bottom = y + round(9 * sqrt(max(abs(new - old) for _, old, new in moves)))
        for strand, old, new in moves:
            strand.points += [(old, y), (new, bottom)]
            strand.named_at = None
        return bottom + 4

    def remind(self, row: Row, y: int) -> int:
        """Name again the wires that need it, and give the y reached."""
        bottom = y
        for node, *_ in row.nodes:
            if node.kind in (*OPENING, "hole", "output"):
                continue
            for wire in node.wires:
                strand = self.strands[wire]
                if strand.named_at is None or y - strand.named_at > _REMINDER:
                    self.tag(wire, strand.points[-1][0], y + 7, node.dropped)
                    strand.named_at, bottom = y, y + 22
        return bottom

    def tag(self, wire: int, x: int, y: int, dropped: bool) -> None:
        name = self.names[wire]
        self.shapes.append(Label("tag", x, y, name, FAINT if dropped else self.colours[name]))

    def line(self, wire: int, points: Sequence[Point], dropped: bool) -> None:
        self.shapes.append(Line(tuple(points), wire, self.colours[self.names[wire]], dropped=dropped))

    def arrive(self, node: Node, wire: int, *points: Point) -> None:
        strand = self.strands[wire]
        self.line(wire, [*strand.points, *points], strand.dropped or node.dropped)

    def leaf(self, node: Node, row: Row, y: int, left: int, right: int) -> int:
        """Draw a node that holds no others, and give the y reached."""
        xs = {wire: self.middle(row.lanes[wire]) for wire in node.wires}
        bottom, centre = y + BOX_HEIGHT, (min(xs.values()) + max(xs.values())) // 2
        if node.kind in ("state", "box", "effect"):
            half = max(centre - min(xs.values()) + 3, (cells(node.label) + 4) // 2)
            start = max(left, min(centre - half, right - 2 * half))
            block = Block(node.kind, start, y, min(right, start + 2 * half), bottom, frozenset(xs), node.dropped)
            self.shapes += named(block, node.label)
        for wire, x in xs.items():
            if node.kind == "cap":
                self.strands[wire] = _Strand([(centre, y + 6), (x, y + 6)], node.dropped, None)
            elif node.kind == "state":
                self.strands[wire] = _Strand([(x, bottom)], node.dropped, y if node.label == self.names[wire] else None)
            elif node.kind == "cup":
                self.arrive(node, wire, (x, y + 14), (centre, y + 14))
            else:
                self.arrive(node, wire, (x, y))
                self.strands[wire] = _Strand([(x, bottom)], node.dropped, self.strands[wire].named_at)
            if node.kind == "discard":
                self.shapes.append(Mark("ground", x, y, node.dropped))
            elif node.kind == "output":
                self.tag(wire, x, y + 9, node.dropped)
            if node.kind in CLOSING:
                del self.strands[wire]
        return bottom - 8 if node.kind in ("cup", "discard", "output") else bottom

    def container(self, placed: Placed, y: int, left: int, right: int, depth: int) -> int:
        """Wires run on through a frame, under its title."""
        node, at = placed.node, len(self.shapes)
        block = Block(
            "frame" if node.kind == "frame" else "hole", left, y, right, y, frozenset(node.wires), node.dropped
        )
        if block.role == "frame":
            self.cut(node, y)
            y += BOX_HEIGHT
            self.shapes += named(block._replace(role="title", bottom=y), node.label)
        bottom = self.rows(placed.rows, y + 9, depth + 1) + 9
        self.shapes.insert(at, block._replace(bottom=bottom))
        if block.role == "frame":
            self.cut(node, bottom)
        return bottom

    def cut(self, frame: Node, y: int) -> None:
        """A frame acts on all its wires, so one is in the light cone even if it passes by every hole."""
        for wire in frame.wires:
            strand = self.strands[wire]
            end = strand.points[-1][0], y
            self.arrive(frame, wire, end)
            self.strands[wire] = _Strand([end], frame.dropped, strand.named_at)
