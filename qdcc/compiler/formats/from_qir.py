"""Reading back the QIR that qdcc writes in a device's own gates. This is no general reader of QIR.

QIR has no classical registers. pytket keeps each as a 64-bit value, and every measurement makes a new value from the
last. So the reader follows those chains of values, and learns each chain's name when the program outputs it.
"""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import Message, Source

UNREADABLE_QIR = Message(
    "`{path}` is not QIR that qdcc wrote in a device's own gates",
    note="it has `{line}`",
    help="compile the program again",
)

_NAMES = {"phasedx": "phased_x", "rx": "phased_x", "rz": "rz", "rzz": "rzz", "mz": "measure", "reset": "reset"}

_LABEL = re.compile(r'(?m)^(@\d+) = internal constant \[\d+ x i8\] c"(\w+)\\00"$')
_QUBITS = re.compile(r'"required_num_qubits"="(\d+)"')
_GATE = re.compile(r"call void @__quantum__qis__(\w+)__body\((.*)\)")
_ANGLE = re.compile(r"double ([^,]+)")
_QUBIT = re.compile(r"null|i64 (\d+) to")
_MASK = re.compile(r"%\d+ = mul i64 %\d+, (\d+)")
_SET = re.compile(r"%\d+ = or i64 %\d+, (%\d+|0)")
_CLEAR = re.compile(r"(%\d+) = and i64 %\d+, %\d+")
_TEST = re.compile(r"%\d+ = and i64 (\d+), (%\d+)")
_OUTPUT = re.compile(r"call void @__quantum__rt__int_record_output\(i64 (%\d+|0), \S+ (@\d+)\)")
_OTHER = re.compile(r"%\d+ = (call i1 @\w+read_result|zext|sub|xor|icmp eq)|br i1 %|\w+:|ret void|$")


class _Bit(NamedTuple):
    chain: int
    position: int


def from_qir(source: Source, scored: Sequence[tuple[str, int]]) -> Circuit:
    """Read a circuit whose scored bits are in registers of these names and sizes. They all count as tested."""
    reader = _Reader(dict(_LABEL.findall(source.text)))
    body = source.text.partition("define void @main() #0 {\n")[2].partition("\n}")[0]
    for line in map(str.strip, body.splitlines()):
        if not reader.read(line):
            raise UNREADABLE_QIR.error(path=source.name, line=line)
    if not body or not (qubits := _QUBITS.search(source.text)):
        raise UNREADABLE_QIR.error(path=source.name, line=source.text.partition("\n")[0])

    names = [(register, index) for register, size in scored for index in range(size)]
    numbers = {name: number for number, name in enumerate(names)}
    gates = []
    for gate, bit in reader.gates:
        if bit is not None:
            gate = gate._replace(bit=numbers.setdefault((reader.registers[bit.chain], bit.position), len(numbers)))
        gates.append(gate)
    return Circuit(int(qubits[1]), len(names), tuple(gates))


class _Reader:
    def __init__(self, labels: dict[str, str]) -> None:
        self.gates: list[tuple[Gate, _Bit | None]] = []
        self.registers: dict[int, str] = {}
        """The name of each chain."""
        self._labels = labels
        self._chains: dict[str, int] = {}
        """The chain of each value."""
        self._chain = self._position = 0  # of the measurement that is being stored
        self._condition: _Bit | None = None

    def read(self, line: str) -> bool:
        """Take in one instruction, and return whether it is one that qdcc writes."""
        if (found := _GATE.fullmatch(line)) and found[1] in _NAMES:
            self.gates.append((_gate(found[1], found[2]), self._condition))
        elif found := _MASK.fullmatch(line):
            self._position = _position_of(found[1])
        elif found := _SET.fullmatch(line):
            self._chain = len(self._chains) if found[1] == "0" else self._chains[found[1]]
        elif found := _CLEAR.fullmatch(line):
            self._chains[found[1]] = self._chain
            measurement, _ = self.gates.pop()
            self.gates.append((measurement, _Bit(self._chain, self._position)))
        elif found := _TEST.fullmatch(line):
            self._condition = _Bit(self._chains[found[2]], _position_of(found[1]))
        elif line.startswith("br label"):
            self._condition = None
        elif found := _OUTPUT.fullmatch(line):
            if found[1] != "0":  # a register that nothing measures into
                self.registers[self._chains[found[1]]] = self._labels[found[2]]
        else:
            return bool(_OTHER.match(line))
        return True


def _gate(function: str, arguments: str) -> Gate:
    angles = tuple(map(_angle, _ANGLE.findall(arguments)))
    qubits = tuple(int(number or 0) for number in _QUBIT.findall(arguments))
    if function == "rx":
        angles = (*angles, 0.0)
    if function == "mz":
        qubits = qubits[:1]  # the other pointer is to the result
    return Gate(_NAMES[function], qubits, angles)


def _angle(text: str) -> float:
    """LLVM writes a double's own bits, unless a short decimal is exact."""
    return float(struct.unpack(">d", int(text, 16).to_bytes(8))[0] if text.startswith("0x") else text)


def _position_of(mask: str) -> int:
    return int(mask).bit_length() - 1
