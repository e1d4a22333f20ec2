"""What an explanation says, against the reference's plain state vectors."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.support import limits
from qdcc.testing.reference import gates, meaning, sandwich
from qdcc.testing.reference.program import Question, Scalar
from qdcc.testing.strategies import examples
from tests.helpers import ROOT, close, run_command
from tests.views.drawing.samples import LEXICON

FOLLOWING = ROOT / "examples/following.qdc"
PAULIS = [gates.matrix(name) for name in "xyz"]
QUICK = {"target": "logical", "level": 0}


def sentences_in(program, body):
    for call in body:
        if call.name in program.texts and not (call.arguments or call.holes or call.inverse):
            yield from sentences_in(program, program.texts[call.name].body)
        else:
            yield call


def bloch(state, wire):
    tensor = state.tensor / np.linalg.norm(state.tensor)
    return [
        [np.vdot(tensor, gates.apply(pauli, tensor, [axis])).real for pauli in PAULIS] for axis in state.axes([wire])
    ]


@given(examples())
def test_states_and_omissions_are_the_references(example):
    program, words = example.program, example.weights["words"]

    def lookup(key, _):
        return words.get(key, ())

    for name, task in program.tasks.items():
        if not isinstance(task, Question | Scalar):
            continue
        found = qdcc.explain(qdcc.loads(example.source), task=name, weights=words, **QUICK)
        body = list(sentences_in(program, task.body if isinstance(task, Scalar) else program.texts[task.text].body))
        assert len(found.sentences) == len(body)
        state = meaning.State(program, lookup)
        for after, (call, omission) in enumerate(zip(body, found.sentences, strict=True), 1):
            for step in sandwich.flatten(program, [call]):
                state.do(step)
            for wire in list(state.wires) if np.linalg.norm(state.tensor) > 1e-3 else ():
                latest = [own for own in found.nouns[wire] if own.after <= after][-1]
                assert np.allclose(latest.qubits, bloch(state, wire), atol=1e-7)

            rest = tuple(body[: after - 1] + body[after:])
            if isinstance(task, Question):
                texts = {**program.texts, "the rest": replace(program.texts[task.text], body=rest)}
                shorter = replace(program, texts=texts, tasks={name: replace(task, text="the rest")})
                assert omission.result.scores == close(meaning.evaluate(shorter, lookup)[name])


def test_a_trained_model_is_explained_as_its_story_goes():
    found = qdcc.explain(FOLLOWING, **QUICK)
    assert [own.text for own in found.sentences if own.decides] == [
        "follows(Tess, Omar)",
        "turns_around(Omar)",
        "follows(Mina, Omar)",
    ]
    start, south, _, north, _ = (np.array(state.qubits[0]) for state in found.nouns["Omar"])
    assert south @ north == close(-1, 0.01)
    assert found.nouns["Mina"][-1].qubits[0] == close(tuple(north), 0.05)
    assert found.rotations["person"].turned((0, 0, 1)) == close(tuple(start))
    assert found.rotations["walks_south/1"].turned(start) == close(tuple(south))


@settings(max_examples=15)
@given(st.lists(st.floats(-7, 7) | st.sampled_from([0, np.pi, 2 * np.pi]), min_size=3, max_size=3))
def test_a_rotation_is_its_word(angles):
    program = qdcc.loads("noun A box v(a) scalar s { v(A) test(A) }")
    axis, angle = qdcc.explain(program, weights={"A": [0, 0, 0], "v/1": angles}, **QUICK).rotations["v/1"]
    word = gates.matrix("rx", angles[2]) @ gates.matrix("rz", angles[1]) @ gates.matrix("rx", angles[0])
    rotation = np.cos(angle / 2) * np.eye(2) - 1j * np.sin(angle / 2) * np.tensordot(axis, PAULIS, 1)
    assert abs(np.vdot(rotation, word)) == close(2)
    assert 0 <= angle <= np.pi


@pytest.mark.parametrize("kind", ["discourse", "bag"])
def test_a_discourse_loses_linked_sentences_together(kind):
    def program(*sentences):
        return qdcc.loads(f"{LEXICON} {kind} d {{ {' '.join(sentences)} }}")

    ann, dog, she, bob = "Ann hums.", "the dog naps.", "She naps.", "dog sees dog."
    found = qdcc.explain(program(ann, dog, she, bob), random_weights=3, **QUICK)
    assert [own.text for own in found.sentences] == [f"{ann} {she}", dog, bob]
    for own, rest in zip(found.sentences, [(dog, bob), (ann, she, bob), (ann, dog, she)], strict=True):
        assert own.result.scores == close(qdcc.evaluate(program(*rest), random_weights=3)["d"].scores)


def test_what_cannot_be_left_out_or_compiled_is_said():
    def troubles(source, **options):
        return [own.trouble for own in qdcc.explain(source, random_weights=1, **QUICK, **options).sentences]

    assert troubles(qdcc.loads(LEXICON + "discourse d { Ann hums. }")) == ["nothing would be left"]
    pronoun = qdcc.loads(LEXICON + "resolve r { Ann sees Bob. the dog hums. She naps. }")
    assert troubles(pronoun) == ["it has the pronoun to resolve", ""]
    assert troubles(ROOT / "examples/arcs.qdc", task="any_role")[:2] == ["it opens wires that the rest needs", ""]
    assert "It does not compile: the circuit" in qdcc.explain(FOLLOWING, level=0, max_qubits=1).html()


def test_a_test_that_never_passes_leaves_no_state():
    program = qdcc.loads("circuit one(q) { x(q[0]) } circuit nil(q) { z(q[0]) } noun A { ansatz = one }"
                         " noun B { ansatz = nil } box v(a) { ansatz = nil } scalar s { v(B) test(A, B) }")  # fmt: skip
    assert qdcc.explain(program, **QUICK).nouns["B"][-1] == (2, (), "the tests so far never pass")


def test_statements_under_one_comment_are_one_sentence_of_english():
    source = """noun dam, Bo box big(a), builds(a, b), naps(a)
    text t {
      # Bo builds a big dam.
      big(dam)
      builds(Bo, dam)
      # He naps.
      # He: Bo
      naps(Bo)
    }
    scalar s { t }"""
    found = qdcc.explain(qdcc.loads(source), random_weights=1, **QUICK)
    assert [own[:2] for own in found.sentences] == [
        ("big(dam); builds(Bo, dam)", "Bo builds a big dam."),
        ("naps(Bo)", "He naps. He: Bo"),
    ]
    headed = qdcc.loads(source.replace("# He naps.", "").replace("# He: Bo", ""))
    assert len(qdcc.explain(headed, random_weights=1, **QUICK).sentences) == 3


def test_the_command(tmp_path, capsys, monkeypatch):
    options = ["--target", "logical", "-O0"]
    status, out, _ = run_command(capsys, "explain", FOLLOWING, *options, "-o", tmp_path / "page.html", "--json")
    document, (circuit, _) = json.loads(out), qdcc.compile(FOLLOWING, **QUICK)
    assert (status, document["answer"], len(document["sentences"])) == (0, "yes", 8)
    assert document["circuits"][0]["two_qubit_gates"] == circuit.cost.two_qubit_gates
    assert run_command(capsys, "explain", FOLLOWING, *options)[1] == (tmp_path / "page.html").read_text("utf-8")

    assert run_command(capsys, "explain", FOLLOWING, "-o", tmp_path / "page.qdc")[0] == 2
    assert "there are no angles" in run_command(capsys, "explain", ROOT / "examples/where.qdc")[2]
    monkeypatch.setattr(limits, "EXPLAINED_SENTENCES", limits.Limit(7, "EXPLAINED_SENTENCES"))
    assert "it has 8 sentences" in run_command(capsys, "explain", FOLLOWING)[2]
