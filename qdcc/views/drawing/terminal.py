"""A scene in box-drawing characters. Each height at which something happens becomes one line."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len

from qdcc.views.drawing import sizes
from qdcc.views.drawing.scene import Block, Label, Line, Mark, Scene, shown, stacked

Height = tuple[int, int]
"""A y, and which of the lines that are added there for wires to change lanes."""
Corner = tuple[int, Height]

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " │││─╯╮┤─╰╭├─┴┬┼"  # by the sum of the ways in which lines leave a cell
_DOUBLE_STROKES = " ║║║═╝╗╣═╚╔╠═╩╦╬"
_DOUBLE_PORTS = {_UP: "╨", _DOWN: "╥"}
_MARKS = {"dot": "●", "plus": "⊕", "cross": "×", "ground": "┷", "meter": "M"}
# Each is the characters of a `_Border`, in order.
_BORDERS = {
    "box": "┌┐└┘─│┴┬┤├",
    "wiring": "┌┐└┘─│┴┬┤├",
    "state": "╭╮└┘─│┴┬┤├",
    "effect": "┌┐╰╯─│┴┬┤├",
    "title": "╔╗╟╢═║╧╤╢╟",
    "frame": "╔╗╚╝═║╪╪╫╫",
    "hole": "╭╮╰╯─│┼┼┼┼",
}
_DASHED = str.maketrans("─│═║", "┄┆┄┆")


class _Border(NamedTuple):
    """The characters around a block. A port is where a wire meets a side."""

    top_left: str
    top_right: str
    bottom_left: str
    bottom_right: str
    horizontal: str
    vertical: str
    top_port: str
    bottom_port: str
    left_port: str
    right_port: str


class _Hop(NamedTuple):
    """One sideways move of the wire that first stood at `wire`. All three are values of x."""

    wire: int
    start: int
    end: int


def as_text(scene: Scene) -> str:
    """What the light cone drops is dashed."""
    routes = _routes([shape for shape in scene.shapes if isinstance(shape, Line)])
    heights = {height for route in routes.values() for _, height in route}
    for shape in scene.shapes:
        if isinstance(shape, Block):
            heights.update([(shape.top, 0), (shape.bottom, 0)])
        elif not isinstance(shape, Line):
            heights.add((shape.y, 0))
    sizes.require_area(scene.width, len(heights), "characters")
    grid = _Grid({height: row for row, height in enumerate(sorted(heights))}, scene.width)
    for line, route in routes.items():
        grid.line(line, route)
    for shape in scene.in_paint_order():
        if isinstance(shape, Block):
            grid.block(shape)
        elif isinstance(shape, Mark):
            grid.cells[grid.rows[shape.y, 0]][shape.x] = _MARKS[shape.kind]
        elif isinstance(shape, Label):
            grid.label(shape)
    return "".join("".join(row).rstrip() + "\n" for row in grid.cells)


def _routes(lines: list[Line]) -> dict[Line, list[Corner]]:
    """Each line's ends and corners, with right angles in place of slants."""
    bands: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for line in lines:
        for (x, y), (new_x, new_y) in pairwise(line.points):
            if x != new_x and y != new_y:
                bands[y][x] = new_x
    detours = {y: _detours(moves, y) for y, moves in bands.items()}
    routes = {}
    for line in lines:
        start_x, start_y = line.points[0]
        route: list[Corner] = [(start_x, (start_y, 0))]
        for (x, y), (new_x, new_y) in pairwise(line.points):
            if x != new_x and y != new_y:
                route += detours[y][x]
            route.append((new_x, (new_y, 0)))
        turns = [b for a, b, c in zip(route, route[1:], route[2:], strict=False) if not a[0] == b[0] == c[0]]
        routes[line] = [route[0], *turns, route[-1]]
    return routes


def _detours(moves: dict[int, int], y: int) -> dict[int, list[Corner]]:
    """A wire enters a lane only once the last has left it. In a cycle, the one with furthest to go waits beside it."""
    waiting = {new: old for old, new in moves.items()}
    hops: list[_Hop] = []

    def follow(free: int) -> None:
        """Move the wire that waits for a free lane, which frees its own lane for the next."""
        while free in waiting:
            old = waiting.pop(free)
            hops.append(_Hop(old, old, free))
            free = old

    for free in [new for new in waiting if new not in moves]:
        follow(free)
    for old, new in sorted(moves.items(), key=lambda move: -abs(move[1] - move[0])):
        if waiting.pop(new, None) is not None:
            beside = new + (2 if old > new else -2)
            hops.append(_Hop(old, old, beside))
            follow(old)
            hops.append(_Hop(old, beside, new))
    corners: dict[int, list[Corner]] = {old: [] for old in moves}
    levels = stacked([(hop.start, hop.end) for hop in hops])
    for hop, level in zip(hops, levels, strict=True):
        corners[hop.wire] += [(hop.start, (y, level)), (hop.end, (y, level))]
    return corners


class _Grid:
    def __init__(self, rows: dict[Height, int], width: int) -> None:
        self.rows = rows
        self.cells = [[" "] * (width + 1) for _ in rows]
        self.strokes = [bytearray(width + 1) for _ in rows]
        self.doubles = [bytearray(width + 1) for _ in rows]  # the strokes of classical wires

    def line(self, line: Line, route: list[Corner]) -> None:
        for (x0, row0), (x1, row1) in map(sorted, pairwise((x, self.rows[height]) for x, height in route)):
            for row in range(row0, row1 + 1):
                for x in range(x0, x1 + 1):
                    vertical = (_UP if row > row0 else 0) | (_DOWN if row < row1 else 0)
                    horizontal = (_LEFT if x > x0 else 0) | (_RIGHT if x < x1 else 0)
                    strokes = self.doubles if line.classical else self.strokes
                    strokes[row][x] |= vertical | horizontal
                    char = "┃" if line.bold else self.junction(row, x)
                    self.cells[row][x] = char.translate(_DASHED) if line.dropped else char

    def junction(self, row: int, x: int) -> str:
        single, double = self.strokes[row][x], self.doubles[row][x]
        if single and double:
            return "╫" if double & (_UP | _DOWN) else "╪"
        return _DOUBLE_STROKES[double] if double else _STROKES[single]

    def block(self, block: Block) -> None:
        top, bottom, left, right = self.rows[block.top, 0], self.rows[block.bottom, 0], block.left, block.right
        characters = _BORDERS[block.role]
        border = _Border(*(characters.translate(_DASHED) if block.dropped else characters))

        def side(row: int, way: int, port: str) -> list[str]:
            ports = {x: port for x in range(left + 1, right) if self.strokes[row][x] & way}
            ports |= {x: _DOUBLE_PORTS[way] for x in range(left + 1, right) if self.doubles[row][x] & way}
            return [ports.get(x, border.horizontal) for x in range(left + 1, right)]

        upper, lower = side(top, _UP, border.top_port), side(bottom, _DOWN, border.bottom_port)
        self.cells[top][left : right + 1] = [border.top_left, *upper, border.top_right]
        self.cells[bottom][left : right + 1] = [border.bottom_left, *lower, border.bottom_right]
        for row in range(top + 1, bottom):
            if block.role not in ("frame", "hole"):
                self.cells[row][left:right] = " " * (right - left)
            self.cells[row][left] = border.left_port if self.strokes[row][left] & _LEFT else border.vertical
            self.cells[row][right] = border.right_port if self.strokes[row][right] & _RIGHT else border.vertical

    def label(self, label: Label) -> None:
        text = shown(label.text)
        width = cell_len(text)
        start = int(label.x if label.kind == "caption" else label.x - width / 2 + 0.5)
        row = self.cells[self.rows[label.y, 0]]
        if width:  # the first cell holds the whole text, and the others that it covers hold nothing
            row[start : start + width] = [text, *[""] * (width - 1)]
        else:
            row[start : start + 1] = [text + " "]
