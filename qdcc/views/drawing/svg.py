"""SVG. Words stay text, and there is no style sheet or script, so a picture can stand inside any page."""

from html import escape

from qdcc.views.drawing.paint import Outline, Painting, Pixel, Words
from qdcc.views.drawing.scene import shown

_FONTS = "'DejaVu Sans Mono', Menlo, Consolas, 'Liberation Mono', monospace"


def svg(painting: Painting, title: str) -> str:
    _, width, height = painting
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="{_FONTS}" stroke-linejoin="round" xml:space="preserve">'
    )
    items = (_outline(item) if isinstance(item, Outline) else _words(item) for item in painting.items)
    return "\n".join([head, f"<title>{escape(shown(title))}</title>", *items, "</svg>", ""])


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _points(*points: Pixel) -> str:
    return " ".join(_number(value) for point in points for value in point)


def _outline(outline: Outline) -> str:
    steps = "".join(("L" if len(step) == 1 else "C") + _points(*step) for step in outline.steps)
    stroke = f' stroke="{outline.stroke}" stroke-width="{outline.width}"' if outline.stroke else ""
    dashes = ' stroke-dasharray="4 3"' if outline.dashed else ""
    path = f"M{_points(outline.start)}{steps}{'Z' if outline.fill else ''}"
    return f'<path d="{path}" fill="{outline.fill or "none"}"{stroke}{dashes}/>'


def _words(words: Words) -> str:
    x, y = map(_number, words.at)
    anchor = ' text-anchor="middle"' if words.centred else ""
    return f'<text x="{x}" y="{y}" font-size="{words.size}" fill="{words.colour}"{anchor}>{escape(words.text)}</text>'
