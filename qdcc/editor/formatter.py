"""Laying out source.

Only white space and optional `;` and `,` change, so the syntax tree and the comments are preserved. A line breaks where
the author broke it or where the tokens ahead do not fit, and a second run finds the same, so it changes nothing.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qdcc.language.printer import CONTINUATION, INDENT, WIDTH
from qdcc.language.syntax.concrete import Piece, pieces_of
from qdcc.support import limits
from qdcc.support.diagnostics import Source
from qdcc.support.keywords import checks_keywords

_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_CALLS = ("parameters", "wires", "invoke", "circuit")
_TYPE_OPERATORS = ("under", "over", "times")
_PREFIXES = ("bang", "nabla")


class _Unit(NamedTuple):
    """A token, and how it may be set off from the one before."""

    text: str
    glue: str
    """What stands before it, if both are on one line."""
    lines: Sequence[str]
    """The gap that the author left, line by line. Each is a comment, or empty."""
    is_item: bool
    may_wrap: bool
    in_settings: bool


@checks_keywords()
def format_source(text: str, name: str = "<string>") -> str:
    """The text in the standard layout, with its own kind of line end. Raises `QdccError` if it does not parse."""
    lines = _Layout(list(_units(pieces_of(Source(name, text))))).lines()
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") and "\n" in text else "\n"
    return "".join(line + ending for line in lines)


def _units(pieces: Sequence[Piece]) -> Iterator[_Unit]:
    before, gap, separator = Piece("", "start", "", True), "", ""
    for index, piece in enumerate(pieces):
        gap += piece.gap
        # Without its `;`, a circuit called `else` would be read as the keyword.
        if piece.text == ";" and pieces[index + 1].text != "else":
            separator = ";"
        elif piece.text != "," or pieces[index + 1].text not in (")", "}"):
            space = " " if piece.starts_item or _is_spaced(before, piece) else ""
            glue = separator + space if piece.starts_item else space
            lines = [line.partition("#") for line in _LINE_END.split(gap)]
            comments = [(mark + comment).rstrip() for _, mark, comment in lines]
            is_word = piece.rule in ("token", "phrase") and before.rule in ("token", "phrase")
            may_wrap = bool(glue) and (before.text == "," or is_word)
            yield _Unit(piece.text, glue, comments, piece.starts_item, may_wrap, piece.rule == "settings")
            before, gap, separator = piece, "", ""


def _is_spaced(left: Piece, right: Piece) -> bool:
    if right.text in (",", ";", ".", "..", "'", ")", "[", "]") or left.text in ("(", "[", ".."):
        return False
    if left.rule in _PREFIXES or left.rule in _TYPE_OPERATORS or right.rule in _TYPE_OPERATORS:
        return False
    return not (
        (right.text == "(" and right.rule in _CALLS)
        or (left.text, right.text) == ("{", "}")
        or (left.text, left.rule) in (("-", "negative"), (".", "use_std"))
        or (right.text, right.rule) == (":", "part")
    )


class _Layout:
    def __init__(self, units: Sequence[_Unit]) -> None:
        self._units = units
        self._done: list[str] = []
        self._line = ""
        self._blocks = [True]  # whether each open block has a line for each item, as the file has
        self._brackets = 0

    def lines(self) -> list[str]:
        for index, unit in enumerate(self._units):
            if self._starts_line(index):
                self._break(unit, after_opening=not index or self._units[index - 1].text == "{")
            else:
                self._line += unit.glue
            if unit.text == "{":
                self._blocks.append(self._blocks[-1] and not self._stays_flat(index))
            elif unit.text == "}":
                self._blocks.pop()
            elif unit.text in ("(", "["):
                self._brackets += 1
            elif unit.text in (")", "]"):
                self._brackets -= 1
            self._line += unit.text
        return self._done

    def _starts_line(self, index: int) -> bool:
        unit = self._units[index]
        if not self._blocks[-1]:
            return False
        if unit.is_item or unit.text == "}" or any(unit.lines):
            return True
        is_kept = len(unit.lines) > 1 and not self._brackets
        return unit.may_wrap and (is_kept or self._reach(index, len(self._line) + len(unit.glue)) > WIDTH)

    def _break(self, unit: _Unit, after_opening: bool) -> None:
        """End the line, write the comments of the gap, and indent for this unit."""
        depth = min(len(self._blocks) - 1, limits.NESTING)  # deeper is an error, and would take quadratic space
        is_closing = unit.text in ("}", "")
        indent = INDENT * depth + ("" if unit.is_item or unit.text in ("{", "}") else CONTINUATION)
        own_lines = unit.lines
        if self._line:
            trailing, *own_lines = unit.lines
            self._done.append(f"{self._line}  {trailing}" if trailing else self._line)
        may_skip = not after_opening
        for comment in own_lines if is_closing else own_lines[:-1]:
            if comment or may_skip:
                self._done.append(comment and indent + comment)
            may_skip = bool(comment)
        if (is_closing or not unit.is_item) and self._done[-1:] == [""]:
            self._done.pop()
        self._line = INDENT * (depth - 1) if unit.text == "}" else indent

    def _stays_flat(self, opening: int) -> bool:
        """Whether the author wrote this block on one line, and it fits there."""
        if self._units[opening + 1].text == "}":
            return not any(self._units[opening + 1].lines)
        index, depth, column = opening, 1, len(self._line) + 1
        while depth:
            index += 1
            unit = self._units[index]
            column += len(unit.glue) + len(unit.text)
            if len(unit.lines) > 1 or column > WIDTH:
                return False
            if unit.text == "{":
                depth += 1
            elif unit.text == "}":
                depth -= 1
        return self._reach(index, column - 1) <= WIDTH

    def _reach(self, index: int, column: int) -> int:
        """Where the line would end if this unit started at this column, and it broke at the next good place."""
        depth, unit = 0, self._units[index]
        column += len(unit.text)
        while column <= WIDTH:
            if unit.text in ("(", "[") or (unit.text == "{" and unit.in_settings):
                depth += 1
            index += 1
            unit = self._units[index]
            if depth <= 0 and (unit.is_item or unit.may_wrap or unit.text == "}"):
                break
            if unit.text in (")", "]", "}"):
                depth -= 1
            column += len(unit.glue) + len(unit.text)
        return column
