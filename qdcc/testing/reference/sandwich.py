"""Statements as a flat list: texts are written out, and frames become sandwiches of boxes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from qdcc.testing.reference.ansatzes import Ansatz
from qdcc.testing.reference.program import Block, Call, Program

_Mention = tuple[str, int]
"""A name in an argument list, and how often it has stood earlier in that list."""


@dataclass(frozen=True)
class Word:
    """A unitary under its key in a weights file."""

    key: str
    wires: tuple[str, ...]
    ansatz: Ansatz
    ancillas: int = 0
    inverse: bool = False


_Step = TypeVar("_Step", Word, Call)


def flatten(program: Program, body: Iterable[Call]) -> list[Word | Call]:
    """A `Word` for each box and each layer of a frame, and a `Call` for each predefined statement."""
    steps: list[Word | Call] = []
    for call in write_out(program, body):
        if call.holes or (call.name, len(call.arguments)) in program.boxes:
            steps += _words(program, call, dict(zip(_mentions(call), call.arguments, strict=True)))
        else:
            steps.append(call)
    return steps


def write_out(program: Program, body: Iterable[Call], bound: Mapping[str, str] | None = None) -> Block:
    """The statements with no text left in them, and with a wire list on every frame."""
    calls: list[Call] = []
    for call in body:
        arguments = tuple((bound or {}).get(name, name) for name in call.arguments)
        if call.holes:
            holes = tuple(write_out(program, hole, bound) for hole in call.holes)
            inside = [name for hole in holes for inner in hole for name in inner.arguments]
            calls.append(replace(call, arguments=arguments or tuple(dict.fromkeys(inside)), holes=holes))
        elif call.name in program.texts:
            text = program.texts[call.name]
            written = write_out(program, text.body, dict(zip(text.parameters, arguments, strict=True)))
            calls += _inverted(written) if call.inverse else written
        else:
            calls.append(replace(call, arguments=arguments))
    return tuple(calls)


def _inverted(steps: Sequence[_Step]) -> list[_Step]:
    return [replace(step, inverse=not step.inverse) for step in reversed(steps)]


def _mentions(call: Call) -> list[_Mention]:
    return [(name, call.arguments[:i].count(name)) for i, name in enumerate(call.arguments)]


def _words(program: Program, call: Call, places: Mapping[_Mention, str]) -> list[Word]:
    """The words of a box or a frame. `places` gives the wire of each mention that is not deleted."""
    own = {mention: places[mention] for mention in _mentions(call) if mention in places}
    wires = tuple(own.values())
    if not wires:
        return []
    if call.holes:
        ansatz = program.frames[call.name].ansatz or program.ansatz
        words = [Word(f"{call.name}.0/{len(wires)}", wires, ansatz)]
        for layer, hole in enumerate(call.holes, start=1):
            inner_places = _place(hole, own)
            for inner in hole:
                words += _words(program, inner, inner_places)
            words.append(Word(f"{call.name}.{layer}/{len(wires)}", wires, ansatz))
    else:
        box = program.boxes.get((call.name, len(wires)), program.boxes[call.name, len(call.arguments)])
        words = [Word(f"{call.name}/{len(wires)}", wires, box.ansatz or program.ansatz, box.ancillas)]
    return _inverted(words) if call.inverse else words


def _place(hole: Block, frame: Mapping[_Mention, str]) -> dict[_Mention, str]:
    """The frame wire that each mention in a hole takes. Those left over are missing."""
    mentions = dict.fromkeys(mention for call in hole for mention in _mentions(call))
    places = {mention: frame[mention] for mention in mentions if mention in frame}
    others = [mention for mention in mentions if mention not in frame]
    free = [wire for wire in frame.values() if wire not in places.values()]
    return places | dict(zip(others, free, strict=False))
