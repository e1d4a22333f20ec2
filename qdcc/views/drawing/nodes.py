"""What a text or a diagram has to show, before any of it has a place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

from qdcc.ir.cone import backward_cone
from qdcc.ir.diagram import Diagram, Op, Step
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.ir.word import Word
from qdcc.language.check.checked import Box, Frame, Predefined, Statement
from qdcc.lower.program import Passage
from qdcc.lower.sandwich import Action
from qdcc.support.diagnostics import Span

Kind = Literal["state", "cap", "box", "frame", "hole", "effect", "cup", "discard", "output"]
OPENING, CLOSING = ("state", "cap"), ("effect", "cup", "discard", "output")

_OPS: dict[Op, Kind] = {
    Op.PREPARE: "state",
    Op.APPLY: "box",
    Op.CAP: "cap",
    Op.CUP: "cup",
    Op.TEST: "effect",
    Op.MEASURE: "effect",
}
_PREDEFINED: dict[Predefined, Kind] = {
    Predefined.SWAP: "box",
    Predefined.CAP: "cap",
    Predefined.CUP: "cup",
    Predefined.TEST: "effect",
    Predefined.DISCARD: "discard",
}


class Node(NamedTuple):
    kind: Kind
    label: str
    wires: tuple[int, ...]
    dropped: bool = False
    body: tuple[Node, ...] = ()
    """A frame's holes, or a hole's contents."""


class Figure(NamedTuple):
    """Each wire is opened by one node and closed by one."""

    names: tuple[str, ...]
    nodes: tuple[Node, ...]


class _OpenFrame(NamedTuple):
    """A frame that has begun, with the contents of its holes so far."""

    span: Span
    holes: list[list[Node]]


def of_diagram(diagram: Diagram, grey: bool) -> Figure:
    """The figure of a diagram. With `grey`, the steps outside the light cone are marked as dropped."""
    kept = {id(step) for step in (light_cone(diagram) if grey else diagram).steps}
    nodes = []
    for step in diagram.steps:
        nodes.append(Node(_OPS[step.op], _step_label(step), step.wires, id(step) not in kept))
    nodes += _discards(nodes, dropped=grey)
    return Figure(tuple(wire.name for wire in diagram.wires), tuple(nodes))


def _step_label(step: Step) -> str:
    if step.word:
        return _label(step.word.key, step.inverse)
    return "measure" if step.op is Op.MEASURE else ""


def _label(name: str, is_inverse: bool) -> str:
    return f"{name}†" if is_inverse else name


def of_passage(passage: Passage, observed: Collection[str] | None = None, nested: bool = True) -> Figure:
    """The figure of a text. With `observed`, what reaches neither those wires nor a test is marked as dropped.

    This reads the sandwich's actions, so a box is drawn on the wires that it really gets.
    """
    callees = dict(_callees(passage.statements)) if nested else {}
    actions = passage.actions
    drops = [False] * len(actions) if observed is None else outside_cone(actions, observed)
    names: list[str] = []
    opened: dict[str, int] = {}
    top: list[Node] = []
    frames: list[_OpenFrame] = []

    for (what, on, inverse, span), dropped in zip(actions, drops, strict=True):
        kind: Kind = "box" if isinstance(what, Word) else _PREDEFINED[what]
        label = what.key if isinstance(what, Word) else what.value
        if what is Predefined.TEST:  # its last name is the noun whose state is tested for
            label, on = on[-1], on[:1]
        for name in on:
            if name not in opened:
                opened[name] = len(names)
                names.append(name)
                if kind != "cap":
                    top.append(Node("state", name, (opened[name],), dropped))
        wires = tuple([opened.pop(name) if kind in CLOSING else opened[name] for name in on])
        callee = callees.get(span)
        node = Node(kind, _label(callee.name if callee else label, inverse), wires, dropped)
        if isinstance(callee, Frame):
            # Each layer of a frame but the last begins a hole. No text reaches itself, so a frame's span cannot
            # stand within that frame.
            if not frames or frames[-1].span != span:
                frames.append(_OpenFrame(span, []))
            holes = frames[-1].holes
            if len(holes) < len(callee.parameters):
                holes.append([])
                continue
            frames.pop()
            node = node._replace(kind="frame", body=tuple(_hole(hole, node) for hole in holes))
        siblings = frames[-1].holes[-1] if frames else top
        siblings.append(node)
    for name, wire in opened.items():
        top.append(Node("output", name, (wire,), dropped=observed is not None and name not in observed))
    return Figure(tuple(names), tuple(top))


def outside_cone(actions: Sequence[Action], observed: Collection[str]) -> list[bool]:
    """Whether each action lies outside the light cone of the tests, and of the wires that end with these names."""
    wire_of: defaultdict[str, int] = defaultdict(count().__next__)
    wires: list[list[int]] = []
    for action in actions:
        names = action.wires[:1] if action.what is Predefined.TEST else action.wires
        wires.append([wire_of[name] for name in names])
        if action.what is Predefined.SWAP:
            wire_of.update(zip(names, reversed(wires[-1]), strict=True))
        elif action.what in (Predefined.TEST, Predefined.CUP, Predefined.DISCARD):
            for name in names:
                del wire_of[name]
    cone = backward_cone(
        range(len(actions)),
        # A swap only exchanges names, so it is in the cone with either wire, and does not bring in the other.
        wires=lambda index: () if actions[index].what is Predefined.SWAP else wires[index],
        targets=lambda index: wires[index],
        observed=[wire_of[name] for name in observed],
        observes=lambda index: actions[index].what in (Predefined.TEST, Predefined.CUP),
    )
    kept = set(cone.operations)
    return [index not in kept for index in range(len(actions))]


def cropped(figure: Figure) -> Figure:
    """The figure without its dropped nodes. A wire is discarded where it leaves the light cone."""
    needed = {wire for node in figure.nodes if not node.dropped for wire in node.wires}
    # A swap is in the cone with either of its wires, and the other must still start somewhere.
    nodes = [
        node._replace(dropped=False)
        for node in figure.nodes
        if not node.dropped or (node.kind in OPENING and not needed.isdisjoint(node.wires))
    ]
    return Figure(figure.names, (*nodes, *_discards(nodes, dropped=False)))


def _discards(nodes: Sequence[Node], dropped: bool) -> list[Node]:
    """A discard for each wire that these nodes leave open."""
    loose = {wire for node in nodes for wire in node.wires}
    loose -= {wire for node in nodes if node.kind in CLOSING for wire in node.wires}
    return [Node("discard", "", (wire,), dropped) for wire in sorted(loose)]


def _hole(contents: list[Node], frame: Node) -> Node:
    """The frame's other wires pass by it. An empty hole takes them all, so that it can be seen."""
    taken = {wire for node in contents for wire in node.wires}
    wires = tuple(wire for wire in frame.wires if wire in taken) or frame.wires
    return Node("hole", "", wires, frame.dropped, tuple(contents))


def _callees(statements: Iterable[Statement]) -> Iterator[tuple[Span, Box | Frame]]:
    for statement in statements:
        if isinstance(statement.callee, Box | Frame):
            yield statement.span, statement.callee
        for hole in statement.holes:
            yield from _callees(hole)
