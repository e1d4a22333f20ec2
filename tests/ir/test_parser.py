"""The text form: what is printed parses back equal, and a fault has its place."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.compiler.job import Job
from qdcc.ir import Affine, Body, Circuit, Diagram, Gate, Op, Readout, Step, Template, Wire, Word, parse, parse_all
from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES
from tests.helpers import ROOT, any_examples, job_of, overlap_tests

AWKWARD = [
    "",
    "a",
    "a%2",
    "a'",
    "score",
    "word",
    "x y",
    '"',
    "\\u{41}",
    "#",
    ";",
    "}",
    "\r\n",
    "\ud83d\ude00",
    "e\u0301",
]
names = st.sampled_from(AWKWARD) | st.text(max_size=3)
numbers = st.floats(allow_nan=False, allow_infinity=False)
terms = st.lists(st.tuples(st.integers(0, 3), numbers), min_size=1, max_size=3).map(tuple)
angles = numbers | st.builds(Affine, numbers, terms)


def distinct(choices, count):
    return st.permutations(choices).map(lambda order: tuple(order[:count]))


@st.composite
def gates(draw, width, signatures, bodies=()):
    fitting = [body for body in bodies if body.width <= width]
    if fitting and draw(st.booleans()):
        body = draw(st.sampled_from(fitting))
        block = body.on(draw(distinct(range(width), body.width)))
        return draw(st.just(block) | names.map(lambda name: Gate(f"{name}!", block.qubits, (0.5,), body=body)))
    name = draw(st.sampled_from([name for name, (_, qubits) in signatures.items() if qubits <= width]))
    count, qubits = signatures[name]
    return Gate(name, draw(distinct(range(width), qubits)), tuple(draw(angles) for _ in range(count)))


@st.composite
def circuits(draw):
    bodies = []
    for width in draw(st.lists(st.integers(1, 3), max_size=3)):
        inside = draw(st.lists(gates(width, SIGNATURES | DEVICE_SIGNATURES, tuple(bodies)), max_size=3))
        bodies.append(Body(draw(names), width, tuple(inside)))
    some = draw(st.lists(gates(3, SIGNATURES | DEVICE_SIGNATURES, bodies), max_size=4))
    some = [gate._replace(bit=draw(st.sampled_from([None, 4]))) for gate in some]
    tested, outcome, folded = (draw(st.integers(0, 2)) for _ in range(3))
    start = Gate("measure", (1,), bit=4), Gate("reset", (1,))
    return Circuit(5, tested, (*start, *some), draw(st.sampled_from(Readout)), outcome, folded)


@st.composite
def diagrams(draw):
    wires = draw(st.lists(st.builds(Wire, names, st.integers(1, 2)), min_size=1, max_size=3))

    def step(op, on):
        widths = tuple(wires[wire].qubits for wire in on)
        ancillas = draw(st.integers(0, 1))
        template = Template(tuple(draw(st.lists(gates(sum(widths) + ancillas, SIGNATURES), max_size=2))), 4)
        word = Word(draw(names), widths, ancillas, template, draw(names))
        return Step(op, on, word, inverse=not ancillas and draw(st.booleans()))

    used = range(draw(st.integers(1, len(wires))))
    steps = [step(Op.PREPARE, (wire,)) for wire in used]
    steps += [step(Op.APPLY, draw(distinct(used, 2))), step(Op.TEST, (0,))]
    return Diagram(tuple(wires), tuple(steps), draw(st.sampled_from([Readout.ZEROS, Readout.SWAP])))


def assert_round_trip(form):
    text = str(form)
    assert parse(text) == form
    assert all(line.isprintable() for line in text.split("\n"))


@settings(max_examples=80)
@given(diagrams() | circuits())
def test_any_names_and_angles_come_back(form):
    assert_round_trip(form)


@settings(max_examples=10, deadline=None)
@given(any_examples, overlap_tests, st.sampled_from(["logical", "quantinuum"]))
def test_the_result_of_every_pass_comes_back(example, test, target):
    job = job_of(example, test=test, target=target, level=1)
    for _, form in job.stages(*next(iter(job.diagrams))):
        assert_round_trip(form)


@pytest.mark.parametrize(
    ("options", "feature"),
    [
        ({"target": "logical", "symbolic": True}, r"\(p\d+\)"),
        ({"random_weights": 1, "feed_forward": "on"}, r"if b\d"),
        ({"random_weights": 1, "target": "ibm", "level": 1}, r"\nsx q\d"),
    ],
)
def test_what_devices_and_symbols_add_comes_back(options, feature):
    source = "noun A, B, C\nbox f(a, b)\nscalar s { f(A, B); f(B, C); test(B) }"
    job = Job(qdcc.loads(source), **options)
    for _, form in job.stages(*next(iter(job.diagrams))):
        assert_round_trip(form)
    assert re.search(feature, str(form))


def test_each_section_that_the_compiler_prints_parses():
    text = qdcc.ir_text(ROOT / "examples/where.qdc", "lower")
    assert parse_all(text) == list(Job(qdcc.load(ROOT / "examples/where.qdc"), random_weights=1).diagrams.values())
    with pytest.raises(qdcc.QdccError, match="parse_all"):
        parse(text)


DIAGRAM = """\
ansatz euler { rx(p0) q0; rz(-2.0*p1 + 0.5) q0 }
word Ada(1) = euler
word Ada%2(1) angles=2 { ry(p0) q0 }
word "sees:n.r s"(1, 2) ancillas=1 {}
word <zero>(1) {}

diagram Ada, Ada%2, a(2), b(2), "not used"
prepare Ada Ada
prepare Ada%2 Ada%2
cap a, b
apply "sees:n.r s" Ada, a
apply Ada' Ada
cup a, b
test <zero> Ada%2
measure Ada
score outcome"""

CIRCUIT = """\
body f'(1) { u(0.1, 1.0e-20, -0.0) q0 }
body "f; g"(2) { [f'] q1; cz q0, q1 }

circuit qubits=3 tested=1 folded=2
["f; g"] q2, q0
measure q2 -> b1
ms(0.25) q0, q1 as ["f; g"] if b1
"score" q1 as [f']
measure q0 -> b0
score swap"""


@pytest.mark.parametrize("text", [DIAGRAM, CIRCUIT], ids=["diagram", "circuit"])
def test_the_printed_form_is_stable_however_the_file_was_saved(text):
    assert str(parse(text)) == text
    assert parse("\ufeff# A comment\r\n\r\n" + text.replace("\n", "\u00a0 # more\r\n\t") + "\r\n") == parse(text)


def test_a_long_list_of_wires_is_wrapped():
    diagram = Diagram((Wire("noun", 2),) * 40, ())
    assert max(map(len, str(diagram).splitlines())) <= 100
    assert_round_trip(diagram)


def test_bodies_may_nest_to_any_depth():
    gate = Gate("rx", (0,), (np.float64(0.1),))
    for depth in range(1500):
        gate = Body(str(depth), 1, (gate,)).on((0,))
    assert_round_trip(Circuit(1, 0, (gate,)))


def test_angles_can_be_written_by_hand():
    (gate,) = parse("circuit qubits=1; u(-pi/2, 1 + .5, p1/2 - 3*p0 + pi) q0; score zeros").gates
    assert gate.angles == (-math.pi / 2, 1.5, Affine(math.pi, ((1, 0.5), (0, -3.0))))


WORDS = "word A(1) {}; word f(1, 1) {}; word m(1) ancillas=1 {}; diagram a, b, c(2)\n"
QUBITS = "body f(2) {}; circuit qubits=2\n"


@pytest.mark.parametrize(
    ("text", "place", "title"),
    [
        ("", "1:1", "expected `diagram`, `circuit`, or a definition"),
        (WORDS + "prepare A a", "2:12", "expected a step"),
        (WORDS + "prepare B a", "2:9", "there is no word called `B`"),
        (WORDS + "prepare A a b", "2:13", "expected the end of the line"),
        (WORDS + "score ones", "2:7", "expected one of `zeros`"),
        ("diagram a, a", "1:12", "the wire `a` is defined twice"),
        ('diagram "a', "1:9", "this name in quotes"),
        ('diagram "\\u{110000}"', "1:9", "this name in quotes"),
        ("diagram a(0); score zeros", "1:1", "the wire `a` has no qubits"),
        (WORDS + "apply A a; score zeros", "2:1", "the wire `a` is used before it is opened"),
        (WORDS + "prepare A a; cap a, b; score zeros", "2:14", "the wire `a` is opened twice"),
        (WORDS + "cap a, b; test A a; cup a, b; score zeros", "2:21", "the wire `a` is used after it is closed"),
        (WORDS + "prepare A c; score zeros", "2:1", "`A` acts on 1 qubit, but these wires have 2"),
        (WORDS + "prepare f a, a; score zeros", "2:1", "this names a wire twice"),
        (WORDS + "cap a, c; score zeros", "2:1", "the wires of this `cap` differ in width"),
        (WORDS + "cap a; score zeros", "2:1", "`cap` takes 2 wires, not 1"),
        (WORDS + "prepare A a; apply m' a; score zeros", "2:14", "`m` has ancillas, and so no inverse"),
        (WORDS + "score outcome", "1:57", "its score is an outcome, but it has no `measure`"),
        ("word A(1) { h q0; cx q0, q1 }", "1:19", "there is no qubit 1 among 1 qubit"),
        ("ansatz a { h q1 }; word A(1) = a", "1:20", "there is no qubit 1 among 1 qubit"),
        ("word A(1) angles=1 { rx(p1) q0 }", "1:22", "there is no `p1` among 1 angle"),
        ("word A(1) { sxdg q0 }", "1:13", "a word can have only the gates of the circuit language"),
        ("body f(1) { reset q0 }", "1:13", "a body is unitary"),
        ("body f(1) { [f] q0 }", "1:14", "there is no body called `f`"),
        ("body f(1) { h q0", "1:17", "expected a gate, or a `}`"),
        ("circuit tested=1 qubits=1", "1:18", "expected `qubits=N`"),
        ("circuit qubits=" + "9" * 5000, "1:16", "expected a whole number"),
        (QUBITS + "h q2; score zeros", "2:1", "there is no qubit 2 among 2 qubits"),
        (QUBITS + "[f] q0; score zeros", "2:1", "`f` acts on 2 qubits, not 1"),
        (QUBITS + "rx q0; score zeros", "2:1", "`rx` takes 1 angle, not 0"),
        (QUBITS + "swop q0, q1; score zeros", "2:1", "the gate `swop` is unknown, and no body defines it; did you"),
        (QUBITS + "measure q0; score zeros", "2:1", "`measure` needs a bit"),
        (QUBITS + "x q0 if b0; score zeros", "2:1", "the condition is on `b0`, which has not been measured"),
        (QUBITS + "rx(1e999) q0; score zeros", "2:1", "an angle must be a finite number"),
        (QUBITS + "rx(1/0) q0", "2:4", "an angle cannot be divided by zero"),
        (QUBITS + "rx(p0*p1) q0", "2:4", "an angle cannot be divided by zero"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_has_its_place_and_cause(text, place, title):
    with pytest.raises(qdcc.QdccError) as caught:
        parse(text, "golden.ir")
    (diagnostic,) = caught.value.diagnostics
    assert (str(diagnostic.span), diagnostic.title[: len(title)]) == (f"golden.ir:{place}", title)


@pytest.mark.parametrize(
    ("text", "code"),
    [("diagram Zoe\u0308", "0308"), ("diagram \u201ca\u201d", "201C"), ("circuit qubits=1; rx(\u22121) q0", "2212")],
)
def test_a_character_that_needs_quotes_is_named(text, code):
    with pytest.raises(qdcc.QdccError, match=rf"U\+{code}\) can stand only in a name in straight quotes"):
        parse(text)


@settings(max_examples=150)
@given(st.sampled_from([DIAGRAM, CIRCUIT]), st.data())
def test_a_damaged_text_is_refused_at_a_place_or_is_well_formed(text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(names) + text[start + data.draw(st.integers(0, 8)) :]
    try:
        form = parse(damaged)
    except qdcc.QdccError as error:
        places = [diagnostic.span for diagnostic in error.diagnostics]
    else:
        assert_round_trip(form)
        return
    assert all(places)


def test_the_manual_shows_forms_as_they_print():
    shown = re.findall(r"^```ir\n(.*?)\n```", (ROOT / "docs/ir.md").read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert len(shown) == 2
    assert [str(parse(text)) for text in shown] == shown
