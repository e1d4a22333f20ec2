"""Writing words with fixed gates as source, so that a story needs no weights file."""

from collections.abc import Iterable
from math import pi

from qdcc.hardness.decision import LABELS
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import spelled


def circuit_source(name: str, gates: Iterable[Gate]) -> str:
    """A circuit equal to the gates up to phase. They are the language's own, or `u`."""
    lines = []
    for gate in gates:
        on = ", ".join(f"q[{qubit}]" for qubit in gate.qubits)
        if gate.name == "u":
            theta, phi, lam = map(float, gate.angles)
            turns = (("rz", lam), ("ry", theta), ("rz", phi))
            lines += [f"{axis}({angle % (2 * pi)!r}, {on})" for axis, angle in turns if angle]
        else:
            lines.append(f"{gate.name}({''.join(f'{float(angle)!r}, ' for angle in gate.angles)}{on})")
    return block(f"circuit {spelled(name)}(q)", lines)


def question_source(text: str, answers: Iterable[Iterable[str]]) -> str:
    """The question whose labels are the output qubit's values."""
    blocks = (block(spelled(label), lines) for label, lines in zip(LABELS, answers, strict=True))
    return block(f"question outcome about {text}", (line for answer in blocks for line in answer.split("\n")))


def block(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([f"{heading} {{", *(f"  {line}" for line in lines), "}"])
