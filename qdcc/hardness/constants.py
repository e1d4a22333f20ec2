"""Working out an OpenQASM 3 program's constants and `for` loops, which Qiskit's importer does not read.

The syntax tree that is left means the same. Each size in it is a number within the limits.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import fields
from typing import Any, TypeGuard

from openqasm3 import ast

from qdcc.hardness.messages import NO_VALUE, TOO_LARGE
from qdcc.support import limits

Scope = Mapping[str, Any]
"""The expression that each name stands for."""

_BUILT_IN = {"pi": math.pi, "π": math.pi, "tau": math.tau, "τ": math.tau, "euler": math.e, "ℇ": math.e}
_OPERATORS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
    "log": math.log,
    "ln": math.log,
    "floor": math.floor,
    "ceiling": math.ceil,
}
_LARGEST_INTEGER = 2**53  # that a float holds exactly


def without_constants(statements: Iterable[Any], path: str, is_qasm2: bool) -> list[Any]:
    """With `is_qasm2`, integers divide as reals. A fault is a `ValueError` that starts with its line and column."""
    scope = {name: ast.FloatLiteral(value) for name, value in _BUILT_IN.items()}
    return list(_Evaluator(path, is_qasm2).block(statements, scope))


class _Evaluator:
    def __init__(self, path: str, is_qasm2: bool) -> None:
        self._path, self._is_qasm2 = path, is_qasm2
        self._totals: Counter[str] = Counter()

    def block(self, statements: Iterable[Any], outer: Scope) -> Iterator[Any]:
        scope = dict(outer)
        for statement in statements:
            self._count("statements, once its loops are written out", 1, limits.QASM_GATES)
            match statement:
                case ast.ConstantDeclaration() | ast.ClassicalDeclaration() if _declares_number(statement):
                    # The importer refuses assignments, so a variable is as constant as a `const`.
                    scope[statement.identifier.name] = self._declared(statement, scope)
                case ast.IODeclaration(io_identifier=ast.IOKeyword.input):
                    raise NO_VALUE.error(path=self._path, name=statement.identifier.name)
                case ast.IODeclaration():
                    output = _placed(ast.ClassicalDeclaration(statement.type, statement.identifier, None), statement)
                    yield from self.block([output], scope)
                case ast.ForInLoop():
                    for value in self._values(statement, scope):
                        self._count("turns of its loops", 1, limits.QASM_GATES)
                        yield from self.block(statement.block, {**scope, statement.identifier.name: value})
                case ast.QuantumGateDefinition():
                    yield self._definition(statement, scope)
                case _:
                    yield self._sized(self._evaluated(statement, scope))

    def _declared(self, declaration: Any, scope: Scope) -> Any:
        value = self._number(declaration.init_expression, scope, declaration)
        if isinstance(declaration.type, ast.AngleType):
            return ast.FloatLiteral(value % math.tau)
        if isinstance(declaration.type, ast.FloatType):
            return ast.FloatLiteral(float(value))
        return ast.IntegerLiteral(int(value))

    def _values(self, loop: Any, scope: Scope) -> Iterable[Any]:
        over = loop.set_declaration
        if isinstance(over, ast.DiscreteSet):
            return [_literal(self._number(value, scope, loop)) for value in over.values]
        if isinstance(over, ast.RangeDefinition):
            parts = over.start, over.end, over.step or ast.IntegerLiteral(1)
            start, end, step = (int(self._number(part, scope, loop)) for part in parts)
            if step:  # a range includes its end
                return map(ast.IntegerLiteral, range(start, end + (1 if step > 0 else -1), step))
        raise _fault(loop, "a loop must run over a set of numbers, or a range whose step is not 0")

    def _definition(self, gate: Any, scope: Scope) -> Any:
        """The importer binds a gate's parameters in alphabetical order, so they get names that sort as declared."""
        renamed = {old.name: ast.Identifier(f"parameter {place:09}") for place, old in enumerate(gate.arguments)}
        qubits = {qubit.name: qubit for qubit in gate.qubits}
        body = list(self.block(gate.body, {**scope, **renamed, **qubits}))
        return _placed(ast.QuantumGateDefinition(gate.name, list(renamed.values()), gate.qubits, body), gate)

    def _evaluated(self, node: Any, scope: Scope) -> Any:
        """A copy in which each constant expression is a literal."""
        if isinstance(node, list):
            return [self._evaluated(item, scope) for item in node]
        if isinstance(node, ast.Identifier) and node.name in scope:
            return _placed(copy(scope[node.name]), node)
        if not isinstance(node, ast.QASMNode):
            return node
        result = copy(node)
        for name in (field.name for field in fields(node)):
            part = getattr(node, name)
            if name in ("if_block", "else_block", "block", "body"):
                setattr(result, name, list(self.block(part, scope)))
            elif name not in ("name", "identifier"):
                setattr(result, name, self._evaluated(part, scope))
        try:
            return _placed(self._folded(result), node)
        except (ArithmeticError, ValueError):
            raise _fault(node, "this is not a finite number") from None

    def _folded(self, node: Any) -> Any:
        match node:
            case ast.UnaryExpression(op=sign, expression=value) if sign.name == "-" and _is_number(value):
                return _literal(-value.value)
            case ast.FunctionCall(name=name, arguments=[value]) if name.name in _FUNCTIONS and _is_number(value):
                return _literal(_FUNCTIONS[name.name](value.value))
            case ast.BinaryExpression(op=sign, lhs=left, rhs=right) if _is_number(left) and _is_number(right):
                if sign.name in _OPERATORS:
                    return _literal(self._arithmetic(sign.name, left.value, right.value))
            case ast.BinaryExpression(op=sign, lhs=ast.IndexExpression(index=[ast.IntegerLiteral()]) as bit, rhs=value):
                if sign.name in ("==", "!=") and _is_number(value) and value.value in (0, 1):
                    # The importer compares one bit only with `true` or `false`.
                    return ast.BinaryExpression(sign, bit, ast.BooleanLiteral(bool(value.value)))
        return node

    def _arithmetic(self, sign: str, left: float, right: float) -> float:
        value = _OPERATORS[sign](left, right)
        is_whole = isinstance(left, int) and isinstance(right, int) and not self._is_qasm2
        return int(value) if is_whole and not (sign == "**" and right < 0) else value

    def _number(self, expression: Any, scope: Scope, statement: Any) -> float:
        literal = self._evaluated(expression, scope)
        if not _is_number(literal):
            raise _fault(statement, "this needs a number that is known before the circuit runs")
        return literal.value

    def _sized(self, statement: Any) -> Any:
        """Refuse sizes that the importer would allocate before anything could count them."""
        match statement:
            case ast.QubitDeclaration(size=size) if size:
                self._count("qubits", self._number(size, {}, statement), limits.QASM_QUBITS)
            case ast.ClassicalDeclaration(type=ast.BitType(size=size)) if size:
                self._count("bits", self._number(size, {}, statement), limits.QASM_GATES)
            case ast.QuantumGate(modifiers=modifiers) | ast.QuantumPhase(modifiers=modifiers):
                counts = [each.argument for each in modifiers if each.argument and "ctrl" in each.modifier.name]
                if any(self._number(count, {}, statement) > len(statement.qubits) for count in counts):
                    raise _fault(statement, "this gate has more controls than qubits")
        return statement

    def _count(self, things: str, more: float, limit: limits.Limit) -> None:
        self._totals[things] += max(0, int(more))
        if self._totals[things] > limit:
            raise TOO_LARGE.error(path=self._path, limit=limit, things=things)


def _declares_number(declaration: Any) -> bool:
    """An angle of so many bits is left out, since it would need rounding."""
    is_plain_angle = isinstance(declaration.type, ast.AngleType) and declaration.type.size is None
    return is_plain_angle or isinstance(declaration.type, ast.IntType | ast.UintType | ast.FloatType)


def _is_number(node: Any) -> TypeGuard[ast.IntegerLiteral | ast.FloatLiteral]:
    return isinstance(node, ast.IntegerLiteral | ast.FloatLiteral)


def _literal(value: float) -> Any:
    if not math.isfinite(value):
        raise OverflowError
    if isinstance(value, int) and abs(value) <= _LARGEST_INTEGER:
        return ast.IntegerLiteral(value)
    return ast.FloatLiteral(float(value))


def _placed(node: Any, original: Any) -> Any:
    node.span = original.span
    return node


def _fault(node: Any, cause: str) -> ValueError:
    return ValueError(f"{node.span.start_line},{node.span.start_column}: {cause}" if node.span else cause)
