from math import pi

import pytest

import qdcc
from qdcc.ir.circuit import angle_text
from qdcc.language.check import messages


def gates(body, others=""):
    """The gates of a box on two wires of two qubits, with one ancilla."""
    program = qdcc.loads(
        f"model {{ qubits = 2 }} circuit c(q) {{ {body} }} {others} noun A, B\n"
        "box f(a, b) { ansatz = c, ancillas = 1 } scalar s { f(A, B) }"
    )
    made = program.tasks["s"].text.actions[0].what.template.gates
    return "; ".join(" ".join([g.name, *map(angle_text, g.angles), *map(str, g.qubits)]) for g in made)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("", ""),
        ("for i in 1..len(q) - 2 { h(q[i]) }", "h 1; h 2"),
        ("for i in 2..0 { h(q[i]) }", ""),
        ("cx(wire(0)[1], wire(1)[0]) x(q[4])", "cx 1 2; x 4"),
        ("let rest = q[1..4]; h(rest[1..3][0]); x(q[len(q[2..2])])", "h 2; x 0"),
        ("let t = ?; rx(t, q[0]); rz(?, q[1]); ry(-t / 2, q[0])", "rx p0 0; rz p1 1; ry -0.5*p0 0"),
        ("rx(2 * (? + 1) - ?, q[0])", "rx 2.0*p0 - 1.0*p1 + 2.0 0"),
        ("for i in 0..2 { let t = ?; rzz(t, q[i], q[i + 1]) }", "rzz p0 0 1; rzz p1 1 2"),
        ("rx(pi / 2, q[7 // 2]) x(q[-1 % 5]) x(q[1 + 2 * 1]) x(q[4 - 2 - 1])", f"rx {pi / 2} 3; x 4; x 3; x 1"),
        ("if len(q) < 5 { x(q[0]) } else if len(q) != 5 { y(q[0]) } else { z(q[0]) }", "z 0"),
        ("let i = 0; if 1 { let i = 1; x(q[i]) } x(q[i])", "x 1; x 0"),
    ],
)
def test_instructions(body, expected):
    assert gates(body) == expected


def test_arguments_defaults_and_recursion():
    ladder = "circuit ladder(q, by = pi - pi) { if len(q) > 1 { crz(by, q[0], q[1]); ladder(q[1..len(q)], by) } }"
    assert gates("ladder(q[0..3], by = ?) ladder(wire(1))", ladder) == "crz p0 0 1; crz p0 1 2; crz 0.0 2 3"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("h(q)", messages.WRONG_TYPE),
        ("h(0)", messages.WRONG_TYPE),
        ("h(q[0.5])", messages.WRONG_TYPE),
        ("h(q[?])", messages.WRONG_TYPE),
        ("if ? { }", messages.WRONG_TYPE),
        ("rx(q[0], q[0])", messages.WRONG_TYPE),
        ("h(q[-1])", messages.OUT_OF_RANGE),
        ("euler(q[3..6])", messages.OUT_OF_RANGE),
        ("euler(wire(2))", messages.OUT_OF_RANGE),
        ("rx(1 / ?, q[0])", messages.NOT_LINEAR),
        ("rx(? % 2, q[0])", messages.NOT_LINEAR),
        ("rx(? / 0, q[0])", messages.BAD_ARITHMETIC),
        ("rx(1e999, q[0])", messages.BAD_ARITHMETIC),
        (f"rx({'9' * 5000}, q[0])", messages.BAD_ARITHMETIC),
        ("for i in 0..1 { } h(q[i])", messages.UNKNOWN_VARIABLE),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_faults(body, message):
    with pytest.raises(qdcc.QdccError) as raised:
        gates(body)
    assert [diagnostic.kind for diagnostic in raised.value.diagnostics] == [message]
