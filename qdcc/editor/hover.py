"""Describing the name under the cursor, in Markdown."""

import re
from collections.abc import Iterator

from qdcc.editor.builtins import BUILTINS
from qdcc.editor.incremental import placed
from qdcc.editor.symbols import Reference, Symbol, Symbols
from qdcc.language.syntax.lexemes import comment_in
from qdcc.support.diagnostics import Span, counted, printable

_MOST_LINES = 20


def described(reference: Reference, symbols: Symbols) -> str | None:
    if reference.symbols:
        parts = [part for symbol in reference.symbols[:_MOST_LINES] for part in _parts(symbol, symbols)]
        return "\n\n".join(parts)
    if reference.builtin and (builtin := BUILTINS[reference.builtin].get(reference.name.text)):
        return f"{_code(builtin.heading)}\n\n{_prose(builtin.summary)}"
    return None


def _parts(symbol: Symbol, symbols: Symbols) -> Iterator[str]:
    yield _code(symbol.heading)
    if symbol.kind not in ("wire", "variable") and (comment := _comment(placed(symbol.name.span))):
        yield _prose(comment)
    if symbol.kind in ("noun", "box"):
        program, lexicon = symbols.checked
        name, width = symbol.name.text, symbol.arity
        box = program.boxes.get((name, width))
        if word := lexicon.noun(name) if symbol.kind == "noun" else box and lexicon.box(box, width):
            size = f"{counted(word.qubits, 'qubit')}, {counted(word.template.angles, 'angle')}"
            key = f", under the key {word.key}" if word.template.angles else ""
            yield _prose(f"{word.ansatz} on {size}{key}" if word.ansatz else "Its ansatz has an error.")


def _comment(span: Span) -> str:
    """The comment at the end of a declaration's line, or else those directly above it."""
    text = span.source.text
    start, end = span.source.line_around(span.start)
    comments = [comment_in(text[start:end])]
    while start and not comments[0] and len(comments) <= _MOST_LINES:
        start, end = span.source.line_around(start - 1 - text.startswith("\r\n", max(0, start - 2), start))
        if not text[start:end].lstrip().startswith("#"):
            break
        comments.append(text[start:end].strip())
    return " ".join(comment.lstrip("#").strip() for comment in reversed(comments) if comment)


def _code(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}qdc\n{printable(source)}\n{fence}"


def _prose(text: str) -> str:
    """Users' words stay text."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", printable(text))
