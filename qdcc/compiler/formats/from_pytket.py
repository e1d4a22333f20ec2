"""Reading the commands of a pytket circuit back into the IR."""

import re
from collections.abc import Mapping
from math import pi
from typing import Any

import pytket
from pytket.circuit import OpType, UnitID

from qdcc.compiler.formats.definitions import body_defining
from qdcc.compiler.formats.tket import OP_TYPES
from qdcc.ir.gates import Affine, Angle, Gate
from qdcc.support.diagnostics import UsageError

_ALIASES = ("r", "u3", "p")  # pytket has one type for each of these and another name of the IR's
_NAMES = {kind: name for name, kind in OP_TYPES.items() if name not in _ALIASES}
_WITHOUT_EFFECT = (OpType.Barrier, OpType.Phase, OpType.noop)


def name_of(kind: OpType) -> str:
    """The IR's name for one of pytket's types of gate, or pytket's own if the IR has none."""
    return _NAMES.get(kind, kind.name)


def gates_of(circuit: pytket.Circuit, numbers: Mapping[UnitID, int]) -> list[Gate]:
    """The circuit's gates, given the number of each of its qubits and bits. It must have no implicit permutation."""
    gates = []
    for command in circuit.get_commands():
        operation: Any = command.op
        operands, bit = [numbers[unit] for unit in command.args], None
        if operation.type == OpType.Conditional and (operation.width, operation.value) == (1, 1):
            operation, bit = operation.op, operands.pop(0)
        if operation.type in _WITHOUT_EFFECT:
            continue
        if not operation.is_gate() or (bit is not None and operation.type in (OpType.Measure, OpType.Reset)):
            raise UsageError(
                f"pytket gave `{command}`, but qdcc's circuits hold only gates, measurements, resets, "
                "and gates that act if one bit is 1"
            )
        if operation.type == OpType.Measure:
            bit = operands.pop()
        name = name_of(operation.type)
        body = None if name in OP_TYPES else body_defining(name, operation.get_unitary())
        gates.append(Gate(name, tuple(operands), tuple(map(_radians, operation.params)), bit, body))
    return gates


def _radians(half_turns: Any) -> Angle:
    if not getattr(half_turns, "free_symbols", None):
        return float(half_turns) * pi
    constant, terms = 0.0, []
    for summand, factor in half_turns.evalf(17).expand().as_coefficients_dict().items():
        if summand.is_number:
            constant += float(summand * factor) * pi
        elif parameter := re.fullmatch(r"p(\d+)", str(summand)):
            terms.append((int(parameter[1]), float(factor) * pi))
        else:
            raise UsageError("pytket gave an angle that is not linear in the parameters, so give weights instead")
    return Affine(constant, tuple(sorted(terms)))
