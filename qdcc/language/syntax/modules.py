"""Following `use` from one file to the declarations of a whole program."""

import os
from contextvars import ContextVar
from importlib.resources import files

from qdcc.language.syntax import messages, tree
from qdcc.language.syntax.parser import parse
from qdcc.support.diagnostics import QdccError, Report, Source, Span, did_you_mean, listed
from qdcc.support.files import read_source


class Files:
    """Where a program's text and trees come from. An editor has unsaved text, and keeps trees between edits."""

    def read(self, path: str, named_at: Span) -> Source:
        return read_source(path, named_at)

    def parse(self, source: Source, report: Report) -> list[tree.Declaration]:
        return parse(source, report)


_ON_DISK = Files()
FILES = ContextVar("files", default=_ON_DISK)


def standard_names() -> list[str]:
    entries = (entry.name for entry in files("qdcc.stdlib").iterdir())
    return sorted(entry.removesuffix(".qdc") for entry in entries if entry.endswith(".qdc"))


def standard_source(name: str) -> Source:
    return Source(f"std.{name}", files("qdcc.stdlib").joinpath(f"{name}.qdc").read_text("utf-8"))


def beside(span: Span, path: str) -> str:
    """A path that the source names, which is relative to the file that names it."""
    return os.path.join(os.path.dirname(span.source.name), path)


def read_program(main: Source, report: Report) -> list[tree.Declaration]:
    """Every declaration, those of a used file in the place of its first `use`. Files may use each other."""
    seen = {os.path.realpath(main.name), "std.ansatz"}
    declarations: list[tree.Declaration] = []
    pending = FILES.get().parse(main, report)[::-1]
    while pending:
        declaration = pending.pop()
        if not isinstance(declaration, tree.Use):
            declarations.append(declaration)
            continue
        try:
            if source := _open(declaration, seen):
                pending += FILES.get().parse(source, report)[::-1]
        except QdccError as error:
            report.add(*error.diagnostics)
            declarations.append(tree.Unreadable(None))
    return declarations


def _open(use: tree.Use, seen: set[str]) -> Source | None:
    name, span = use.name
    if use.is_standard:
        if name not in (known := standard_names()):
            raise messages.UNKNOWN_LIBRARY.error(span, name=name, known=listed(known), hint=did_you_mean(name, known))
        identity = f"std.{name}"
    elif name.lower().endswith(".qdc") and "\0" not in name:
        identity = os.path.realpath(beside(span, name))
    else:
        raise messages.NOT_SOURCE.error(span)
    if identity in seen:
        return None
    seen.add(identity)
    return standard_source(name) if use.is_standard else FILES.get().read(beside(span, name), span)
