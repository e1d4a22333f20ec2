"""A file of `word` declarations, and finding a text's words in it."""

import os
from collections.abc import Iterator

from qdcc.language import printer
from qdcc.language.check.circuits import Circuits
from qdcc.language.check.names import Names
from qdcc.language.check.settings import Settings
from qdcc.language.check.typed_words import read_typed_words
from qdcc.language.syntax import tree
from qdcc.language.syntax.modules import read_program
from qdcc.lower.program import load_program
from qdcc.support.diagnostics import QdccError, Report, Source


class TypedLexicon:
    """The typed words of a lexicon. A word named `_TAG` gives its types to every word that ends in that tag."""

    def __init__(self, source: Source) -> None:
        self._source, report = source, Report()
        declarations = read_program(source, report)
        names = Names(declarations, report)
        self._settings = Settings(declarations, Circuits(declarations, names), names)
        self.words = read_typed_words(declarations, self._settings, names)
        if any(diagnostic.is_error for diagnostic in report.sorted()):
            raise QdccError(report.sorted())
        topics = [d for d in declarations if isinstance(d, tree.TopicsDeclaration)]
        self.topics = [name.text for name in topics[0].names] if topics else []
        models = (d.settings.entries for d in declarations if isinstance(d, tree.ModelDeclaration))
        self.sets_qubits = any(entry.name.text == "qubits" for entries in models for entry in entries)
        # Sorted, so that of several spellings the one in small letters is kept.
        self._folded = {name.casefold(): name for name in sorted(self.words)}

    def find(self, word: str) -> tuple[str, str] | None:
        """The word's name in the output, and the entry that types it."""
        if name := self._spelling(word):
            return name, name
        stem, _, tag = word.rpartition("_")
        if stem and (entry := self._spelling(f"_{tag}")):
            return stem.lower() + entry, entry
        return (name, name) if stem and (name := self._spelling(stem)) else None

    def declared_like(self, name: str, entry: str) -> Iterator[printer.Declared]:
        """The declarations that give a name every meaning of an entry."""
        for word in self.words[entry]:
            has_own_ansatz = word.ansatz is not self._settings.ansatz
            settings = {"ansatz": word.ansatz.text} if word.ansatz and has_own_ansatz else None
            yield printer.word(name, word.type, word.definition, settings)

    def try_with(self, text: str) -> None:
        """Raise any error that this source text has when it uses the lexicon."""
        folder, name = os.path.split(self._source.name)
        load_program(Source(os.path.join(folder, "<output>"), text + (printer.use(name) if name else "")))

    def _spelling(self, word: str) -> str | None:
        return word if word in self.words else self._folded.get(word.casefold())
