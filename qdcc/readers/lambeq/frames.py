"""Folding lambeq's sandwiches back into frames. qdcc's own sandwich undoes this, so the circuit is preserved."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from qdcc.readers.lambeq.circuits import Unitary, Wire
from qdcc.readers.lambeq.diagrams import Word
from qdcc.support import limits

_SLICE = re.compile(r"(.*)\$_\{(top|bottom|[1-9][0-9]{0,8})\}\$", re.DOTALL)

Slices = dict[tuple[str, int, int], Word]
"""The word that a frame, an index and a width stand for."""


def fold(texts: Sequence[Sequence[Unitary]], may_fold: Callable[[Word], bool]) -> tuple[list[list[Unitary]], Slices]:
    """A word becomes a frame in all its uses or in none, so that each symbol stays one angle."""
    spoilt: set[str] = set()
    while True:
        folder = _Folder(may_fold, spoilt)
        folded = [folder.fold(text) for text in texts]
        if not folder.failed:
            return folded, folder.slices
        spoilt |= folder.failed


class _OpenFrame(NamedTuple):
    """A frame whose top has been met, but not yet its bottom."""

    name: str
    wires: tuple[Wire, ...]
    holes: list[list[Unitary]]


class _Folder:
    def __init__(self, may_fold: Callable[[Word], bool], spoilt: set[str]) -> None:
        self._may_fold, self._spoilt = may_fold, spoilt
        self._holes: dict[str, int] = {}
        self.slices: Slices = {}
        self.failed: set[str] = set()

    def fold(self, text: Sequence[Unitary]) -> list[Unitary]:
        folded: list[Unitary] = []
        frames: list[_OpenFrame] = []

        def innermost() -> list[Unitary]:
            return frames[-1].holes[-1] if frames else folded

        for unitary in text:
            word, wires = unitary.callee, unitary.wires
            if frames and not set(wires) <= set(frames[-1].wires):
                self.failed.add(frames[-1].name)
            found = _SLICE.fullmatch(word.name) if isinstance(word, Word) and self._may_fold(word) else None
            if not found or found[1] in self._spoilt or isinstance(word, str):
                innermost().append(unitary)
                continue
            name, tag = found.groups()
            if tag == "top" and not unitary.inverse and len(frames) < limits.NESTING:
                frames.append(_OpenFrame(name, wires, []))
            if unitary.inverse or not frames or (frames[-1].name, frames[-1].wires) != (name, wires):
                self.failed.add(name)
                continue
            holes = frames[-1].holes
            self.slices[name, len(holes), len(wires)] = word
            if tag == "bottom":
                frames.pop()
                innermost().append(Unitary(name, wires, holes=tuple(map(tuple, holes))))
                is_sound = self._holes.setdefault(name, len(holes)) == len(holes)
            else:
                is_sound = tag == (str(len(holes)) if holes else "top")
                holes.append([])
            if not is_sound:
                self.failed.add(name)
        self.failed |= {frame.name for frame in frames}
        return folded
