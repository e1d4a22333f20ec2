"""A scene in box-drawing characters. Each height at which something happens becomes one line."""

from collections import defaultdict
from itertools import pairwise

from rich.cells import cell_len

from qdcc.views.drawing import room
from qdcc.views.drawing.scene import Block, Label, Line, Mark, Scene, shown, stacked

Height = tuple[int, int]
"""A y, and which of the lines that are added there for wires to change lanes."""
Corner = tuple[int, Height]

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " │││─╯╮┤─╰╭├─┴┬┼"
_MARKS = {"dot": "●", "plus": "⊕", "cross": "×", "ground": "┷"}
# Four corners, the two kinds of side, and a wire at the top, the bottom, the left and the right.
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


def as_text(scene: Scene) -> str:
    """What the light cone drops is dashed."""
    routes = _routes([shape for shape in scene.shapes if isinstance(shape, Line)])
    heights = {height for route in routes.values() for _, height in route}
    for shape in scene.shapes:
        if not isinstance(shape, Line):
            heights.update((y, 0) for y in ((shape.top, shape.bottom) if isinstance(shape, Block) else (shape.y,)))
    room.for_area(scene.width, len(heights), "characters")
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
        route: list[Corner] = [(line.points[0][0], (line.points[0][1], 0))]
        for (x, y), (new_x, new_y) in pairwise(line.points):
            route += [*(detours[y][x] if x != new_x and y != new_y else ()), (new_x, (new_y, 0))]
        turns = [b for a, b, c in zip(route, route[1:], route[2:], strict=False) if not a[0] == b[0] == c[0]]
        routes[line] = [route[0], *turns, route[-1]]
    return routes


def _detours(moves: dict[int, int], y: int) -> dict[int, list[Corner]]:
    """A wire enters a lane only once the last has left it. In a cycle, the one with furthest to go waits beside it."""
    waiting = {new: old for old, new in moves.items()}
    hops: list[tuple[int, int, int]] = []

    def follow(free: int, last: int | None = None) -> None:
        while free in waiting and waiting[free] != last:
            hops.append((waiting[free], waiting[free], free))
            free = waiting.pop(free)

    for free in [new for new in waiting if new not in moves]:
        follow(free)
    for old, new in sorted(moves.items(), key=lambda move: -abs(move[1] - move[0])):
        if waiting.pop(new, None) is not None:
            beside = new + (2 if old > new else -2)
            hops.append((old, old, beside))
            follow(old)
            hops.append((old, beside, new))
    corners: dict[int, list[Corner]] = {old: [] for old in moves}
    for (old, start, end), level in zip(hops, stacked([hop[1:] for hop in hops]), strict=True):
        corners[old] += [(start, (y, level)), (end, (y, level))]
    return corners


class _Grid:
    def __init__(self, rows: dict[Height, int], width: int) -> None:
        self.rows = rows
        self.cells = [[" "] * (width + 1) for _ in rows]
        self.strokes = [bytearray(width + 1) for _ in rows]

    def line(self, line: Line, route: list[Corner]) -> None:
        for (x0, row0), (x1, row1) in map(sorted, pairwise((x, self.rows[height]) for x, height in route)):
            for row in range(row0, row1 + 1):
                for x in range(x0, x1 + 1):
                    ways = _UP * (row > row0) | _DOWN * (row < row1) | _LEFT * (x > x0) | _RIGHT * (x < x1)
                    self.strokes[row][x] |= ways
                    char = "┃" if line.bold else _STROKES[self.strokes[row][x]]
                    self.cells[row][x] = char.translate(_DASHED) if line.dropped else char

    def block(self, block: Block) -> None:
        top, bottom, left, right = self.rows[block.top, 0], self.rows[block.bottom, 0], block.left, block.right
        border = _BORDERS[block.role].translate(_DASHED if block.dropped else {})
        for row, way, corners, port in ((top, _UP, border[:2], border[6]), (bottom, _DOWN, border[2:4], border[7])):
            side = (port if self.strokes[row][x] & way else border[4] for x in range(left + 1, right))
            self.cells[row][left : right + 1] = [corners[0], *side, corners[1]]
        for row in range(top + 1, bottom):
            if block.role not in ("frame", "hole"):
                self.cells[row][left:right] = " " * (right - left)
            self.cells[row][left] = border[8 if self.strokes[row][left] & _LEFT else 5]
            self.cells[row][right] = border[9 if self.strokes[row][right] & _RIGHT else 5]

    def label(self, label: Label) -> None:
        text = shown(label.text)
        width = cell_len(text)
        start = int(label.x if label.kind == "caption" else label.x - width / 2 + 0.5)
        row = self.cells[self.rows[label.y, 0]]
        row[start : start + max(width, 1)] = [text + " " * (not width), *[""] * (width - 1)]
