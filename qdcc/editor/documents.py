"""One version of a file that is open in an editor, and the protocol's answers about it."""

import os
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from qdcc.editor.completion import complete
from qdcc.editor.formatter import format_source
from qdcc.editor.hover import described
from qdcc.editor.incremental import OpenFiles, placed
from qdcc.editor.positions import Positions
from qdcc.editor.symbols import Symbols
from qdcc.language.syntax import tree
from qdcc.language.syntax.modules import beside
from qdcc.lower.program import load_program
from qdcc.support.diagnostics import Diagnostic, QdccError, Report, Source, Span, printable

_Item = types.CompletionItemKind
_ITEM_KINDS: dict[str | None, types.CompletionItemKind] = {
    None: _Item.Keyword,
    **dict.fromkeys(("noun", "word"), _Item.Constant),
    **dict.fromkeys(("wire", "variable"), _Item.Variable),
    **dict.fromkeys(("topic", "label", "definition"), _Item.EnumMember),
    "setting": _Item.Property,
}


class Document:
    def __init__(self, uri: str, text: str, encoding: str, open_files: OpenFiles) -> None:
        self._uri, self._source = uri, Source(to_fs_path(uri) or uri, text)
        self._encoding, self._files = encoding, open_files
        self._positions = Positions(text, encoding)
        self._others: dict[Source, Positions] = {}

    def diagnostics(self) -> list[types.Diagnostic]:
        try:
            with self._files.in_use():
                found = load_program(self._source).warnings
        except QdccError as error:
            found = error.diagnostics
        return list(map(self._diagnostic, found))

    def hover(self, position: types.Position) -> types.Hover | None:
        reference = self._symbols.at(self._positions.offset(position))
        if not (reference and (text := described(reference, self._symbols))):
            return None
        content = types.MarkupContent(types.MarkupKind.Markdown, text)
        return types.Hover(content, self._location(reference.name.span).range)

    def definitions(self, position: types.Position) -> list[types.Location]:
        offset = self._positions.offset(position)
        if reference := self._symbols.at(offset):
            return [self._location(symbol.name.span) for symbol in reference.symbols]
        paths = [path for span, path in self._paths if span.start <= offset <= span.end and os.path.isfile(path)]
        return [types.Location(Path(os.path.abspath(path)).as_uri(), self._positions.range(0, 0)) for path in paths]

    def completions(self, position: types.Position) -> list[types.CompletionItem]:
        start, end, suggestions = complete(self._symbols, self._positions.offset(position))
        replaced = self._positions.range(start, end)
        opening = '"' if self._source.text.startswith('"', start, end) else ""
        return [
            types.CompletionItem(
                text,
                kind=_ITEM_KINDS.get(kind, _Item.Function),
                detail=detail or None,
                filter_text=opening + text.strip('"'),
                text_edit=types.TextEdit(replaced, text),
            )
            for text, kind, detail in suggestions
        ]

    def formatting(self) -> list[types.TextEdit] | None:
        """None if the text does not parse, which its diagnostics say already."""
        text = self._source.text
        try:
            formatted = format_source(text)
        except QdccError:
            return None
        return [] if formatted == text else [types.TextEdit(self._positions.range(0, len(text)), formatted)]

    @cached_property
    def _symbols(self) -> Symbols:
        with self._files.in_use():
            return Symbols(self._source)

    @cached_property
    def _paths(self) -> list[tuple[Span, str]]:
        """The files that this one names, and where."""
        paths = []
        for declaration in self._files.parse(self._source, Report()):
            if isinstance(declaration, tree.Use | tree.WeightsDeclaration):
                name, span = declaration[0]
                is_standard = isinstance(declaration, tree.Use) and declaration.is_standard
                paths.append((placed(span), _path_of(f"std.{name}") if is_standard else beside(span, name)))
        return paths

    def _location(self, span: Span) -> types.Location:
        span = placed(span)
        source = span.source
        if source is self._source:
            return types.Location(self._uri, self._positions.range(span.start, span.end))
        if source not in self._others:
            self._others[source] = Positions(source.text, self._encoding)
        uri = Path(os.path.abspath(_path_of(source.name))).as_uri()
        return types.Location(uri, self._others[source].range(span.start, span.end))

    def _diagnostic(self, diagnostic: Diagnostic) -> types.Diagnostic:
        """A fault in a used file shows at the `use`, and links to its own place."""
        span, title, related = placed(diagnostic.span or Span(self._source, 0, 0)), diagnostic.title, None
        if span.source is not self._source:
            related = [types.DiagnosticRelatedInformation(self._location(span), printable(title))]
            uses = [(at, path) for at, path in self._paths if path.lower().endswith(".qdc")]
            likely = [at for at, path in uses if path == _path_of(span.source.name)] + [at for at, _ in uses]
            title, span = f"{span}: {title}", likely[0] if likely else Span(self._source, 0, 0)
        extras = (f"{tag}: {text}" for tag, text in (("note", diagnostic.note), ("help", diagnostic.help)) if text)
        return types.Diagnostic(
            self._location(span).range,
            "\n".join(map(printable, "\n".join([title, *extras]).split("\n"))),
            types.DiagnosticSeverity.Error if diagnostic.is_error else types.DiagnosticSeverity.Warning,
            source="qdcc",
            related_information=related,
        )


def _path_of(name: str) -> str:
    """A source's file. The standard library's sources have names such as `std.english`."""
    if name.startswith("std.") and not name.lower().endswith(".qdc"):
        return str(files("qdcc.stdlib").joinpath(f"{name[4:]}.qdc"))
    return name
