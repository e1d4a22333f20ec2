"""A finished picture, in any format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from qdcc.support.diagnostics import UsageError, listed
from qdcc.support.files import StrPath, write_files
from qdcc.views.drawing import raster, tikz
from qdcc.views.drawing.paint import paint
from qdcc.views.drawing.scene import Scene
from qdcc.views.drawing.svg import svg
from qdcc.views.style import Style

Format = Literal["txt", "svg", "png", "pdf", "tikz", "tex"]
View = Literal["text", "sandwich", "string", "circuit"]


@dataclass(frozen=True)
class Picture:
    """`print` shows it in a terminal, and a notebook shows it by itself."""

    title: str
    view: View
    scene: Scene = field(repr=False)
    style: Style = "colour"

    def __str__(self) -> str:
        from qdcc.views.drawing.terminal import as_text

        return as_text(self.scene)

    def svg(self) -> str:
        return svg(paint(self.scene, self.style), self.title)

    _repr_svg_ = svg

    def to_bytes(self, format: Format = "svg") -> bytes:
        """`tikz` is a picture to `\\input`, and `tex` a whole document."""
        match format:
            case "txt":
                return str(self).encode()
            case "svg":
                return self.svg().encode()
            case "png" | "pdf":
                return raster.rendered(paint(self.scene, self.style), format)
            case "tikz":
                return tikz.tikz(paint(self.scene, self.style)).encode()
            case "tex":
                return tikz.document(paint(self.scene, self.style)).encode()
        raise UsageError(f"the format must be one of {listed(get_args(Format))}, not `{format}`")

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """Write the picture, by default in the format that the name ends in."""
        write_files([(Path(path), self.to_bytes(format or format_of(path)))])


def format_of(path: StrPath) -> Format:
    formats: tuple[Format, ...] = get_args(Format)
    for format in formats:
        if Path(path).suffix.lower() == f".{format}":
            return format
    raise UsageError(f"a picture's name should end in one of {listed(f'.{f}' for f in formats)}, and `{path}` does not")
