"""Programs that are built in Python, against the same programs written as text."""

from math import pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.testing.reference import discourses as reference_discourses
from qdcc.testing.reference import program as reference
from qdcc.testing.reference.ansatzes import Custom
from qdcc.testing.strategies import discourses, examples
from tests.helpers import close


def scores(program, **options):
    return {name: task.scores for name, task in qdcc.evaluate(program, **options).tasks.items()}


def assert_same_scores(built, written, **options):
    expected = scores(qdcc.loads(written), **options)
    assert expected
    assert scores(built.build(), **options) == {name: close(labels) for name, labels in expected.items()}


class Ansatzes(dict):
    """Each ansatz of the reference, as the builder takes it."""

    def __init__(self, builder):
        super().__init__({None: None})
        self.builder = builder

    def __missing__(self, ansatz):
        self[ansatz] = self.circuit(ansatz) if isinstance(ansatz, Custom) else ansatz.setting()
        return self[ansatz]

    def circuit(self, custom):
        circuit = self.builder.circuit(custom.name)
        q, names = circuit.qubits, {"pi": pi} | {name: circuit.angle() for name in custom.shared}
        for step in custom.steps:
            with circuit.when(q.size > max(step.qubits)):
                terms = step.angle.terms if step.angle else ()
                values = [factor * (circuit.angle() if name == "?" else names[name]) for factor, name in terms]
                angles = [sum(values)] if values else []
                circuit.apply(step.gate, *angles, *(q[index] for index in step.qubits))
        return circuit


def built_program(data):
    b = qdcc.ProgramBuilder()
    ansatzes = Ansatzes(b)

    def statements(calls):
        for call in calls:
            statement = b.call(call.name, *call.arguments, holes=map(statements, call.holes))
            yield statement.inverse() if call.inverse else statement

    b.model(ansatz=ansatzes[data.ansatz], qubits=data.qubits)
    for name, noun in data.nouns.items():
        b.noun(name, state=noun.alias_of, ansatz=ansatzes[noun.ansatz])
    for (name, width), box in data.boxes.items():
        b.box(name, width, ansatz=ansatzes[box.ansatz], ancillas=box.ancillas)
    for name, frame in data.frames.items():
        b.frame(name, frame.holes, ansatz=ansatzes[frame.ansatz])
    for name, text in data.texts.items():
        b.text(name, statements(text.body), parameters=text.parameters)
    for name, task in data.tasks.items():
        match task:
            case reference.Question(text, answers, expects):
                b.question(name, text, {label: statements(body) for label, body in answers.items()}, expects=expects)
            case reference.Similarity(first, second):
                b.similarity(name, first, second)
            case reference.Closest(text, candidates, expects):
                b.closest(name, text, candidates, expects=expects)
            case reference.Scalar(body):
                b.scalar(name, statements(body))
    return b


def built_discourse(data):
    b = qdcc.ProgramBuilder()
    b.use("std.english")
    b.model(ansatz=Ansatzes(b)[data.ansatz], qubits=data.qubits, join=data.join)

    def words(phrase):
        if phrase.kind == "pronoun":
            return [b.pronoun("it", phrase.name)]
        if phrase.kind in reference_discourses.TYPES:
            b.word(phrase.name, reference_discourses.TYPES[phrase.kind])
        parts = [words(part) if part.parts else words(part)[0] for part in phrase.parts]
        if phrase.kind in ("noun", "adjective", "the"):
            return [phrase.name, *parts]
        return [parts[0], phrase.name, *parts[1:]]

    b.discourse(reference_discourses.TASK, *map(words, data.sentences))
    return b


@settings(max_examples=40)
@given(examples())
def test_a_built_program_scores_as_its_text_does(example):
    assert_same_scores(built_program(example.program), example.source, weights=example.words)


@settings(max_examples=15)
@given(discourses())
def test_a_built_discourse_scores_as_its_text_does(example):
    assert_same_scores(built_discourse(example.program), example.source, weights=example.words)


def test_handles_make_every_kind_of_statement():
    b = qdcc.ProgramBuilder()
    mina, omar = b.nouns("Mina", "Omar", state=b.noun("sailor", ansatz="euler"))
    greets, hums, unless = b.box("greets", 2), b.box("hums", 1, ancillas=1), b.frame("unless", 2)
    meet = b.text("meet", greets("a", "b"), b.swap("a", "b"), parameters=["a", "b"])
    story = b.text("story", meet(mina, omar).inverse(), unless(hums(mina), [], wires=[omar, mina]))
    b.scalar(
        "kept", b.cap("x", "y"), story, greets("x", mina), b.cup("x", "y"), b.test(mina, "sailor"), b.discard(omar)
    )
    b.scalar("own", [[story], b.test(omar)])
    written = """
        noun sailor { ansatz = euler } noun Mina, Omar = sailor
        box greets(a, b), hums(a) { ancillas = 1 } frame unless(a, b)
        text meet(a, b) { greets(a, b) swap(a, b) }
        text story { meet'(Mina, Omar) unless(Omar, Mina) { hums(Mina) } {} }
        scalar kept { cap(x, y) story greets(x, Mina) cup(x, y) test(Mina, sailor) discard(Omar) }
        scalar own { story test(Omar) }"""
    assert_same_scores(b, written, random_weights=1)
    assert qdcc.format_source(b.source) == b.source


def test_bags_and_pronouns_score_as_their_text_does():
    b = qdcc.ProgramBuilder()
    b.use("std.english")
    b.model(sentence_weights="learnt")
    b.topics("calm", "so busy")
    b.words("Mina", "Omar", type="!@n")
    b.word("greets", r"n\s/n", ansatz="iqp(layers = 1)")
    b.word("hums", r"n\s")
    b.word("indeed", r"(n\s)\(n\s)", definition="cap")
    b.bag("day", b.part("Mina hums", "Omar hums indeed", weight=np.float64(2.5)), "Omar hums", expects="so busy")
    b.resolve("who", "Mina greets Omar", ["He", "hums"], expects="Omar")
    b.discourse("one", "Mina", type="n")
    written = r"""
        use std.english model { sentence_weights = learnt } topics calm, "so busy"
        word Mina, Omar : !@n word greets : n\s/n { ansatz = iqp(layers = 1) } word hums : n\s
        word indeed : (n\s)\(n\s) = cap
        bag day { 2.5: { Mina hums. Omar hums indeed. } Omar hums. }
        resolve who { Mina greets Omar. He hums. } discourse one : n { Mina. }"""
    assert_same_scores(b, written, random_weights=1)
    assert [task.expects for task in b.build().tasks.values()] == ["so busy", "Omar", None]


def test_circuits_keep_the_meaning_of_pythons_operators():
    b = qdcc.ProgramBuilder()
    inner = b.circuit("else", turn=None)
    inner.apply("rx", inner.parameters["turn"], inner.qubits[0])
    fan = b.circuit("a fan", i2=2, shift=-0.5)
    q, damping, spread = fan.qubits, fan.parameters["i2"], fan.angle()
    with fan.loop(0, q.size - 1) as i:
        with fan.when(i % 2 == 0):
            fan.apply("cry", -(spread - 1) / (damping * 2) - -3, q[i], q[i + 1])
        with fan.otherwise():
            fan.apply(inner, q[i:], turn=1 - (fan.angle() + fan.parameters["shift"]))
    fan.apply("euler", fan.wire(5 // q.size)[:1])
    b.scalar("s", b.box("tells", 3, ansatz=fan(4))(*b.nouns("A", "B", "C")), b.test("B"), b.test("C"))
    written = """
        circuit fan(q) {
          cry((1 - ?) / 8 + 3, q[0], q[1]) rx(1.5 - ?, q[1]) euler(q[1])
        }
        noun A, B, C box tells(a, b, c) { ansatz = fan } scalar s { tells(A, B, C) test(B) test(C) }"""
    weights = {name: [0.3, 0.7, 1.1] for name in "ABC"} | {"tells/3": [0.4, 0.9, 1.3, 2.1, 0.2]}
    assert_same_scores(b, written, weights=weights)


def test_files_are_found_from_the_programs_folder(tmp_path):
    (tmp_path / "std.qdc").write_text("noun Mina box hums(who)", "utf-8")
    b = qdcc.ProgramBuilder()
    b.comment("A remark\nnoun Mina")
    b.use("std.qdc")
    b.weights("my words.json")
    b.scalar("s", b.call("hums", "Mina"))
    assert b.build(str(tmp_path / "main.qdc")).weights_file == str(tmp_path / "my words.json")


NAMES = st.sampled_from(["} noun x {", "# no", "a, b", "text", "expects", "a·b", "3", "it's", "\u2028", "x" * 130])


@settings(max_examples=30)
@given(NAMES | st.text(st.characters(codec="ascii", exclude_characters='"\r\n'), min_size=1))
def test_any_word_stays_text(word):
    b = qdcc.ProgramBuilder()
    circuit = b.circuit(word + "!", **{word + "?": 1})
    noun, box = b.noun(word), b.box(word, 2, ansatz=circuit(**{word + "?": 2}))
    story = b.text(word + " text", b.frame(word)(box(noun, b.noun("other noun"))))
    b.question(word, story, {word: box(noun, "other noun")}, expects=word)
    b.discourse("the discourse", [b.word(word, "s")])
    program = b.build()
    assert list(program.tasks) == [word, "the discourse"]
    assert (program.tasks[word].labels, list(program.checked.nouns)) == ((word,), [word, "other noun"])


def test_a_text_that_stands_as_a_statement_has_an_inverse():
    b = qdcc.ProgramBuilder()
    story = b.text("story", b.box("hums", 1)(b.noun("Mina")))
    b.scalar("undone", story, story.inverse(), b.test("Mina"))
    assert scores(b.build(), random_weights=1) == {"undone": close({"value": 1})}


def test_a_numpy_number_can_scale_an_angle():
    angle = qdcc.ProgramBuilder().circuit("c").angle()
    assert (np.float64(0.5) * angle).source == "0.5 * angle1"


def test_the_checker_reports_errors_at_their_lines():
    b = qdcc.ProgramBuilder()
    b.scalar("s", b.box("greets", 2)(b.noun("Mina")))
    with pytest.raises(qdcc.QdccError, match="`greets` acts on 2 wires") as caught:
        b.build()
    line = caught.value.diagnostics[0].to_json()["line"]
    assert b.source.splitlines()[line - 1] == "scalar s { greets(Mina) }"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda b: b.nouns("fine", 'a" box "b'), "one line of text"),
        (lambda b: b.text("t", b.call("a\nb")), "one line of text"),
        (lambda b: b.use('a.qdc" use "b.qdc'), "one line of text"),
        (lambda b: b.nouns(["Mina", "Omar"]), "a name is a string"),
        (lambda b: b.text("t", "greets(Mina)"), "a statement is a call"),
        (lambda b: b.box("b", "2"), "whole number"),
        (lambda b: b.model(qubits="1 } noun x {"), "whole number"),
        (lambda b: b.model(ansatz="iqp } noun x { ansatz = iqp"), "`ansatz` takes"),
        (lambda b: b.model(ansatz="iqp, qubits = 3"), "`ansatz` takes"),
        (lambda b: b.word("w", "n noun x"), "takes a type"),
        (lambda b: b.word("w", None), "takes a type"),
        (lambda b: b.text("t", {b.call("one"), b.call("two")}), "no order"),
        (lambda b: b.text("t", parameters={"a", "b"}), "no order"),
        (lambda b: b.closest("c", "t", []), "at least one candidate"),
        (lambda b: b.discourse("d", ""), "one or more words"),
        (lambda b: b.part("a", weight=float("nan")), "from 0 up"),
    ],
)
def test_what_cannot_be_printed_is_refused_and_leaves_nothing(mistake, cause):
    b = qdcc.ProgramBuilder()
    with pytest.raises(qdcc.UsageError, match=cause):
        mistake(b)
    assert b.source == ""


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda c: bool(c.qubits.size > 1), "`when`"),
        (lambda c: list(c.qubits), "`loop`"),
        (lambda c: range(c.qubits.size), "`loop`"),
        (lambda c: len(c.qubits), "`size`"),
        (lambda c: c.apply("rx", "?", c.qubits[0]), "finite numbers"),
        (lambda c: c.otherwise().__enter__(), "straight after"),
    ],
)
def test_a_circuit_refuses_what_python_would_get_wrong(mistake, cause):
    with pytest.raises(qdcc.UsageError, match=cause):
        mistake(qdcc.ProgramBuilder().circuit("c"))
