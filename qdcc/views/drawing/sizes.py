"""Refusing a picture that is too large, before the work of making it."""

from qdcc.support import limits
from qdcc.support.diagnostics import Message

TOO_LARGE = Message(
    "the picture is too large: it has {size}", note="the limit is {limit:,}", help="{advice}; or, {limit.raising}"
)
TOO_LARGE_FOR_TEX = Message("the picture is {points:,} points long, and TeX stops at {most:,}", help="write PDF or SVG")

_TEX_POINTS = 16_000
_LESS = "draw a shorter text, one `--label`, or a story with `--crop`"


def require_boxes(boxes: int) -> None:
    if boxes > limits.PICTURE_BOXES:
        raise TOO_LARGE.error(size=f"{boxes:,} boxes", limit=limits.PICTURE_BOXES, advice=_LESS)


def require_grid(wires: int, rows: int) -> None:
    if wires * rows > limits.PICTURE_GRID:
        raise TOO_LARGE.error(size=f"{wires:,} wires × {rows:,} rows", limit=limits.PICTURE_GRID, advice=_LESS)


def require_area(width: int, height: int, unit: str) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise TOO_LARGE.error(size=f"{width:,} × {height:,} {unit}", limit=limits.PICTURE_PIXELS, advice="write SVG")


def require_tex_length(points: int) -> None:
    if points > _TEX_POINTS:
        raise TOO_LARGE_FOR_TEX.error(points=points, most=_TEX_POINTS)
