"""OpenQASM 2 and 3, written as plain strings: pytket's writer is many times slower, and has no OpenQASM 3."""

from collections.abc import Mapping

from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.registers import Registers
from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import Affine
from qdcc.support.diagnostics import UsageError

_HQSLIB_NAMES = {"phased_x": "U1q", "rzz": "RZZ"}

# Gates that the standard include files lack. Each is right up to a global phase.
_BEYOND_STDGATES = {
    "rzz": "gate rzz(theta) a, b { cx a, b; rz(theta) b; cx a, b; }",
    "rxx": "gate rxx(theta) a, b { cx a, b; rx(theta) a; cx a, b; }",
    "ryy": "gate ryy(theta) a, b { cy a, b; ry(theta) a; cy a, b; }",
    "ecr": "gate ecr a, b { s a; h b; s b; h b; cx a, b; x a; }",
    "phased_x": "gate phased_x(alpha, beta) a { rz(-beta) a; rx(alpha) a; rz(beta) a; }",
}
_BEYOND_QELIB = _BEYOND_STDGATES | {
    "sx": "gate sx a { h a; s a; h a; }",
    "swap": "gate swap a, b { cx a, b; cx b, a; cx a, b; }",
    "cswap": "gate cswap a, b, c { cx c, b; ccx a, b, c; cx c, b; }",
    "crx": "gate crx(theta) a, b { h b; crz(theta) a, b; h b; }",
    "cry": "gate cry(theta) a, b { ry(theta / 2) b; cx a, b; ry(-theta / 2) b; cx a, b; }",
}


def qasm2(circuit: Circuit, device: Device | None) -> str:
    """With `hqslib1.inc` for Quantinuum, and otherwise with the original `qelib1.inc`."""
    is_hqs = device is not None and device.target == "quantinuum"
    if not is_hqs and any(gate.bit is not None and gate.name != "measure" for gate in circuit.gates):
        raise UsageError("standard OpenQASM 2 cannot make a gate depend on one bit, so feed-forward needs OpenQASM 3")
    registers = Registers(circuit, device)
    lines = ["OPENQASM 2.0;", f'include "{"hqslib1" if is_hqs else "qelib1"}.inc";']
    lines += _definitions(circuit, {} if is_hqs else _BEYOND_QELIB)
    lines += [f"qreg q[{circuit.qubits}];", *(f"creg {name}[{size}];" for name, size in registers.sizes.items())]
    forms = "measure {gate} -> {bit};", "if({bit}==1) {gate};"
    return "\n".join([*lines, *_body(circuit, registers, "q[{}]", _HQSLIB_NAMES if is_hqs else {}, *forms), ""])


def qasm3(circuit: Circuit, device: Device | None) -> str:
    """On physical qubits for IBM. Symbolic angles are inputs."""
    is_physical = device is not None and device.target == "ibm"
    registers = Registers(circuit, device)
    lines = ["OPENQASM 3.0;", 'include "stdgates.inc";', *_definitions(circuit, _BEYOND_STDGATES)]
    lines += [f"input float[64] p{index};" for index in parameters_of(circuit)]
    lines += [] if is_physical else [f"qubit[{circuit.qubits}] q;"]
    lines += [f"bit[{size}] {name};" for name, size in registers.sizes.items()]
    forms = "{bit} = measure {gate};", "if ({bit}) {{ {gate}; }}"
    return "\n".join([*lines, *_body(circuit, registers, "${}" if is_physical else "q[{}]", {}, *forms), ""])


def parameters_of(circuit: Circuit) -> list[int]:
    return sorted({i for gate in circuit.gates for a in gate.angles if isinstance(a, Affine) for i, _ in a.terms})


def _definitions(circuit: Circuit, known: Mapping[str, str]) -> list[str]:
    used = {gate.name for gate in circuit.gates}
    return [definition for name, definition in known.items() if name in used]


def _body(
    circuit: Circuit, registers: Registers, qubit: str, names: Mapping[str, str], measure: str, conditional: str
) -> list[str]:
    qubits = [qubit.format(q) for q in range(circuit.qubits)]
    lines = []
    for name, on, angles, bit, _ in circuit.gates:
        operands = qubits[on[0]] if len(on) == 1 else ", ".join([qubits[q] for q in on])
        head = f"{names.get(name, name)}({', '.join(map(angle_text, angles))})" if angles else name
        if bit is None:
            lines.append(f"{head} {operands};")
        else:
            form, gate = (measure, operands) if name == "measure" else (conditional, f"{head} {operands}")
            lines.append(form.format(gate=gate, bit="{}[{}]".format(*registers.bits[bit])))
    return lines
