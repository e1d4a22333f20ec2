"""Errors and warnings that point at their place in the source."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_EXCERPT = 60  # characters shown on each side of a span's start


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text, and the name that messages give it."""

    name: str
    text: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_around(self, offset: int) -> tuple[int, int]:
        """The offsets at which this offset's line starts and ends."""
        end = _LINE_END.search(self.text, offset)
        return offset - self.position(offset)[1] + 1, end.start() if end else len(self.text)


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    def __str__(self) -> str:
        line, column = self.source.position(self.start)
        return f"{self.source.name}:{line}:{column}"

    def to(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)


@dataclass(frozen=True)
class Message:
    """One kind of diagnostic. Its strings are `str.format` templates."""

    title: str
    note: str = ""
    help: str = ""
    severity: Literal["error", "warning"] = "error"

    def at(self, span: Span | None, *, hint: str = "", **fields: object) -> Diagnostic:
        """Fill in the templates. A `hint`, such as a spelling, takes the place of the general help."""
        title, note, advice = (part.format(**fields) for part in (self.title, self.note, self.help))
        return Diagnostic(self, span, title, note, hint or advice)

    def error(self, span: Span | None = None, *, hint: str = "", **fields: object) -> QdccError:
        return QdccError([self.at(span, hint=hint, **fields)])


@dataclass(frozen=True)
class Diagnostic:
    kind: Message
    span: Span | None
    title: str
    note: str
    help: str

    @property
    def is_error(self) -> bool:
        return self.kind.severity == "error"

    def __str__(self) -> str:
        lines = [f"{self.kind.severity}: {self.title}"]
        gutter = " "
        if self.span:
            number = str(self.span.source.position(self.span.start)[0])
            gutter = " " * len(number)
            excerpt, underline = _excerpt(self.span)
            lines += [f"{gutter}--> {self.span}", f"{gutter} |"]
            lines += [f"{number} | {excerpt}".rstrip(), f"{gutter} | {underline}"]
        for tag, text in (("note", self.note), ("help", self.help)):
            if text:
                first, *rest = text.split("\n")
                lines += [f"{gutter} = {tag}: {first}", *(f"{gutter}         {line}" for line in rest)]
        return "\n".join(map(printable, lines))

    def to_json(self) -> dict[str, object]:
        place: dict[str, object] = {}
        if self.span:
            line, column = self.span.source.position(self.span.start)
            place = {"file": self.span.source.name, "line": line, "column": column}
        return {"severity": self.kind.severity, **place, "title": self.title, "note": self.note, "help": self.help}


class QdccError(Exception):
    """A fault in the input. `diagnostics` holds every message, warnings included."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class UsageError(ValueError):
    """A call whose options are wrong whatever the input."""


class Report:
    """Collects diagnostics. A text may be used many times, so each kind is kept once for each place."""

    def __init__(self) -> None:
        self._found: dict[tuple[Message, Span | str], Diagnostic] = {}

    def add(self, *diagnostics: Diagnostic) -> None:
        for diagnostic in diagnostics:
            self._found.setdefault((diagnostic.kind, diagnostic.span or diagnostic.title), diagnostic)

    def sorted(self) -> tuple[Diagnostic, ...]:
        def place(diagnostic: Diagnostic) -> tuple[str, int]:
            return (diagnostic.span.source.name, diagnostic.span.start) if diagnostic.span else ("", 0)

        return tuple(sorted(self._found.values(), key=place))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known spelling, or "" if none is near."""
    from difflib import get_close_matches

    if len(name) > 200:  # matching takes quadratic time
        return ""
    spellings = {other.casefold(): other for other in sorted(known)}
    near = get_close_matches(name.casefold(), spellings, n=1)
    return f"did you mean `{spellings[near[0]]}`?" if near else ""


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" + ("" if count == 1 else "s")


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names in backticks, cut short after `most`."""
    quoted = [f"`{name}`" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def spelled(name: str) -> str:
    """A name as source code writes it."""
    return name if name.isidentifier() and "·" not in name else f'"{name}"'


def printable(text: str) -> str:
    """Replace control characters, so that a user's word cannot drive the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def _excerpt(span: Span) -> tuple[str, str]:
    line_start, line_end = span.source.line_around(span.start)
    start, end = max(line_start, span.start - _EXCERPT), min(line_end, span.start + 2 * _EXCERPT)
    line = re.sub(r"\s", " ", span.source.text[start:end])
    before, inside = line[: span.start - start], line[span.start - start : span.end - start]
    lead = "…" if start > line_start else ""
    trail = "…" if end < line_end else ""
    return lead + line + trail, " " * _columns(lead + before) + "^" * max(1, _columns(inside))


def _columns(text: str) -> int:
    visible = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)
