"""Running a circuit of the language on a word's qubits, to get the word's gates."""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import pi
from typing import Any

from qdcc.ir.gates import SIGNATURES, Affine, Angle, Gate
from qdcc.ir.word import Template
from qdcc.language.check import messages
from qdcc.language.check.checked import Ansatz
from qdcc.language.check.circuits import Circuits
from qdcc.language.syntax import tree
from qdcc.support import limits
from qdcc.support.diagnostics import Message, QdccError, Span, counted

Qubits = tuple[int, ...]
Value = float | Affine | Qubits | range
Scope = dict[str, Value]

_LARGEST = 1e15  # whole numbers up to here are exact as floats
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Interpreter:
    """Runs circuits that `Circuits` has checked. `context` tells a reader of an error which word was being made."""

    def __init__(self, circuits: Circuits, context: str = "", wires: Sequence[int] = ()) -> None:
        self._circuits, self._context = circuits, context
        self._wires = [tuple(range(end - size, end)) for size, end in zip(wires, accumulate(wires), strict=True)]
        self._gates: list[Gate] = []
        self._angles = self._steps = 0

    def template(self, ansatz: Ansatz, qubits: int) -> Template:
        first = ansatz.circuit.formals[0].name.text
        self._call(ansatz.circuit, {**ansatz.arguments, first: tuple(range(qubits))}, 0)
        return Template(tuple(self._gates), self._angles)

    def constant(self, expression: tree.Expression) -> float:
        return self._number(self._value(expression, {"pi": pi}), expression.span)

    # Instructions

    def _call(self, circuit: tree.CircuitDeclaration, arguments: Scope, depth: int) -> None:
        if self._circuits.is_broken(circuit):
            raise QdccError([])  # its faults are already reported
        scope: Scope = {"pi": pi, **arguments}
        for name, default in circuit.formals:
            if default and name.text not in arguments:
                scope[name.text] = self._value(default, scope)
        self._run(circuit.body, scope, depth + 1, circuit.name.span)

    def _run(self, block: Iterable[tree.Instruction], scope: Scope, depth: int, span: Span) -> None:
        self._step(span)
        if depth > limits.NESTING:
            raise messages.CIRCUIT_TOO_DEEP.error(span, limit=limits.NESTING)
        for instruction in block:
            self._step(span)
            match instruction:
                case tree.Invoke(name) if name.text in SIGNATURES:
                    self._gates.append(self._gate(instruction, scope))
                case tree.Invoke(name):
                    circuit = self._circuits.find(name)
                    assert circuit
                    bound = self._circuits.bind(instruction, circuit.formals) or {}
                    self._call(circuit, {formal: self._value(bound[formal], scope) for formal in bound}, depth)
                case tree.Let(name, value):
                    scope[name.text] = self._value(value, scope)
                case tree.Branch(condition, then, otherwise):
                    holds = self._number(self._value(condition, scope), condition.span)
                    self._run(then if holds else otherwise, dict(scope), depth + 1, condition.span)
                case tree.Loop(name, over, body):
                    if not isinstance(turns := self._value(over, scope), range):
                        raise self._wrong_type(over.span, "a range such as `0..3`", turns)
                    self._step(over.span, len(turns))
                    for turn in turns:
                        self._run(body, {**scope, name.text: turn}, depth + 1, over.span)

    def _step(self, span: Span, count: int = 1) -> None:
        self._steps += count
        if self._steps > limits.CIRCUIT_STEPS:
            raise self._error(messages.CIRCUIT_TOO_LONG, span, limit=limits.CIRCUIT_STEPS)

    def _gate(self, call: tree.Invoke, scope: Scope) -> Gate:
        count = SIGNATURES[call.name.text][0]
        values = [(self._value(argument.value, scope), argument.value.span) for argument in call.arguments]
        angles = tuple(self._angle(*value) for value in values[:count])
        qubits = tuple(self._qubit(*value) for value in values[count:])
        if len(set(qubits)) < len(qubits):
            raise self._error(messages.QUBIT_TWICE, call.span, name=call.name.text)
        return Gate(call.name.text, qubits, angles)

    # Expressions

    def _value(self, expression: tree.Expression, scope: Scope) -> Value:
        match expression:
            case tree.Name(text):
                return scope[text]
            case tree.Number(value, span):
                return self._bounded(value, span)
            case tree.Trainable():
                self._angles += 1
                return Affine(0.0, ((self._angles - 1, 1.0),))
            case tree.Binary(_, left, right):
                self._steps += 1  # the next instruction holds this to the limit
                return self._binary(expression, self._value(left, scope), self._value(right, scope))
        inner = expression.arguments[0].value
        if expression.name.text == "len":
            return len(self._qubits(self._value(inner, scope), inner.span))
        index = self._whole(self._value(inner, scope), inner.span)
        if not 0 <= index < len(self._wires):
            raise self._error(messages.OUT_OF_RANGE, inner.span, index=index, size=counted(len(self._wires), "wire"))
        return self._wires[index]

    def _binary(self, node: tree.Binary, left: Value, right: Value) -> Value:
        if node.operator == "..":
            return range(self._whole(left, node.left.span), self._whole(right, node.right.span))
        if node.operator == "[]":
            return self._select(self._qubits(left, node.left.span), right, node.right.span)
        if isinstance(left, Affine) or isinstance(right, Affine):
            return self._linear(node, self._angle(left, node.left.span), self._angle(right, node.right.span))
        return self._arithmetic(node, self._number(left, node.left.span), self._number(right, node.right.span))

    def _arithmetic(self, node: tree.Binary, left: float, right: float) -> float:
        if right == 0 and node.operator in ("/", "//", "%"):
            raise self._error(messages.BAD_ARITHMETIC, node.span, cause="it divides by zero")
        return self._bounded(_OPERATORS[node.operator](left, right), node.span)

    def _linear(self, node: tree.Binary, left: Angle, right: Angle) -> Angle:
        a, b = (side if isinstance(side, Affine) else Affine(side, ()) for side in (left, right))
        self._step(node.span, len(a.terms) + len(b.terms))
        if node.operator in ("+", "-"):
            ours, theirs = dict(a.terms), dict(b.terms)
            terms = {i: self._arithmetic(node, ours.get(i, 0.0), theirs.get(i, 0.0)) for i in ours | theirs}
            return Affine(self._arithmetic(node, a.constant, b.constant), tuple(terms.items()))
        if node.operator == "*" and not a.terms:
            a, b = b, a
        if node.operator not in ("*", "/") or b.terms:
            raise self._error(messages.NOT_LINEAR, node.span)
        scaled = tuple((i, self._arithmetic(node, factor, b.constant)) for i, factor in a.terms)
        return Affine(self._arithmetic(node, a.constant, b.constant), scaled)

    def _select(self, qubits: Qubits, which: Value, span: Span) -> Qubits:
        if isinstance(which, range):
            start, stop, shown = which.start, which.stop, f"{which.start}..{which.stop}"
        else:
            start = self._whole(which, span)
            stop, shown = start + 1, str(start)
        if not 0 <= start <= stop <= len(qubits):
            raise self._error(messages.OUT_OF_RANGE, span, index=shown, size=counted(len(qubits), "qubit"))
        return qubits[start:stop]

    # Types

    def _bounded(self, value: float, span: Span) -> float:
        if abs(value) > _LARGEST:
            raise self._error(messages.BAD_ARITHMETIC, span, cause="it is too large")
        return value

    def _number(self, value: Value, span: Span) -> float:
        if isinstance(value, Affine | tuple | range):
            raise self._wrong_type(span, "a number", value)
        return value

    def _whole(self, value: Value, span: Span) -> int:
        if isinstance(value, Affine | tuple | range) or value != int(value):
            raise self._wrong_type(span, "a whole number", value)
        return int(value)

    def _angle(self, value: Value, span: Span) -> Angle:
        if isinstance(value, tuple | range):
            raise self._wrong_type(span, "an angle", value)
        return value if isinstance(value, Affine) else float(value)

    def _qubits(self, value: Value, span: Span) -> Qubits:
        if not isinstance(value, tuple):
            raise self._wrong_type(span, "qubits", value)
        return value

    def _qubit(self, value: Value, span: Span) -> int:
        if not isinstance(value, tuple) or len(value) != 1:
            raise self._wrong_type(span, "one qubit", value)
        return value[0]

    def _wrong_type(self, span: Span, wanted: str, value: Value) -> QdccError:
        match value:
            case Affine():
                found = "a trainable angle"
            case tuple():
                found = counted(len(value), "qubit")
            case range():
                found = "a range"
            case _:
                found = f"the number {value:g}"
        return self._error(messages.WRONG_TYPE, span, wanted=wanted, found=found)

    def _error(self, message: Message, span: Span, **fields: Any) -> QdccError:
        return message.error(span, context=self._context, **fields)
