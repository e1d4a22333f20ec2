"""Putting statements together. Here a frame always lists its wires, even where source need not."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from qdcc.language.printer import Block, Call
from qdcc.readers.english.tree import Unreadable
from qdcc.support import limits

# Wires that are filled in later. No word has a space in it, so none can take these names.
SUBJECT, OTHER, ANSWER = "the subject", "each other", "the answer"

# A frame's name fixes its number of holes. These words have two, and any other word has one.
_LINKS = (
    "or",
    "nor",
    "but",
    "yet",
    "if",
    "because",
    "although",
    "unless",
    "whereas",
    "when",
    "whenever",
    "while",
    "in_order_to",
)


class Group(NamedTuple):
    """The wires that a noun phrase stands for."""

    wires: tuple[str, ...]
    link: str = "and"


def box(name: str, *wires: str) -> Block:
    return (Call(name, wires),)


def frame(name: str, hole: Block, before: Iterable[str] = (), after: Iterable[str] = ()) -> Block:
    """A frame on the wires of its hole, and on any others."""
    wires = tuple(dict.fromkeys([*before, *wires_of(hole), *after]))
    return (Call(f"{name}_alone" if name in _LINKS else name, wires, (hole,)),)


def link(name: str, first: Block, second: Block) -> Block:
    """Two clauses and the word between them. "And" is no more than one after the other."""
    if name == "and":
        return first + second
    name = name if name in _LINKS else f"{name}_clause"
    return (Call(name, wires_of(first + second), (first, second)),)


def wires_of(block: Block) -> tuple[str, ...]:
    return tuple(dict.fromkeys(wire for statement in block for wire in statement.wires))


def walk(block: Block) -> Iterator[Call]:
    for statement in block:
        yield statement
        for hole in statement.holes:
            yield from walk(hole)


def depth(block: Block) -> int:
    return max((1 + depth(hole) for statement in block for hole in statement.holes), default=0)


def each(group: Group, said: Callable[[str], Block]) -> Block:
    """What is said of a group is said of each member, so a word has one width however large the group."""
    block = said(group.wires[0])
    if len(group.wires) > 1:
        if len(group.wires) * sum(1 for _ in walk(block)) > (limit := limits.SENTENCE_STATEMENTS):
            raise Unreadable(f"it makes more statements than the limit of {limit:,}", hint=limit.raising)
        for wire in group.wires[1:]:
            block = link(group.link, block, said(wire))
    return block


def applied(name: str, groups: list[Group], wires: tuple[str, ...] = ()) -> Block:
    """A box for each choice of one member from each group."""
    if not groups:
        return box(name, *wires)
    return each(groups[0], lambda wire: applied(name, groups[1:], (*wires, wire)))


def about(subject: Group, block: Block) -> Block:
    """Fill in a predicate's subject."""
    if subject.wires == (SUBJECT,):
        return block
    if OTHER not in wires_of(block):
        return each(subject, lambda wire: renamed(block, {SUBJECT: wire}))

    def mutual(wire: str) -> Block:
        others = Group(tuple(other for other in subject.wires if other != wire) or (wire,))
        return each(others, lambda other: renamed(block, {SUBJECT: wire, OTHER: other}))

    return each(subject, mutual)


def renamed(block: Block, names: Mapping[str, str]) -> Block:
    return tuple(
        Call(name, tuple([names.get(wire, wire) for wire in wires]), tuple([renamed(h, names) for h in holes]))
        for name, wires, holes, _ in block
    )


def finished(block: Block) -> Block:
    """A wire may be named twice only in a hole, so a box that does so goes in the frame `self`."""
    done = []
    for statement in block:
        wires = tuple(dict.fromkeys(statement.wires))
        if statement.holes:
            statement = Call(statement.name, wires, tuple(map(finished, statement.holes)))
        elif len(wires) < len(statement.wires):
            statement = Call("self", wires, ((statement,),))
        done.append(statement)
    return tuple(done)
