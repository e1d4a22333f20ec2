"""Saving a Matplotlib figure, so that the same figure always gives the same bytes."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from qdcc.support.diagnostics import UsageError, listed
from qdcc.support.files import StrPath, write_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg", ".pdf")
_WITHOUT_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DOTS_PER_INCH = 150


def plot_format(path: StrPath) -> str:
    """The format that a plot's name asks for."""
    if (suffix := Path(path).suffix.lower()) not in _SUFFIXES:
        raise UsageError(f"the name of a plot must end in one of {listed(_SUFFIXES)}")
    return suffix[1:]


def figure_bytes(figure: Figure, format: str, dpi: float = _DOTS_PER_INCH) -> bytes:
    from matplotlib import rc_context

    buffer = BytesIO()
    with rc_context({"svg.hashsalt": "qdcc"}):  # or else an SVG's identifiers are random
        figure.savefig(buffer, format=format, dpi=dpi, metadata=_WITHOUT_DATE.get(format))
    return buffer.getvalue()


def save_figure(figure: Figure, path: StrPath) -> None:
    write_files([(Path(path), figure_bytes(figure, plot_format(path)))])
