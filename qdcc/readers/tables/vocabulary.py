"""Declaring the words of stories, in their own program or in a file that several programs share."""

from collections.abc import Mapping
from typing import NamedTuple

from qdcc.language.syntax import tree
from qdcc.language.syntax.modules import read_program
from qdcc.readers.tables import layout, messages
from qdcc.support.diagnostics import QdccError, Report, Source, spelled

_WIRES = {1: "x", 2: "x, y", 3: "x, y, z"}
_HOLES = {1: "what", 2: "first, second"}


class Vocabulary(NamedTuple):
    nouns: Mapping[str, str]
    """Each wire, and the noun whose state it starts in."""
    boxes: frozenset[tuple[str, int]]
    frames: frozenset[tuple[str, int]]
    """Each with its number of holes."""


def declared(words: Vocabulary) -> str:
    nouns = (
        layout.Declared("noun", "" if wire == word else f" = {spelled(word)}", spelled(wire))
        for wire, word in words.nouns.items()
    )
    boxes = (layout.Declared("box", "", f"{spelled(name)}({_parameters(width)})") for name, width in words.boxes)
    frames = (layout.Declared("frame", "", f"{spelled(name)}({_HOLES[holes]})") for name, holes in words.frames)
    return "".join(map(layout.declarations, (nouns, boxes, frames)))


def extended(old: Source, model: str, words: Vocabulary) -> str:
    """The file as it is, with its owner's edits, and then whatever it lacks."""
    report = Report()
    declarations = read_program(old, report)
    if any(diagnostic.is_error for diagnostic in report.sorted()):
        raise QdccError(report.sorted())
    nouns = {d.name.text for d in declarations if isinstance(d, tree.NounDeclaration)}
    called = {(d.name.text, len(d.parameters), d.is_frame) for d in declarations if isinstance(d, tree.WordDeclaration)}
    # A word may have been given a meaning as a text.
    called |= {(d.name.text, len(d.parameters), False) for d in declarations if isinstance(d, tree.TextDeclaration)}
    new = Vocabulary(
        {wire: word for wire, word in words.nouns.items() if wire not in nouns},
        frozenset(word for word in words.boxes if (*word, False) not in called),
        frozenset(word for word in words.frames if (*word, True) not in called),
    )
    has_model = any(isinstance(d, tree.ModelDeclaration) for d in declarations)
    if has_model and model and model not in old.text:
        raise messages.OTHER_MODEL.error(path=old.name, wanted=model.strip())
    added = "\n".join(filter(None, ["" if has_model else model, declared(new)]))
    return "\n".join(filter(None, [old.text.rstrip() and old.text.rstrip() + "\n", added])) if added else old.text


def _parameters(width: int) -> str:
    return _WIRES.get(width) or ", ".join(f"x{index + 1}" for index in range(width))
