"""OpenQASM 2 and 3, written as plain strings: pytket's writer is many times slower, and has no OpenQASM 3."""

from collections.abc import Collection, Iterable
from typing import Literal

from qdcc.compiler.formats.dialect import STANDARD, Destination, Dialect, dialect_of
from qdcc.compiler.formats.registers import Registers
from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import Affine, Body, Gate, flatten
from qdcc.support.diagnostics import UsageError

Version = Literal[2, 3]

# Gates that the standard include files lack. Each is right up to a global phase.
_BEYOND_STDGATES = {
    "rzz": "gate rzz(theta) a, b { cx a, b; rz(theta) b; cx a, b; }",
    "rxx": "gate rxx(theta) a, b { cx a, b; rx(theta) a; cx a, b; }",
    "ryy": "gate ryy(theta) a, b { cy a, b; ry(theta) a; cy a, b; }",
    "ecr": "gate ecr a, b { s a; h b; s b; h b; cx a, b; x a; }",
    "phased_x": "gate phased_x(alpha, beta) a { rz(-beta) a; rx(alpha) a; rz(beta) a; }",
    "r": "gate r(alpha, beta) a { rz(-beta) a; rx(alpha) a; rz(beta) a; }",
    "u": "gate u(alpha, beta, gamma) a { u3(alpha, beta, gamma) a; }",
    "sxdg": "gate sxdg a { s a; h a; s a; }",
    "iswap": "gate iswap a, b { s a; s b; h a; cx a, b; cx b, a; h b; }",
}
_BEYOND_QELIB = _BEYOND_STDGATES | {
    "sx": "gate sx a { h a; s a; h a; }",
    "swap": "gate swap a, b { cx a, b; cx b, a; cx a, b; }",
    "cswap": "gate cswap a, b, c { cx c, b; ccx a, b, c; cx c, b; }",
    "crx": "gate crx(theta) a, b { h b; crz(theta) a, b; h b; }",
    "cry": "gate cry(theta) a, b { ry(theta / 2) b; cx a, b; ry(-theta / 2) b; cx a, b; }",
    "p": "gate p(theta) a { u1(theta) a; }",
}
_IN_BOTH_INCLUDE_FILES = frozenset({"ch"})  # of the gates without angles that the IR has no name for


class QasmWriter:
    """Writes the heading of a program and then its gates, which may come a few at a time. No line has an ending."""

    def __init__(self, version: Version, qubits: int, registers: Registers, dialect: Dialect = STANDARD) -> None:
        self._version, self._registers = version, registers
        self._library = dialect.qasm2_library if version == 2 else None
        self._is_physical = version == 3 and dialect.physical_qubits
        self._qubits = [f"${q}" if self._is_physical else f"q[{q}]" for q in range(qubits)]
        self._names = self._library.names if self._library else {}

    def heading(self, names: Collection[str], parameters: Iterable[int] = (), bodies: Iterable[Body] = ()) -> list[str]:
        """All that comes before the first gate, in a program that uses the gates with these names or bodies."""
        sizes = self._registers.sizes.items()
        if self._version == 2:
            include = self._library.file if self._library else "qelib1.inc"
            lacking = {} if self._library else _BEYOND_QELIB
            declarations = [f"qreg q[{len(self._qubits)}];", *(f"creg {name}[{size}];" for name, size in sizes)]
        else:
            include, lacking = "stdgates.inc", _BEYOND_STDGATES
            declarations = [f"input float[64] p{index};" for index in parameters]
            if not self._is_physical:
                declarations.append(f"qubit[{len(self._qubits)}] q;")
            declarations += [f"bit[{size}] {name};" for name, size in sizes]
        bodies = list(bodies)
        used = {*names, *(gate.name for body in bodies for gate in body.gates)}
        definitions = [definition for name, definition in lacking.items() if name in used]
        definitions += map(_definition, bodies)
        return [f"OPENQASM {self._version}.0;", f'include "{include}";', *definitions, *declarations]

    def lines(self, gates: Iterable[Gate]) -> list[str]:
        """One line for each gate."""
        qubits, names = self._qubits, self._names
        lines = []
        for name, on, angles, bit, _ in gates:
            operands = qubits[on[0]] if len(on) == 1 else ", ".join([qubits[q] for q in on])
            head = f"{names.get(name, name)}({', '.join(map(angle_text, angles))})" if angles else name
            if bit is None:
                lines.append(f"{head} {operands};")
            elif name == "measure":
                lines.append(self._measurement(operands, bit))
            else:
                lines.append(self._conditional(f"{head} {operands}", bit))
        return lines

    def _measurement(self, qubit: str, bit: int) -> str:
        register, index = self._registers.bits[bit]
        if self._version == 2:
            return f"measure {qubit} -> {register}[{index}];"
        return f"{register}[{index}] = measure {qubit};"

    def _conditional(self, gate: str, bit: int) -> str:
        register, index = self._registers.bits[bit]
        if self._version == 3:
            return f"if ({register}[{index}]) {{ {gate}; }}"
        if self._library:
            return f"if({register}[{index}]==1) {gate};"
        assert self._registers.sizes[register] == 1, "standard OpenQASM 2 tests only whole registers"
        return f"if({register}==1) {gate};"


def qasm(circuit: Circuit, device: Destination | None, version: Version | None = None) -> str:
    """The circuit's text, by default in the device's own version. Symbolic angles are inputs of OpenQASM 3."""
    dialect = dialect_of(device)
    needs_third = dialect.qasm2_library is None and any(map(is_conditional, circuit.gates))
    if version is None:
        version = 3 if needs_third else dialect.qasm_version
    elif version == 2 and needs_third:
        raise UsageError("standard OpenQASM 2 cannot make a gate depend on one bit, so feed-forward needs OpenQASM 3")
    gates, bodies = _with_definitions(circuit.gates)
    writer = QasmWriter(version, circuit.qubits, Registers.of(circuit, dialect), dialect)
    heading = writer.heading({gate.name for gate in gates}, parameters_of(circuit) if version == 3 else (), bodies)
    return "\n".join([*heading, *writer.lines(gates), ""])


def is_conditional(gate: Gate) -> bool:
    return gate.bit is not None and gate.name != "measure"


def parameters_of(circuit: Circuit) -> list[int]:
    """The indices of the circuit's symbolic parameters, in order."""
    symbolic = (angle for gate in circuit.gates for angle in gate.angles if isinstance(angle, Affine))
    return sorted({index for angle in symbolic for index, _ in angle.terms})


def _with_definitions(gates: tuple[Gate, ...]) -> tuple[Collection[Gate], list[Body]]:
    """The gates as they are written, and the bodies that the heading must define for them.

    A body holds numbers, so it can define only a gate that has no angles. Any other body is written out.
    """
    if not any([gate.body for gate in gates]):  # noqa: C419 (a list is quicker, and nearly no circuit has a body)
        return gates, []
    written: list[Gate] = []
    bodies: dict[str, Body] = {}
    for gate in gates:
        if gate.body is None or gate.angles or gate.name == "block":
            written += flatten([gate])
            continue
        name = gate.name.lower()  # as OpenQASM 2 demands
        if name not in bodies and name not in _IN_BOTH_INCLUDE_FILES:
            bodies[name] = Body(name, gate.body.width, tuple(flatten(gate.body.gates)))
        written.append(gate._replace(name=name))
    return written, list(bodies.values())


def _definition(body: Body) -> str:
    lines = QasmWriter(2, body.width, Registers(())).lines(body.gates)
    inside = " ".join(lines).replace("q[", "a").replace("]", "")
    return f"gate {body.name} {', '.join(f'a{q}' for q in range(body.width))} {{ {inside} }}"
