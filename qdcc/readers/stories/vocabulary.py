"""Declaring the words of stories, in their own program or in a file that several programs share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qdcc.language import printer
from qdcc.language.syntax import tree
from qdcc.language.syntax.modules import read_program
from qdcc.readers.stories import messages
from qdcc.support.diagnostics import QdccError, Report, Source

_FEW_WIRES = ("x", "y", "z")
_HOLES = {1: ("what",), 2: ("first", "second")}


class Vocabulary(NamedTuple):
    nouns: Mapping[str, str]
    """Each wire, and the noun whose state it starts in."""
    boxes: frozenset[tuple[str, int]]
    """The name of each box, with its number of wires."""
    frames: frozenset[tuple[str, int]]
    """The name of each frame, with its number of holes."""


def declared(words: Vocabulary) -> str:
    nouns = (printer.noun(wire, state=None if wire == word else word) for wire, word in words.nouns.items())
    boxes = (printer.box(name, _wire_names(width)) for name, width in words.boxes)
    frames = (printer.frame(name, _HOLES[holes]) for name, holes in words.frames)
    return printer.declarations([*sorted(nouns), *sorted(boxes), *sorted(frames)])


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
    added = printer.paragraphs(["" if has_model else model, declared(new)])
    if not added:
        return old.text
    kept = old.text.rstrip()
    return f"{kept}\n\n{added}" if kept else added


def _wire_names(width: int) -> Sequence[str]:
    return _FEW_WIRES[:width] if width <= len(_FEW_WIRES) else [f"x{index + 1}" for index in range(width)]
