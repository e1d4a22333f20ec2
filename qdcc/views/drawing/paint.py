"""From a scene to outlines and words in pixels: all that SVG, TikZ and Matplotlib have to draw."""

from collections.abc import Iterator, Sequence
from math import dist
from typing import NamedTuple

from qdcc.views.drawing.scene import FAINT, GREY, INK, PAPER, Block, Label, Line, Mark, Scene, cells, shown
from qdcc.views.style import Style

CELL, MARGIN = 8, 14
ADVANCE = 0.602
"""The width of a character, for a font size of 1."""

Pixel = tuple[float, float]
Step = tuple[Pixel, ...]
"""One point for a straight stretch, or three for a cubic Bézier curve."""

_STYLES = {  # fill and outline
    "state": ("#fff3c9", "#8a6d1a"),
    "effect": ("#fff3c9", "#8a6d1a"),
    "box": ("#dcebfb", "#2f5f94"),
    "wiring": ("#eef0f3", "#57606a"),
    "title": ("#e2d5f5", "#6b4ba1"),
    "frame": ("#f1ebfb", "#6b4ba1"),
    "hole": (PAPER, "#a992d1"),
}
_DROPPED = "#f6f7f8", GREY
_BLACK = "#000000"
_GREYS = {
    **dict.fromkeys((PAPER, _STYLES["state"][0], _STYLES["wiring"][0], _DROPPED[0]), PAPER),
    _STYLES["frame"][0]: "#f2f2f2",
    _STYLES["box"][0]: "#e4e4e4",
    _STYLES["title"][0]: "#cccccc",
    GREY: "#a0a0a0",
    FAINT: "#555555",
}
"""What stands for each colour in monochrome. Any other is black."""
_KAPPA = 0.5523  # makes a Bézier curve a quarter circle


class Outline(NamedTuple):
    start: Pixel
    steps: tuple[Step, ...]
    stroke: str | None
    fill: str | None = None
    """An outline with a fill is closed."""
    width: float = 1.2
    dashed: bool = False


class Words(NamedTuple):
    at: Pixel
    """A point on the baseline."""
    text: str
    size: float
    colour: str
    centred: bool


class Painting(NamedTuple):
    items: tuple[Outline | Words, ...]
    width: int
    height: int


def paint(scene: Scene, style: Style = "colour") -> Painting:
    """Paint the scene on its own sheet of paper, so that it reads the same on a dark page."""
    width, height = scene.width * CELL + 2 * MARGIN, scene.height + 2 * MARGIN
    items: list[Outline | Words] = [_panel(0, 0, width, height, 8, None, PAPER)]
    for shape in scene.in_paint_order():
        if isinstance(shape, Block):
            items.append(_block(shape))
        elif isinstance(shape, Line):
            items += _line(shape, style)
        elif isinstance(shape, Mark):
            items += _mark(shape)
        else:
            items += _label(shape)
    return Painting(tuple(map(_in_grey, items) if style == "monochrome" else items), width, height)


def _in_grey(item: Outline | Words) -> Outline | Words:
    if isinstance(item, Words):
        return item._replace(colour=_GREYS.get(item.colour, _BLACK))
    stroke, fill = (colour and _GREYS.get(colour, _BLACK) for colour in (item.stroke, item.fill))
    return item._replace(stroke=stroke, fill=fill)


def _line(line: Line, style: Style) -> list[Outline]:
    points = [_pixel(*point) for point in line.points]
    colour = GREY if line.dropped else line.colour
    if line.classical:  # a stroke of paper down the middle of a wide line leaves two thin ones
        wide = Outline(points[0], _flowing(points, 4), colour, width=4)
        return [wide, wide._replace(stroke=PAPER, width=2)]
    is_dashed = line.dropped or (line.is_copy and style == "monochrome")
    return [Outline(points[0], _flowing(points, 10), colour, None, 5 if line.bold else 1.5, is_dashed)]


def _pixel(x: float, y: float) -> Pixel:
    return MARGIN + CELL * x, MARGIN + y


def _towards(a: Pixel, b: Pixel, length: float) -> Pixel:
    share = length / dist(a, b)
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _flowing(points: Sequence[Pixel], radius: float) -> tuple[Step, ...]:
    """Slanted stretches become S-curves, and right angles are rounded."""
    steps: list[Step] = []
    for a, b, c in zip(points, points[1:], [*points[2:], points[-1]], strict=False):
        (ax, ay), (bx, by), (cx, cy) = a, b, c
        turns_at_b = (ax == bx and by == cy) or (ay == by and bx == cx)
        if ax != bx and ay != by:
            middle = (ay + by) / 2
            steps.append(((ax, middle), (bx, middle), b))
        elif turns_at_b and a != b != c:
            r = min(radius, dist(a, b) / 2, dist(b, c) / 2)
            curve = _towards(b, a, r * (1 - _KAPPA)), _towards(b, c, r * (1 - _KAPPA)), _towards(b, c, r)
            steps += [(_towards(b, a, r),), curve]
        else:
            steps.append((b,))
    return tuple(steps)


def _panel(left: float, top: float, right: float, bottom: float, r: float, stroke: str | None, fill: str) -> Outline:
    start = (left + right) / 2, top
    corners = [start, (right, top), (right, bottom), (left, bottom), (left, top), start]
    return Outline(start, _flowing(corners, r) if r else tuple((corner,) for corner in corners[1:-1]), stroke, fill)


def _block(block: Block) -> Outline:
    (left, top), (right, bottom) = _pixel(block.left, block.top), _pixel(block.right, block.bottom)
    fill, stroke = _DROPPED if block.dropped else _STYLES[block.role]
    if block.role not in ("state", "effect"):
        return _panel(left, top, right, bottom, 4, stroke, fill)._replace(dashed=block.dropped)
    base, tip = (bottom, top) if block.role == "state" else (top, bottom)
    shoulder = tip + (base - tip) * 0.4
    corners = (left, shoulder), (left + 10, tip), (right - 10, tip), (right, shoulder), (right, base)
    return Outline((left, base), tuple((corner,) for corner in corners), stroke, fill, dashed=block.dropped)


def _circle(x: float, y: float, r: float, stroke: str, fill: str) -> Outline:
    k = r * _KAPPA
    quarters = ((1, 0), (0, 1), (-1, 0), (0, -1))
    steps = tuple(
        ((x + r * c - k * s, y + r * s + k * c), (x + k * c - r * s, y + k * s + r * c), (x - r * s, y + r * c))
        for c, s in quarters
    )
    return Outline((x + r, y), steps, stroke, fill)


def _mark(mark: Mark) -> Iterator[Outline]:
    x, y = _pixel(mark.x, mark.y)
    colour = GREY if mark.dropped else INK
    strokes = {
        "dot": [],
        "plus": [(-8, 0, 8, 0), (0, -8, 0, 8)],
        "cross": [(-5, -5, 5, 5), (-5, 5, 5, -5)],
        "ground": [(-10, 0, 10, 0), (-6, 4, 6, 4), (-2, 8, 2, 8)],
        "meter": [(1, 6, 8, -8)],
    }
    if mark.kind == "dot":
        yield _circle(x, y, 3.5, colour, colour)
    elif mark.kind == "plus":
        yield _circle(x, y, 8, colour, PAPER)
    elif mark.kind == "meter":
        yield Outline((x - 8, y + 6), (((x - 8, y - 7), (x + 10, y - 7), (x + 10, y + 6)),), colour)
    for x0, y0, x1, y1 in strokes[mark.kind]:
        yield Outline((x + x0, y + y0), (((x + x1, y + y1),),), colour, width=1.5)


def _label(label: Label) -> Iterator[Outline | Words]:
    x, y = _pixel(label.x, label.y)
    size = 11 if label.kind == "tag" else 13
    if label.kind == "tag":
        half = cells(label.text) * size * ADVANCE / 2 + 2
        yield _panel(x - half, y - 7, x + half, y + 7, 0, None, PAPER)
    yield Words((x, y + 0.33 * size), shown(label.text), size, label.colour, label.kind != "caption")
