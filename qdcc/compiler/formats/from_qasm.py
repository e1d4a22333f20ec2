"""Reading the OpenQASM 3 that qdcc writes for a lattice back into the IR.

Qiskit's reader takes about a second for each routed circuit, which is too slow for a quote. This one knows only
the forms of line that `qasm.py` writes. A test compares the two readers.
"""

import re

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.ir.readout import Readout
from qdcc.support.diagnostics import Message, Source, Span

FOREIGN_LINE = Message("qdcc does not write this line for a lattice", help="compile the program again")

_PREAMBLE = ("OPENQASM 3", "include ", "gate ")
_REGISTER = re.compile(r"bit\[(?P<size>\d+)\] (?P<name>\w+);")
_MEASUREMENT = re.compile(r"(?P<bit>\w+\[\d+\]) = measure \$(?P<qubit>\d+);")
_CONDITIONAL = re.compile(r"if \((?P<bit>\w+\[\d+\])\) \{ (?P<gate>.*) \}")
_GATE = re.compile(r"(?P<name>\w+)(?:\((?P<angles>.*)\))? \$(?P<qubits>\d+(?:, \$\d+)*);")


def from_qasm(source: Source) -> Circuit:
    """Bits are numbered in the order of their registers: `c`, then `out` if there is one, and then the rest."""
    sizes: dict[str, int] = {}
    bits: dict[str, int] = {}
    gates, start = [], 0
    for line in source.text.split("\n"):
        if register := _REGISTER.fullmatch(line):
            sizes[register["name"]] = int(register["size"])
            for index in range(sizes[register["name"]]):
                bits[f"{register['name']}[{index}]"] = len(bits)
        elif line and not line.startswith(_PREAMBLE):
            try:
                gates.append(_gate(line, bits))
            except (KeyError, ValueError):
                raise FOREIGN_LINE.error(Span(source, start, start + len(line))) from None
        start += len(line) + 1
    qubits = 1 + max((q for gate in gates for q in gate.qubits), default=0)
    outcome = sizes.get("out", 0)
    return Circuit(qubits, sizes.get("c", 0), tuple(gates), Readout.OUTCOME if outcome else Readout.ZEROS, outcome)


def _gate(line: str, bits: dict[str, int]) -> Gate:
    if found := _GATE.fullmatch(line):
        angles = tuple(map(float, found["angles"].split(","))) if found["angles"] else ()
        return Gate(found["name"], tuple(map(int, found["qubits"].split(", $"))), angles)
    if found := _MEASUREMENT.fullmatch(line):
        return Gate("measure", (int(found["qubit"]),), bit=bits[found["bit"]])
    if found := _CONDITIONAL.fullmatch(line):
        return _gate(found["gate"], bits)._replace(bit=bits[found["bit"]])
    raise ValueError(line)
