"""PNG and PDF, through Matplotlib."""

from math import sqrt
from typing import Literal

from qdcc.support import limits
from qdcc.support.figures import figure_bytes
from qdcc.views.drawing import sizes
from qdcc.views.drawing.fonts import families_for
from qdcc.views.drawing.paint import Outline, Painting, Words

_SHARP = 2
"""A PNG has this many pixels along each of the picture's own, if the limit on its size allows."""


def rendered(painting: Painting, format: Literal["png", "pdf"]) -> bytes:
    """One of the picture's pixels is a point."""
    items, width, height = painting
    scale = 1.0
    if format == "png":
        sizes.require_area(width, height, "pixels")
        scale = min(_SHARP, sqrt(limits.PICTURE_PIXELS / (width * height)))

    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path
    from matplotlib.text import Text
    from matplotlib.transforms import Affine2D

    families = families_for(item.text for item in items if isinstance(item, Words))
    # A user's own settings could send the words through TeX. Type 42 keeps them text in a PDF.
    with matplotlib.style.context(["default", {"pdf.fonttype": 42, "lines.scale_dashes": False}]):
        figure = Figure((width / 72, height / 72))
        place = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        for order, item in enumerate(items):
            if isinstance(item, Outline):
                points, codes = [item.start], [Path.MOVETO]
                for step in item.steps:
                    points += step
                    codes += [Path.LINETO] if len(step) == 1 else [Path.CURVE4] * 3
                path = Path([*points, item.start], [*codes, Path.CLOSEPOLY]) if item.fill else Path(points, codes)
                colours = {"facecolor": item.fill or "none", "edgecolor": item.stroke or "none"}
                style = {"linewidth": item.width, "linestyle": (0, (4, 3)) if item.dashed else "-"}
                figure.add_artist(PathPatch(path, transform=place, zorder=order, **colours, **style))
            else:
                font = {"fontfamily": families, "fontsize": item.size, "ha": "center" if item.centred else "left"}
                text = Text(*item.at, item.text, color=item.colour, parse_math=False)
                figure.add_artist(text).update({"transform": place, "zorder": order, **font})
        return figure_bytes(figure, format, dpi=72 * scale)
