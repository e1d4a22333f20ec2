"""Dependency trees, which both parsers give and the composer reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Node(NamedTuple):
    """A word and its dependents, in the order of the sentence. grammar/english.cfg names the relations and tags."""

    relation: str
    position: int
    word: str
    lemma: str
    tag: str
    """A word class, with any form in brackets: `adjective`, `noun(pl)`, `verb(ing)`."""
    children: tuple[Node, ...] = ()
    choice: str = ""
    """The antecedent that the text fixes for a pronoun, as in `It[dam]`."""

    @property
    def form(self) -> str:
        return self.tag.partition("(")[2][:-1]

    def all(self, *relations: str) -> list[Node]:
        return [child for child in self.children if child.relation in relations]

    def first(self, relation: str) -> Node | None:
        for child in self.children:
            if child.relation == relation:
                return child
        return None

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def phrase(self) -> str:
        """The word with the rest of its compound, as one name: `ice_cream`, `Mr_Hahn`."""
        parts = [*self.all("compound"), self]
        return "_".join(
            part.lemma.removesuffix(".") if part.tag.endswith("name") else part.word.lower() for part in parts
        )


class Unreadable(Exception):
    """Why a sentence cannot be read, and the position of the word at fault if one is."""

    def __init__(self, cause: str, position: int | None = None, hint: str = "") -> None:
        super().__init__(cause)
        self.cause, self.position, self.hint = cause, position, hint
