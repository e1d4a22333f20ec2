"""A laid-out picture, which every format reads.

Words are set in a fixed-width font, so x counts character cells, and one layout serves a terminal too. y is in pixels.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Literal, NamedTuple
from unicodedata import category, east_asian_width

from qdcc.support.diagnostics import printable

INK, FAINT, GREY, PAPER = "#1f2328", "#57606a", "#a3abb5", "#ffffff"
BOX_HEIGHT = 26
_CAPTION_HEIGHT = 26
_TILE_GAP_X, _TILE_GAP_Y = 2, 24

Point = tuple[int, int]
Role = Literal["state", "effect", "box", "wiring", "title", "frame", "hole"]


class Block(NamedTuple):
    """A `frame` or `hole` lies under its wires. Any other hides them."""

    role: Role
    left: int
    top: int
    right: int
    bottom: int
    wires: frozenset[int]
    """The wires that belong to it."""
    dropped: bool = False
    """Whether it lies outside the light cone."""


class Line(NamedTuple):
    """A slanted stretch runs downwards, and stands for any curve within its bounds."""

    points: tuple[Point, ...]
    wire: int | None
    """None for a line that only ties a gate's parts together."""
    colour: str = INK
    bold: bool = False
    dropped: bool = False
    classical: bool = False
    """Whether it carries a bit, and so is double. The wire of the bit b is the negative number ~b."""
    is_copy: bool = False
    """Whether it carries a copy of a word to a pronoun."""


class Mark(NamedTuple):
    kind: Literal["dot", "plus", "cross", "ground", "meter"]
    x: int
    y: int
    dropped: bool = False


class Label(NamedTuple):
    """A `tag` sits on a wire, and a `caption` starts at x. The others are centred there."""

    kind: Literal["word", "tag", "caption"]
    x: float
    y: int
    text: str
    colour: str = INK


Shape = Block | Line | Mark | Label

_DEPTHS = {Line: 1, Block: 2, Mark: 3, Label: 4}


class Scene(NamedTuple):
    shapes: tuple[Shape, ...]
    width: int
    height: int

    def in_paint_order(self) -> list[Shape]:
        def depth(shape: Shape) -> int:
            if isinstance(shape, Block) and shape.role in ("frame", "hole"):
                return 0
            return _DEPTHS[type(shape)]

        return sorted(self.shapes, key=depth)


def shown(text: str) -> str:
    """The text as typed, but for control characters and the two others that XML cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def cells(text: str) -> int:
    """The number of cells that a text needs."""
    if text.isascii():
        return len(text)
    return ceil(sum(map(_width, text)))


def _width(char: str) -> float:
    if category(char) in ("Mn", "Me", "Cf"):  # combining marks, and invisible characters
        return 0
    if east_asian_width(char) in ("W", "F"):
        return 2
    # Fixed-width fonts end where the Indic scripts begin, and their stand-ins are wider.
    return 1.7 if char >= "\u0900" and char != "†" else 1


def named(block: Block, text: str) -> tuple[Block, Label]:
    middle = (block.left + block.right) / 2, (block.top + block.bottom) // 2
    return block, Label("word", *middle, text, FAINT if block.dropped else INK)


def captioned(caption: str, scene: Scene) -> Scene:
    shapes = (Label("caption", 1, 8, caption, FAINT), *(_moved(shape, 0, _CAPTION_HEIGHT) for shape in scene.shapes))
    return Scene(shapes, max(scene.width, cells(caption) + 2), scene.height + _CAPTION_HEIGHT)


def tiled(scenes: Iterable[Scene], width: int = 0) -> Scene:
    """The scenes from left to right as far as `width` allows, and then downwards."""
    shapes: list[Shape] = []
    x = y = right = bottom = 0
    for scene in scenes:
        if x and x + scene.width > width:
            x, y = 0, bottom + _TILE_GAP_Y
        shapes += [_moved(shape, x, y) for shape in scene.shapes]
        right, bottom = max(right, x + scene.width), max(bottom, y + scene.height)
        x += scene.width + _TILE_GAP_X
    return Scene(tuple(shapes), right, bottom)


def stacked(spans: Sequence[tuple[int, int]]) -> list[int]:
    """A level for each span, from 1: the first that is past every earlier span that it touches."""
    ends = {end: index for index, end in enumerate(sorted({end for span in spans for end in span}))}
    reached, levels = [0] * len(ends), []
    for span in spans:
        first, last = sorted(map(ends.__getitem__, span))
        levels.append(1 + max(reached[first : last + 1]))
        reached[first : last + 1] = [levels[-1]] * (last + 1 - first)
    return levels


def _moved(shape: Shape, dx: int, dy: int) -> Shape:
    if isinstance(shape, Block):
        role, left, top, right, bottom, wires, dropped = shape
        return Block(role, left + dx, top + dy, right + dx, bottom + dy, wires, dropped)
    if isinstance(shape, Line):
        return shape._replace(points=tuple((x + dx, y + dy) for x, y in shape.points))
    return shape._replace(x=shape.x + dx, y=shape.y + dy)  # type: ignore[arg-type]
