"""A picture shows any gate that a device may have, under that gate's own name."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import DEVICE_SIGNATURES, Body, Gate
from qdcc.views.drawing.gates import lay_out
from qdcc.views.drawing.picture import Picture
from qdcc.views.drawing.scene import Block, Label, Line, Mark
from tests.views.drawing.test_geometry import check, of_type

BODY = Body("definition", 2, (Gate("h", (0,)), Gate("cx", (0, 1))))


def picture_of(*gates):
    return Picture("gates", "circuit", lay_out(Circuit(3, 2, gates)))


def words(picture):
    """The words on the gates, from the top qubit down."""
    labels = [shape for shape in picture.scene.shapes if isinstance(shape, Label) and shape.kind == "word"]
    return [label.text for label in sorted(labels, key=lambda label: (label.y, label.x))]


@pytest.mark.parametrize(
    ("gate", "expected"),
    [
        (Gate("r", (0,), (0.5, 1.25)), ["r(0.5, 1.25)"]),
        (Gate("rxx", (1, 0), (0.5,)), ["rxx(0.5)", "rxx(0.5)"]),
        (Gate("iswap", (0, 1)), ["iswap", "iswap"]),
        (Gate("ecr", (1, 0), bit=1), ["ecr:1 if b1", "ecr:0 if b1"]),
        (Gate("ms", (2, 0), (0.1, 0.2), body=BODY), ["ms:1(0.1, 0.2)", "ms:0(0.1, 0.2)"]),
        (Gate("<a&b>", (0, 1, 2), body=Body("wide", 3, BODY.gates)), ["<a&b>:0", "<a&b>:1", "<a&b>:2"]),
        (Gate("crz", (0, 1), (0.5,)), ["rz(0.5)"]),
        (Gate("cswap", (0, 1, 2)), []),
    ],
)
def test_a_gate_is_named_on_its_targets(gate, expected):
    picture = picture_of(gate)
    assert words(picture) == expected
    assert set(expected) <= set(ElementTree.fromstring(picture.svg()).itertext())
    assert all(text in str(picture) for text in expected)
    widths = [shape.right - shape.left for shape in picture.scene.shapes if isinstance(shape, Block)]
    assert all(width > len(text) for width, text in zip(widths, expected, strict=True))


def test_every_gate_of_a_device_is_drawn():
    for name, (angles, qubits) in DEVICE_SIGNATURES.items():
        drawn = words(picture_of(Gate(name, tuple(range(qubits)), (0.5,) * angles)))
        assert [text.startswith(name) for text in drawn] == [True] * qubits


def test_a_block_is_written_out_as_far_as_a_device_s_own_gates():
    block = Body("word", 2, (Gate("own", (1, 0), body=BODY),)).on((0, 2))._replace(bit=0)
    assert words(picture_of(block)) == ["own:1 if b0", "own:0 if b0"]


def test_a_meter_a_classical_wire_and_an_rzz():
    picture = picture_of(
        Gate("measure", (0,), bit=1), Gate("x", (1,), bit=1), Gate("z", (0,), bit=1), Gate("rzz", (1, 0), (0.5,))
    )
    assert str(picture).splitlines() == [
        "     ┌───────┐       ┌───┐",
        " q0 ─┤ M  b1 ├───────┤ z ├─────●──────",
        "     └───╥───┘       └─╥─┘     │",
        "         ║             ║   rzz(0.5)",
        "         ╚═══════●═════╝       │",
        "               ┌─╨─┐           │",
        " q1 ───────────┤ x ├───────────●──────",
        "               └───┘",
    ]


@st.composite
def feed_forward(draw):
    """Measurements into a few bits, which are used again, and gates whose angles tell them apart."""
    gates = []
    for number in range(draw(st.integers(1, 60))):
        first, second, *_ = draw(st.permutations(range(4)))
        name, bit = draw(st.sampled_from(["measure", "rz", "crx", "rzz"])), draw(st.integers(0, 2))
        if name == "measure":
            gates.append(Gate(name, (first,), bit=bit))
        else:
            qubits = (first,) if name == "rz" else (first, second)
            gates.append(Gate(name, qubits, (float(number),), draw(st.sampled_from([bit, None]))))
    return gates


@given(feed_forward())
def test_each_conditional_gate_is_reached_by_its_own_bit_s_wire(gates):
    picture = Picture("gates", "circuit", lay_out(Circuit(4, 3, tuple(gates))))
    check(picture)
    labels, lines = of_type(picture.scene, Label), of_type(picture.scene, Line)
    ties = [line.points for line in lines if line.wire is None]
    measured = set()
    for gate in gates:
        if gate.name == "measure":
            measured.add(gate.bit)
            continue
        (label,) = [label for label in labels if f"({gate.angles[0]:g})" in label.text]
        own_ties = [(top, bottom) for (x, top), (_, bottom) in ties if x == label.x and top <= label.y <= bottom]
        top, bottom = own_ties[0] if own_ties else (label.y, label.y)
        ends = [(~line.wire, *line.points[-1]) for line in lines if line.classical]
        for dot in of_type(picture.scene, Mark):
            ends += [(~line.wire, dot.x, dot.y) for line in lines if line.classical and runs_through(line, dot)]
        reaching = {bit for bit, x, y in ends if x == label.x and top <= y <= bottom}
        assert reaching == {gate.bit} & measured
        assert ("if" in label.text) == (gate.bit not in (None, *measured))


def runs_through(line, dot):
    return any(y == end_y == dot.y and x <= dot.x <= end_x for (x, y), (end_x, end_y) in pairwise(line.points))
