"""The styles and colours that pictures and plots share."""

from typing import Literal

Style = Literal["colour", "monochrome"]

COLOURS = ("#0b5cad", "#b8430b", "#177245", "#8b3fb5", "#b3204f", "#0b7285", "#7a5c00", "#4a4fc4", "#56731a")
"""Wires and runs take these in turn."""
