"""Building a `circuit` declaration in Python.

A circuit is written once for words of any width, so its qubits and loop counters have no values yet. Python's operators
on them build expressions, which the checker evaluates for each word.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from math import isfinite
from numbers import Integral, Real
from typing import NoReturn

from qdcc.language import printer
from qdcc.support.diagnostics import UsageError

_QUBITS = "q"


@dataclass(frozen=True, eq=False)
class Expression:
    """A number, an angle or some qubits in the circuit language."""

    source: str
    is_compound: bool = False
    """Whether it needs brackets to be part of another expression."""

    __array_ufunc__ = None  # so that a NumPy number on the left of an operator defers to this class

    @property
    def size(self) -> Expression:
        """The number of these qubits."""
        return Expression(f"len({self.source})")

    def __getitem__(self, index: Value | slice) -> Expression:
        if not isinstance(index, slice):
            return Expression(f"{_operand(self)}[{_expression(index).source}]")
        if index.step is not None:
            raise UsageError("a slice of qubits has no step")
        start = 0 if index.start is None else index.start
        stop = self.size if index.stop is None else index.stop
        return Expression(f"{_operand(self)}[{_range(start, stop)}]")

    def __neg__(self) -> Expression:
        return Expression(f"-{_operand(self)}", is_compound=True)

    def __add__(self, other: Value) -> Expression:
        return _binary(self, "+", other)

    def __radd__(self, other: float) -> Expression:
        return _binary(other, "+", self)

    def __sub__(self, other: Value) -> Expression:
        return _binary(self, "-", other)

    def __rsub__(self, other: float) -> Expression:
        return _binary(other, "-", self)

    def __mul__(self, other: Value) -> Expression:
        return _binary(self, "*", other)

    def __rmul__(self, other: float) -> Expression:
        return _binary(other, "*", self)

    def __truediv__(self, other: Value) -> Expression:
        return _binary(self, "/", other)

    def __rtruediv__(self, other: float) -> Expression:
        return _binary(other, "/", self)

    def __floordiv__(self, other: Value) -> Expression:
        return _binary(self, "//", other)

    def __rfloordiv__(self, other: float) -> Expression:
        return _binary(other, "//", self)

    def __mod__(self, other: Value) -> Expression:
        return _binary(self, "%", other)

    def __rmod__(self, other: float) -> Expression:
        return _binary(other, "%", self)

    def __eq__(self, other: Value) -> Expression:  # type: ignore[override]
        return _binary(self, "==", other)

    def __ne__(self, other: Value) -> Expression:  # type: ignore[override]
        return _binary(self, "!=", other)

    def __lt__(self, other: Value) -> Expression:
        return _binary(self, "<", other)

    def __le__(self, other: Value) -> Expression:
        return _binary(self, "<=", other)

    def __gt__(self, other: Value) -> Expression:
        return _binary(self, ">", other)

    def __ge__(self, other: Value) -> Expression:
        return _binary(self, ">=", other)

    def __bool__(self) -> NoReturn:
        raise UsageError(f"`{self.source}` has no value yet, so Python cannot test it; use the circuit's `when`")

    def __iter__(self) -> NoReturn:
        raise UsageError(f"`{self.source}` has no value yet, so Python cannot loop over it; use the circuit's `loop`")

    def __index__(self) -> NoReturn:
        raise UsageError(f"`{self.source}` has no value yet, so Python cannot count with it; use the circuit's `loop`")

    def __len__(self) -> NoReturn:
        raise UsageError(f"`{self.source}` has no value yet, so Python cannot take its length; use its `size`")


Value = Expression | float


class CircuitBuilder:
    """A circuit that takes instructions one by one. `ProgramBuilder.circuit` makes one."""

    def __init__(self, name: str, defaults: Mapping[str, float | None]) -> None:
        self.name = name
        self.qubits = Expression(_QUBITS)
        self.parameters = {parameter: Expression(printer.identifier(parameter)) for parameter in defaults}
        self._formals = [_QUBITS, *(_formal(parameter, default) for parameter, default in defaults.items())]
        self._numbers = count(1)  # for the names of angles and counters
        self._lines: list[str] = []
        self._depth = 0
        self._end_of_branch: int | None = None
        """The number of lines when the latest `when` ended, which only then may get an `otherwise`."""

    @property
    def source(self) -> str:
        return printer.circuit(self.name, self._lines, self._formals)

    def __call__(self, /, *arguments: float, **named: float) -> Expression:
        """This circuit as an ansatz, with values for its parameters."""
        return Expression(_invocation(self.name, arguments, named))

    def apply(self, name: str | CircuitBuilder, /, *arguments: Value, **named: Value) -> None:
        """Add a gate, whose angle comes before its qubits, or run a circuit on some qubits."""
        if not arguments and not named:
            raise UsageError("`apply` needs the qubits to act on")
        self._add(_invocation(name.name if isinstance(name, CircuitBuilder) else name, arguments, named))

    def angle(self) -> Expression:
        """A new trainable angle, which several gates may share. In a loop, each iteration has its own."""
        name = self._new_name("angle")
        self._add(f"let {name} = ?")
        return Expression(name)

    def wire(self, index: Value) -> Expression:
        """The qubits of one of the word's wires."""
        return Expression(_invocation("wire", [index], {}))

    @contextmanager
    def loop(self, start: Value, stop: Value) -> Iterator[Expression]:
        """The instructions in the `with` block run with a counter from `start` up to `stop` - 1."""
        counter = self._new_name("i")
        with self._block(f"for {counter} in {_range(start, stop)}"):
            yield Expression(counter)

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """The instructions in the `with` block run only if the condition holds."""
        with self._block(f"if {_expression(condition).source}"):
            yield
        self._end_of_branch = len(self._lines)

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """The instructions in the `with` block run only if those of the `when` just before it do not."""
        if self._end_of_branch != len(self._lines):
            raise UsageError("`otherwise` must come straight after the block of a `when`")
        self._end_of_branch = None
        self._lines.pop()  # the closing brace, which shares its line with `else`
        with self._block("} else"):
            yield

    @contextmanager
    def _block(self, heading: str) -> Iterator[None]:
        self._add(f"{heading} {{")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            self._add("}")

    def _add(self, line: str) -> None:
        self._lines.append(printer.INDENT * self._depth + line)

    def _new_name(self, stem: str) -> str:
        names = (f"{stem}{number}" for number in self._numbers)
        return next(name for name in names if name not in self.parameters)


def _expression(value: object) -> Expression:
    if isinstance(value, Expression):
        return value
    if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
        raise UsageError(f"a circuit takes finite numbers and its own expressions, not `{value!r}`")
    number = int(value) if isinstance(value, Integral) else float(value)
    return Expression(str(number))


def _operand(value: Value) -> str:
    expression = _expression(value)
    return f"({expression.source})" if expression.is_compound else expression.source


def _binary(left: Value, operator: str, right: Value) -> Expression:
    return Expression(f"{_operand(left)} {operator} {_operand(right)}", is_compound=True)


def _range(start: Value, stop: Value) -> str:
    return f"{_operand(start)}..{_operand(stop)}"


def _formal(name: str, default: float | None) -> str:
    return printer.identifier(name) + ("" if default is None else f" = {_expression(default).source}")


def _invocation(name: str, arguments: Iterable[Value], named: Mapping[str, Value]) -> str:
    keywords = {keyword: _expression(value).source for keyword, value in named.items()}
    return printer.invocation(name, *(_expression(value).source for value in arguments), **keywords)
