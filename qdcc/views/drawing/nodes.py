"""What a text or a diagram has to show, before any of it has a place."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from qdcc.ir.diagram import Diagram, Op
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


def of_diagram(diagram: Diagram, grey: bool) -> Figure:
    kept = {id(step) for step in (light_cone(diagram) if grey else diagram).steps}
    nodes = []
    for step in diagram.steps:
        label = step.word.key + "†" * step.inverse if step.word else "measure" * (step.op is Op.MEASURE)
        nodes.append(Node(_OPS[step.op], label, step.wires, id(step) not in kept))
    loose = {wire for node in nodes for wire in node.wires}
    loose -= {wire for node in nodes if node.kind in CLOSING for wire in node.wires}
    nodes += [Node("discard", "", (wire,), grey) for wire in sorted(loose)]
    return Figure(tuple(wire.name for wire in diagram.wires), tuple(nodes))


def of_passage(passage: Passage, observed: Collection[str] | None = None, nested: bool = True) -> Figure:
    """With `observed`, what reaches neither those wires nor a test is dropped.

    This reads the sandwich's actions, so a box is drawn on the wires that it really gets.
    """
    callees = dict(_callees(passage.statements)) if nested else {}
    actions = passage.actions
    drops = [False] * len(actions) if observed is None else outside_cone(actions, observed)
    names: list[str] = []
    opened: dict[str, int] = {}
    top: list[Node] = []
    frames: list[tuple[Span, list[list[Node]]]] = []
    """The frames that have begun, with their holes so far."""

    for (what, on, inverse, span), dropped in zip(actions, drops, strict=True):
        label, kind = (what.key, "box") if isinstance(what, Word) else (what.value, _PREDEFINED[what])
        if what is Predefined.TEST:
            label, on = on[-1], on[:1]
        for name in on:
            if name not in opened:
                opened[name] = len(names)
                names.append(name)
                top += [Node("state", name, (opened[name],), dropped)] * (kind != "cap")
        wires = tuple([opened.pop(name) if kind in CLOSING else opened[name] for name in on])
        callee = callees.get(span)
        node = Node(kind, (callee.name if callee else label) + "†" * inverse, wires, dropped)  # type: ignore[arg-type]
        if isinstance(callee, Frame):  # no text reaches itself, so a frame's span cannot stand within that frame
            if not frames or frames[-1][0] != span:
                frames.append((span, []))
            if len(frames[-1][1]) < len(callee.parameters):
                frames[-1][1].append([])
                continue
            node = node._replace(kind="frame", body=tuple(_hole(hole, node) for hole in frames.pop()[1]))
        (frames[-1][1][-1] if frames else top).append(node)
    top += [Node("output", n, (wire,), observed is not None and n not in observed) for n, wire in opened.items()]
    return Figure(tuple(names), tuple(top))


def outside_cone(actions: Sequence[Action], observed: Collection[str]) -> list[bool]:
    """Whether the pass `light_cone` drops each action. Here wires have names, and a swap is still a statement."""
    live, drops = set(observed), []
    for what, names, _, _ in reversed(actions):
        wires = set(names[:1] if what is Predefined.TEST else names)
        drops.append(what is Predefined.DISCARD or (what not in (Predefined.TEST, Predefined.CUP) and not live & wires))
        if what is Predefined.SWAP:
            live ^= wires if len(live & wires) == 1 else set()
        elif what in (Predefined.CAP, Predefined.DISCARD):
            live -= wires
        elif not drops[-1]:
            live |= wires
    return drops[::-1]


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
