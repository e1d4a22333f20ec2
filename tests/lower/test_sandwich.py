import re

import pytest
from hypothesis import given, settings

import qdcc
from qdcc.ir.word import Word
from qdcc.lower import messages
from qdcc.testing.reference import program as data
from qdcc.testing.reference import sandwich
from qdcc.testing.strategies import examples

WORDS = "noun A, B, C  box hums(a), sees(a, b)  frame f(x), both(x, y)\n"


def load(body):
    return qdcc.loads(f"{WORDS} scalar s {{ {body} }}")


@pytest.mark.parametrize(
    ("body", "expected", "warnings"),
    [
        ("f { sees(B, A) }", "f.0/2(B, A) sees/2(B, A) f.1/2(B, A)", []),
        ("f() { hums(A) }", "f.0/1(A) hums/1(A) f.1/1(A)", []),
        ("f(A, B) { hums(B) }", "f.0/2(A, B) hums/1(B) f.1/2(A, B)", []),
        ("f { sees(A, A) }", "f.0/1(A) sees/1(A) f.1/1(A)", []),
        ("f { }", "", []),
        ("f' { hums'(A) }", "f.1/1'(A) hums/1(A) f.0/1'(A)", []),
        ("both(A) { } { hums(A) }", "both.0/1(A) both.1/1(A) hums/1(A) both.2/1(A)", []),
        ("f(A, B) { sees(C, A) }", "f.0/2(A, B) sees/2(B, A) f.1/2(A, B)", [messages.MOVED_MENTION]),
        ("f(A) { hums(B) hums(A) }", "f.0/1(A) hums/1(A) f.1/1(A)", [messages.DELETED_MENTION]),
        ("f(A, B) { sees(A, A) }", "f.0/2(A, B) sees/2(A, B) f.1/2(A, B)", [messages.MOVED_REPEAT]),
    ],
)
def test_frames(body, expected, warnings):
    program = load(body)
    assert " ".join(map(str, program.tasks["s"].text.actions)) == expected
    assert [warning.kind for warning in program.warnings] == warnings


@pytest.mark.parametrize(
    ("head", "holes"),
    [
        ("f(A)", "{ sees(B, C) }"),
        ("f(A, B, C)", "{ sees(A, A) }"),
        ("f(A, C)", "{ sees(B, B) }"),
        ("both(A)", "{ hums(B) } { sees(A, C) }"),
    ],
)
def test_the_wire_list_in_a_warning_avoids_it(head, holes):
    (mended,) = {re.findall("`(.*?)`", warning.help)[-1] for warning in load(head + holes).warnings}
    assert load(mended + holes).warnings == ()


def test_writing_out_and_the_sandwich_agree_with_the_reference():
    has_call, has_frame = [], []

    @settings(max_examples=100)
    @given(examples())
    def agree(example):
        assert_same_actions(example)
        texts = example.program.texts
        has_call.append(any(call.name in texts for text in texts.values() for call in text.body))
        has_frame.append(any("." in key and "/" in key for key in example.weights["words"]))

    agree()
    assert min(sum(has_call), sum(has_frame)) > len(has_call) / 5


def assert_same_actions(example):
    def ours(passage):
        return [
            (what.key, wires, what.ancillas, inverse) if isinstance(what, Word) else (what.value, wires)
            for what, wires, inverse, _ in passage.actions
        ]

    def theirs(body):
        return [
            (s.key, s.wires, s.ancillas, s.inverse) if isinstance(s, sandwich.Word) else (s.name, s.arguments)
            for s in sandwich.flatten(example.program, body)
        ]

    tasks = qdcc.loads(example.source).tasks
    assert tasks.keys() == example.program.tasks.keys()
    for name, expected in example.program.tasks.items():
        match expected:
            case data.Scalar(body):
                bodies = [body]
            case data.Question(text, answers):
                bodies = [(data.Call(text),), *answers.values()]
            case data.Similarity(first, second):
                bodies = [(data.Call(first),), (data.Call(second),)]
            case data.Closest(text, candidates):
                bodies = [(data.Call(each),) for each in (text, *candidates)]
        passages = [tasks[name].text, *filter(None, tasks[name].others.values())]
        assert list(map(ours, passages)) == list(map(theirs, bodies))
