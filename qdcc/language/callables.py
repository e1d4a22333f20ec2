"""The words and texts of a program that is built in Python. Calling one gives a statement."""

from collections.abc import Iterable
from dataclasses import dataclass

from qdcc.language.printer import Block, Call
from qdcc.support.diagnostics import UsageError


@dataclass(frozen=True)
class Callee:
    """A box or a text, which is called with its wires."""

    name: str

    def __call__(self, *wires: str) -> Call:
        return Call(self.name, names_of(wires))

    def inverse(self) -> Call:
        """The statement that undoes a text without parameters."""
        return self().inverse()


Statements = Call | Callee | Iterable["Statements"]
"""A statement, a text without parameters, or any nesting of lists of these."""


@dataclass(frozen=True)
class FrameCallee:
    """A frame, which is called with the statements of each hole. Without `wires`, it takes those of its holes."""

    name: str

    def __call__(self, *holes: Statements, wires: Iterable[str] = ()) -> Call:
        return Call(self.name, names_of(wires), tuple(map(block_of, holes)))


def block_of(statements: Statements) -> Block:
    if isinstance(statements, Call):
        return (statements,)
    if isinstance(statements, Callee):
        return (statements(),)
    if isinstance(statements, str) or not isinstance(statements, Iterable):
        raise UsageError(f"a statement is a call such as `greets(mina, omar)`, not `{statements!r}`")
    _require_order(statements)
    return tuple(call for each in statements for call in block_of(each))


def name_of(thing: object) -> str:
    """A name, which is given as a string or by what it names."""
    if isinstance(thing, Callee):
        return thing.name
    if not isinstance(thing, str):
        raise UsageError(f"a name is a string, not `{thing!r}`")
    return thing


def names_of(things: Iterable[object]) -> tuple[str, ...]:
    """One string is one name, and not a name for each of its letters."""
    if isinstance(things, str | Callee):
        return (name_of(things),)
    _require_order(things)
    return tuple(map(name_of, things))


def _require_order(things: Iterable[object]) -> None:
    if isinstance(things, set | frozenset):
        raise UsageError("a set has no order, so the program would change from run to run; give a list")
