"""The circuits in scope, and the faults in them that do not depend on a word's width."""

from collections.abc import Iterable, Sequence
from functools import cache

from qdcc.ir.gates import SIGNATURES
from qdcc.language.check import messages
from qdcc.language.check.checked import Ansatz
from qdcc.language.check.names import Names
from qdcc.language.syntax import tree
from qdcc.language.syntax.modules import standard_source
from qdcc.language.syntax.parser import parse
from qdcc.support import limits
from qdcc.support.diagnostics import Report, counted, did_you_mean, listed

FUNCTIONS = ("len", "wire")


@cache
def _standard() -> dict[str, tree.CircuitDeclaration]:
    declarations = parse(standard_source("ansatz"), Report())
    return {d.name.text: d for d in declarations if isinstance(d, tree.CircuitDeclaration)}


def is_standard(name: tree.Name) -> bool:
    return name.span.source is _standard()["euler"].name.span.source


class Circuits:
    """A program's own circuits hide the standard ones, except from the standard ones themselves."""

    def __init__(self, declarations: Sequence[tree.Declaration], names: Names) -> None:
        own = [d for d in declarations if isinstance(d, tree.CircuitDeclaration)]
        self._names = names
        self._all = _standard() | names.unique("circuit", ((d.name, d) for d in own))
        self._broken = {circuit.name for circuit in own if not self._is_sound(circuit)}
        usual = self._all["sim4"]
        is_complete = all(formal.default for formal in usual.formals[1:])
        self.default: Ansatz | None = Ansatz.of(usual if is_complete else _standard()["sim4"], {})
        """The ansatz of a program that sets none."""

    def find(self, name: tree.Name, kind: str = "circuit", also: Iterable[str] = ()) -> tree.CircuitDeclaration | None:
        scope = _standard() if is_standard(name) else self._all
        if name.text not in scope:
            known = [*also, *scope]
            self._names.unknown(messages.UNKNOWN_CIRCUIT, name, known, kind=kind, known=listed(known, 40))
        return scope.get(name.text)

    def is_broken(self, circuit: tree.CircuitDeclaration) -> bool:
        return circuit.name in self._broken

    def bind(self, call: tree.Invoke, formals: Sequence[tree.Formal]) -> dict[str, tree.Expression] | None:
        """The expression that a call gives each parameter, in the order written."""
        known = [formal.name.text for formal in formals]
        bound: dict[str, tree.Expression] = {}
        for position, (keyword, value) in enumerate(call.arguments):
            if keyword and keyword.text not in known:
                fields = {"name": call.name.text, "keyword": keyword.text, "known": listed(known) or "none"}
                hint = did_you_mean(keyword.text, known)
                self._names.report.add(messages.UNKNOWN_ARGUMENT.at(keyword.span, hint=hint, **fields))
                return None
            if keyword or position < len(known):
                bound[keyword.text if keyword else known[position]] = value
        if len(bound) == len(call.arguments) and all(f.default or f.name.text in bound for f in formals):
            return bound
        names = f"each of {listed(known)}" if len(known) > 1 else listed(known)
        self._wrong_arguments(call, f"one value for {names}" if known else "no arguments")
        return None

    def _is_sound(self, circuit: tree.CircuitDeclaration) -> bool:
        formals = self._names.unique("parameter", ((formal.name, formal) for formal in circuit.formals))
        scope, sound = {"pi"}, len(formals) == len(circuit.formals)
        for name, default in circuit.formals:
            sound &= default is None or self.check_expression(default, scope)
            scope.add(name.text)
        return self._check_block(circuit.body, scope, 0) and sound

    def _check_block(self, block: Iterable[tree.Instruction], outer: set[str], depth: int) -> bool:
        scope, sound = set(outer), True
        for instruction in block:
            match instruction:
                case tree.Let(name, value):
                    sound &= self.check_expression(value, scope, depth)
                    scope.add(name.text)
                case tree.Invoke():
                    sound &= self._check_call(instruction)
                    for argument in instruction.arguments:
                        sound &= self.check_expression(argument.value, scope, depth)
                case tree.Branch(condition, then, otherwise):
                    sound &= self.check_expression(condition, scope, depth)
                    sound &= depth <= limits.NESTING and self._check_block(then, scope, depth + 1)
                    sound &= depth <= limits.NESTING and self._check_block(otherwise, scope, depth + 1)
                case tree.Loop(name, over, body):
                    sound &= self.check_expression(over, scope, depth)
                    sound &= depth <= limits.NESTING and self._check_block(body, scope | {name.text}, depth + 1)
        return sound

    def _check_call(self, call: tree.Invoke) -> bool:
        if call.name.text in SIGNATURES:
            angles, qubits = SIGNATURES[call.name.text]
            wanted = counted(qubits, "qubit")
            return self._has_arguments(call, angles + qubits, f"an angle and {wanted}" if angles else wanted)
        circuit = self.find(call.name, "gate or circuit", SIGNATURES)
        return circuit is not None and self.bind(call, circuit.formals) is not None

    def check_expression(self, expression: tree.Expression, scope: set[str], depth: int = 0) -> bool:
        if depth > limits.NESTING:
            self._names.report.add(messages.CIRCUIT_TOO_DEEP.at(expression.span, limit=limits.NESTING))
            return False
        match expression:
            case tree.Name(text) if text not in scope:
                self._names.unknown(messages.UNKNOWN_VARIABLE, expression, sorted(scope))
                return False
            case tree.Binary(_, left, right):
                return self.check_expression(left, scope, depth + 1) and self.check_expression(right, scope, depth + 1)
            case tree.Invoke(name) if name.text not in FUNCTIONS:
                self._names.unknown(messages.UNKNOWN_CIRCUIT, name, FUNCTIONS, kind="function", known=listed(FUNCTIONS))
                return False
            case tree.Invoke(_, arguments):
                sound = self._has_arguments(expression, 1, "one argument")
                return sound and self.check_expression(arguments[0].value, scope, depth + 1)
        return True

    def _has_arguments(self, call: tree.Invoke, count: int, wanted: str) -> bool:
        sound = len(call.arguments) == count and not any(argument.keyword for argument in call.arguments)
        if not sound:
            self._wrong_arguments(call, wanted)
        return sound

    def _wrong_arguments(self, call: tree.Invoke, wanted: str) -> None:
        self._names.report.add(messages.WRONG_ARGUMENTS.at(call.span, name=call.name.text, wanted=wanted))
