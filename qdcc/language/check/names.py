"""Reporting names that are declared twice or not at all."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from qdcc.language.check import messages
from qdcc.language.syntax import tree
from qdcc.support.diagnostics import Message, Report, did_you_mean, spelled

T = TypeVar("T")

_MOST_HINTS = 200  # a hint compares with every known name, so thousands of them would take minutes


class Names:
    """Keeps quiet about names that a broken declaration or a missing file may have declared."""

    def __init__(self, declarations: Sequence[tree.Declaration], report: Report) -> None:
        lost = [declaration.names for declaration in declarations if isinstance(declaration, tree.Unreadable)]
        self.report = report
        self._anything = None in lost
        self._lost = {name for names in lost if names for name in names}
        self._hints: dict[tuple[Message, str], str] = {}

    def may_be_lost(self, name: str) -> bool:
        return self._anything or name in self._lost

    def unknown(self, message: Message, name: tree.Name, among: Iterable[str], **fields: object) -> None:
        if self.may_be_lost(name.text):
            return
        if (message, name.text) not in self._hints and len(self._hints) < _MOST_HINTS:
            self._hints[message, name.text] = did_you_mean(name.text, among)
        hint = self._hints.get((message, name.text), "")
        self.report.add(message.at(name.span, hint=hint, name=name.text, spelled=spelled(name.text), **fields))

    def unique(self, kind: str, entries: Iterable[tuple[tree.Name, T]]) -> dict[str, T]:
        """One name space. The first declaration of a name stands."""
        first: dict[str, tuple[tree.Name, T]] = {}
        for name, value in entries:
            if name.text in first:
                earlier = first[name.text][0].span
                self.report.add(messages.DECLARED_TWICE.at(name.span, kind=kind, name=name.text, first=earlier))
            else:
                first[name.text] = name, value
        return {text: value for text, (_, value) in first.items()}
