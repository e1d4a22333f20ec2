"""Reading the text form piece by piece: keywords, numbers, names and angles."""

import re
from functools import cache
from math import pi
from typing import NamedTuple

from qdcc.ir.gates import Affine, Angle
from qdcc.ir.labels import BARE_NAME, ESCAPE, unescaped
from qdcc.support.diagnostics import Message, QdccError, Source, Span

EXPECTED = Message("expected {wanted}")
BAD_QUOTES = Message(
    "this name in quotes is not well formed",
    help='close it on the same line, and use only the escapes `\\"`, `\\\\` and `\\u{{1f600}}`',
)
NOT_LINEAR = Message("an angle cannot be divided by zero or by a parameter, or multiply two parameters")

_BLANK = re.compile(r"(?:[^\S\r\n]+|\ufeff|#[^\r\n]*)*+")
_DIGITS = r"([0-9]{1,18})(?![\w.])"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NEEDS_QUOTES = r"[^\x00-\x7f\w]"  # such as a curly quote, a minus sign, or an accent that is a character of its own
_compiled = cache(re.compile)


class Label(NamedTuple):
    """A name, with the number after `%` that tells it from others with that name."""

    name: str
    number: int

    def __str__(self) -> str:
        return self.name if self.number == 1 else f"{self.name}%{self.number}"


class Scanner:
    """A place in a source, which is always at the start of a token. Blanks and comments are skipped."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.offset = 0
        self._last_end = 0
        self._advance(0)

    def _advance(self, end: int) -> None:
        blank = _BLANK.match(self.source.text, end)
        assert blank
        self._last_end, self.offset = end, blank.end()

    def peek(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.source.text, self.offset)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Move past the pattern, if it comes next."""
        match = self.peek(pattern)
        if match:
            self._advance(match.end())
        return match

    def expect(self, pattern: str, wanted: str) -> re.Match[str]:
        match = self.take(pattern)
        if match is None:
            raise self.error(wanted)
        return match

    def error(self, wanted: str, hint: str = "") -> QdccError:
        """The error that something else should come next."""
        if stray := self.peek(_NEEDS_QUOTES):
            hint = f'`{stray[0]}` (U+{ord(stray[0]):04X}) can stand only in a name in straight quotes, as in "name"'
        token = self.peek(r"\w+")
        span = Span(self.source, self.offset, token.end() if token else self.offset)
        return EXPECTED.error(span, wanted=wanted, hint=hint)

    def span_from(self, start: int) -> Span:
        """The span from this offset to the end of the last token that was taken."""
        return Span(self.source, start, self._last_end)

    @property
    def is_finished(self) -> bool:
        return self.offset == len(self.source.text)

    @property
    def is_at_line_end(self) -> bool:
        return self.is_finished or bool(self.peek(r"[\r\n;}]"))

    def skip_line_ends(self) -> None:
        """A semicolon ends a line too."""
        while self.take(r"[\r\n;]+"):
            pass

    def end_line(self) -> None:
        if not self.is_at_line_end:
            raise self.error("the end of the line")
        self.skip_line_ends()

    def keyword(self, word: str) -> bool:
        return bool(self.take(rf"{word}\b"))

    def whole_number(self, wanted: str, prefix: str = "") -> int:
        return int(self.expect(prefix + _DIGITS, wanted)[1])

    def name(self, wanted: str, bare: str = BARE_NAME) -> str:
        start = self.offset
        if not self.peek('"'):
            return self.expect(bare, wanted)[0]
        quoted = self.take(rf'"((?:[^"\\\r\n]|{ESCAPE})*+)"')
        if quoted is None:
            raise BAD_QUOTES.error(Span(self.source, start, start + 1))
        try:
            return unescaped(quoted[1])
        except ValueError:
            raise BAD_QUOTES.error(self.span_from(start)) from None

    def label(self, wanted: str, bare: str = BARE_NAME) -> Label:
        name = self.name(wanted, bare)
        return Label(name, self.whole_number("a number after `%`") if self.take("%") else 1)

    def angle(self) -> Angle:
        """A sum of products, such as `-pi/2` or `2*p0 - p1 + 0.5`. Its terms keep their order."""
        constant: float | None = None  # adding to 0.0 would lose the sign of -0.0
        terms: list[tuple[int, float]] = []
        sign = self.take("[-+]")
        while True:
            parameter, factor = self._product()
            if sign and sign[0] == "-":
                factor = -factor
            if parameter is None:
                constant = factor if constant is None else constant + factor
            else:
                terms.append((parameter, factor))
            if not (sign := self.take("[-+]")):
                break
        if constant is None:
            constant = 0.0
        return Affine(constant, tuple(terms)) if terms else constant

    def _product(self) -> tuple[int | None, float]:
        """The index of the product's parameter, if it has one, and the value of the rest."""
        start = self.offset
        parameter, value = self._factor()
        while operator := self.take("[*/]"):
            other, number = self._factor()
            if operator[0] == "/" and other is None and number:
                value /= number
            elif operator[0] == "*" and None in (parameter, other):
                value *= number
                parameter = other if parameter is None else parameter
            else:
                raise NOT_LINEAR.error(self.span_from(start))
        return parameter, value

    def _factor(self) -> tuple[int | None, float]:
        if number := self.take(_NUMBER):
            return None, float(number[0])
        if self.keyword("pi"):
            return None, pi
        return self.whole_number("a number, `pi`, or a parameter such as `p0`", prefix="p"), 1.0
