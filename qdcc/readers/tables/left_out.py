"""What a program leaves out of its file: lines that are not data, and whatever `--skip-unread` skips."""

from collections.abc import Iterable
from dataclasses import replace

from qdcc.language import printer
from qdcc.readers.tables import messages
from qdcc.support.diagnostics import Diagnostic, Span, counted


def titles_comment(titles: Iterable[Span]) -> str:
    """A note of each line that is not data, so that none is lost."""
    notes = (f"Line {source.position(start)[0]} is not data: {source.text[start:end]}" for source, start, end in titles)
    return printer.comment(*notes)


def skipped(fault: Diagnostic) -> Diagnostic:
    """A row's error, as a warning."""
    return replace(fault, kind=replace(fault.kind, severity="warning"), help="it is kept as a comment, with no task")


def unread_comment(texts: Iterable[str]) -> str:
    return printer.comment("NOT READ: " + " ".join(" ".join(texts).split()))


def closing_count(**counts: tuple[int, int]) -> list[Diagnostic]:
    """One warning, or none if nothing was left out. Each kind of thing has the number left out, and its total."""
    parts = [f"{lost:,} of {counted(total, thing)}" for thing, (lost, total) in counts.items() if lost]
    return [messages.LEFT_OUT.at(None, counts=" and ".join(parts))] if parts else []


def closing_comment(count: Iterable[Diagnostic]) -> str:
    """The program keeps the count too, for whoever did not see the warning."""
    return printer.comment(*(f"Reading {warning.title}." for warning in count))
