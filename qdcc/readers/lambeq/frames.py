"""Folding lambeq's sandwiches back into frames. qdcc's own sandwich undoes this, so the circuit is preserved."""

import re
from collections.abc import Callable, Sequence

from qdcc.readers.lambeq.circuits import Statement, Wire
from qdcc.readers.lambeq.diagrams import Word
from qdcc.support import limits

_SLICE = re.compile(r"(.*)\$_\{(top|bottom|[1-9][0-9]{0,8})\}\$", re.DOTALL)

Slices = dict[tuple[str, int, int], Word]
"""The word that a frame, an index and a width stand for."""


def fold(
    texts: Sequence[Sequence[Statement]], may_fold: Callable[[Word], bool]
) -> tuple[list[list[Statement]], Slices]:
    """A word becomes a frame in all its uses or in none, so that each symbol stays one angle."""
    spoilt: set[str] = set()
    while True:
        folder = _Folder(may_fold, spoilt)
        folded = [folder.fold(text) for text in texts]
        if not folder.failed:
            return folded, folder.slices
        spoilt |= folder.failed


class _Folder:
    def __init__(self, may_fold: Callable[[Word], bool], spoilt: set[str]) -> None:
        self._may_fold, self._spoilt = may_fold, spoilt
        self._holes: dict[str, int] = {}
        self.slices: Slices = {}
        self.failed: set[str] = set()

    def fold(self, text: Sequence[Statement]) -> list[Statement]:
        folded: list[Statement] = []
        frames: list[tuple[str, tuple[Wire, ...], list[list[Statement]]]] = []
        for statement in text:
            word, wires = statement.callee, statement.wires
            self.failed |= {name for name, own, _ in frames[-1:] if not set(wires) <= set(own)}
            found = _SLICE.fullmatch(word.name) if isinstance(word, Word) and self._may_fold(word) else None
            if not found or found[1] in self._spoilt or isinstance(word, str):
                (frames[-1][2][-1] if frames else folded).append(statement)
                continue
            name, tag = found.groups()
            if tag == "top" and not statement.inverse and len(frames) < limits.NESTING:
                frames.append((name, wires, []))
            if statement.inverse or not frames or frames[-1][:2] != (name, wires):
                self.failed.add(name)
                continue
            holes = frames[-1][2]
            self.slices[name, len(holes), len(wires)] = word
            if tag == "bottom":
                frames.pop()
                frame = Statement(name, wires, holes=tuple(map(tuple, holes)))
                (frames[-1][2][-1] if frames else folded).append(frame)
                is_sound = self._holes.setdefault(name, len(holes)) == len(holes)
            else:
                is_sound = tag == (str(len(holes)) if holes else "top")
                holes.append([])
            self.failed |= set() if is_sound else {name}
        self.failed |= {name for name, _, _ in frames}
        return folded
