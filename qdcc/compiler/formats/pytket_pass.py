"""Running one of pytket's passes on a circuit of the IR."""

from itertools import count
from typing import Any

import pytket
from pytket.circuit import Bit, Qubit, UnitID
from pytket.passes import AutoRebase, DecomposeBoxes
from pytket.predicates import CompilationUnit

from qdcc.compiler.formats.from_pytket import gates_of
from qdcc.compiler.formats.registers import Registers, bit_count
from qdcc.compiler.formats.tket import OP_TYPES, PytketWriter
from qdcc.compiler.synthesis.bare import BARE_GATES, in_bare_gates
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

_BARE_TYPES = {OP_TYPES[name] for name in BARE_GATES}


def apply_pytket_pass(tket_pass: Any, circuit: Circuit) -> Circuit:
    """The pass's result in the language's gates, `u`, measurements and resets, on the same qubits and bits."""
    result, numbers = _applied(tket_pass, circuit)
    if result.free_symbols() or any(len(command.qubits) > 2 for command in result.get_commands()):
        AutoRebase(_BARE_TYPES).apply(result)  # a matrix cannot define such gates
    return _with_gates(circuit, [part for gate in gates_of(result, numbers) for part in in_bare_gates(gate)])


def rebased_by_pytket(tket_pass: Any, circuit: Circuit) -> Circuit:
    """The pass's result in the very gates that it chose, on the same qubits and bits."""
    return _with_gates(circuit, gates_of(*_applied(tket_pass, circuit)))


def _applied(tket_pass: Any, circuit: Circuit) -> tuple[pytket.Circuit, dict[UnitID, int]]:
    """The pass's result, with the IR's number for each of its qubits and bits, which a pass may rename or add to."""
    bits = bit_count(circuit)
    writer = PytketWriter([Qubit(q) for q in range(circuit.qubits)], Registers.together(bits))
    unit = CompilationUnit(writer.circuit(circuit.gates, circuit.used_qubits()))
    tket_pass.apply(unit)
    result = unit.circuit
    DecomposeBoxes().apply(result)
    result.replace_implicit_wire_swaps()

    given = {*map(Qubit, circuit.used_qubits()), *map(Bit, range(bits))}
    numbers = {new: old.index[0] for old, new in unit.initial_map.items() if old in given}
    for units, fresh in ((result.qubits, count(circuit.qubits)), (result.bits, count(bits))):
        numbers |= {added: next(fresh) for added in units if added not in numbers}
    return result, numbers


def _with_gates(circuit: Circuit, gates: list[Gate]) -> Circuit:
    return circuit.with_gates(gates, max([circuit.qubits, *(q + 1 for gate in gates for q in gate.qubits)]))
