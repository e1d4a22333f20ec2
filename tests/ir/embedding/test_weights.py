import json
from dataclasses import replace

import numpy as np
import pytest

import qdcc
from qdcc import Weights
from qdcc.ir.embedding import weights
from qdcc.support import files

SOURCE = "noun Zoë  box sees(a, b)  noun Ben  scalar s { sees(Zoë, Ben) }"


def words_and_model(source=SOURCE):
    program = qdcc.loads(source)
    return [program.lexicon.noun("Zoë"), program.tasks["s"].text.actions[0].what], program.model


def faults(action, *arguments):
    with pytest.raises(qdcc.QdccError) as raised:
        action(*arguments)
    return [diagnostic.kind for diagnostic in raised.value.diagnostics]


def test_a_saved_file_records_the_model_and_loses_no_digit(tmp_path):
    made = Weights.random(*words_and_model(), seed=1)
    made.save(tmp_path / "w.json")
    document = json.loads((tmp_path / "w.json").read_text("utf-8"))
    assert document["model"] == {"ansatz": "sim4(layers = 3)", "qubits": 1}
    assert {key: len(angles) for key, angles in document["words"].items()} == {"Zoë": 3, "sees/2": 15}
    assert Weights.load(tmp_path / "w.json") == made


@pytest.mark.parametrize(
    "other", [SOURCE + " model { ansatz = sim4(layers = 2) }", SOURCE.replace("b)", "b) { ansatz = iqp(15) }")]
)
def test_weights_for_another_model_are_refused(other):
    assert faults(Weights.random(*words_and_model(), seed=1).check, *words_and_model(other)) == [weights.OTHER_MODEL]


def test_whole_numbers_may_have_a_point(tmp_path):
    (tmp_path / "w.json").write_text('{"qdcc_weights": 1.0, "model": {"ansatz": "iqp", "qubits": 2.0}, "words": {}}')
    assert Weights.load(tmp_path / "w.json").model == weights.Model("iqp", 2)


def test_an_edited_circuit_is_another_model():
    source = SOURCE.replace("b)", "b) { ansatz = c }") + " circuit c(q) { crx(?, q[0], q[1]) }"
    made = Weights.random(*words_and_model(source), seed=1)
    assert faults(made.check, *words_and_model(source.replace("crx", "cry"))) == [weights.OTHER_MODEL]


def test_random_angles_depend_only_on_the_seed_and_the_key():
    words, model = words_and_model()
    assert Weights.random(words, model, 1).words["sees/2"] == Weights.random(words[1:], model, 1).words["sees/2"]
    assert Weights.random(words, model, 1) != Weights.random(words, model, 2)


def test_every_fault_is_reported_at_once():
    assert faults(Weights({"Zoë": [1]}).check, *words_and_model()) == [weights.WRONG_COUNT, weights.MISSING_WORDS]


def test_keys_are_compared_in_nfc_and_angles_may_be_any_sequence():
    assert Weights({"Zoe\u0308": iter([1, 2])}).words == {"Zoë": (1.0, 2.0)}


@pytest.mark.parametrize(
    "angles",
    [
        "[NaN]",
        "[-Infinity]",
        "[1e999]",
        f"[1{'0' * 400}]",
        "[true]",
        "[null]",
        '["1"]',
        "[[1]]",
        "1",
        '""',
        "{}",
        "null",
    ],
    ids=lambda angles: angles[:12],
)
def test_bad_angles(tmp_path, angles):
    (tmp_path / "w.json").write_text(f'{{"qdcc_weights": 1, "words": {{"Ben": {angles}}}}}')
    assert faults(Weights.load, tmp_path / "w.json") == [weights.BAD_ANGLES]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", files.NOT_JSON),
        ("[]", weights.NOT_WEIGHTS),
        ('{"qdcc_weights": true, "words": {}}', weights.NOT_WEIGHTS),
        ('{"qdcc_weights": 1, "words": []}', weights.NOT_WEIGHTS),
        ('{"qdcc_weights": 1, "words": {}, "model": "iqp"}', weights.NOT_WEIGHTS),
        ('{"qdcc_weights": 1, "words": {}, "words": {}}', files.UNREADABLE),
        pytest.param("[" * 200_000, files.UNREADABLE, id="deep"),
    ],
)
def test_bad_documents(tmp_path, text, message):
    (tmp_path / "w.json").write_text(text)
    assert faults(Weights.load, tmp_path / "w.json") == [message]


TYPED = r"""
    model { join = spider, sentence_weights = learnt, qubits = { p = 1, s = 2 } }  topics calm, busy
    word a : p  word b : p\s  noun Ann
    bag d expects calm { { a b. a b. } a b. }  scalar same { test(Ann) }
"""


@pytest.fixture
def typed_weights(tmp_path):
    program = qdcc.loads(TYPED)
    words = [*program.tasks["d"].parts[0].diagram.words(), program.lexicon.noun("Ann")]
    replace(Weights.random(words, program.model, 1), unseen="zeros").save(tmp_path / "w.json")
    return tmp_path / "w.json"


@pytest.mark.parametrize(
    ("old", "new", "sides"),
    [
        ("spider", "box", "`spider` for join, and the program has `box`"),
        ("learnt", "given", "`learnt` for sentence_weights"),
        ("calm, busy", "busy, calm", "`calm, busy` for topics, and the program has `busy, calm`"),
        ("p = 1, s = 2", "p = 2, s = 1", "`1` for the qubits of p"),
    ],
)
def test_weights_for_other_discourse_settings_are_refused(typed_weights, old, new, sides):
    with pytest.raises(qdcc.QdccError, match=sides):
        qdcc.evaluate(qdcc.loads(TYPED.replace(old, new)), weights=typed_weights)


@pytest.mark.parametrize("source", [TYPED.replace("p = 1, s = 2", "s = 2, x = 3"), "noun Ann scalar s { test(Ann) }"])
def test_settings_that_change_nothing_may_differ(typed_weights, source):
    assert qdcc.evaluate(qdcc.loads(source), weights=typed_weights).tasks


@pytest.mark.parametrize("angles", [np.array([True, False]), np.array([1j, 1])])
def test_arrays_of_anything_but_real_numbers_are_refused(angles):
    with pytest.raises(qdcc.QdccError, match="not a list of finite numbers"):
        qdcc.Weights({"Mina": angles})


@pytest.mark.parametrize(("words", "cause"), [([1], "not a `list`"), ({"qdcc_weights": 1, "words": {}}, "its path")])
def test_what_is_no_mapping_of_words_is_a_wrong_call(words, cause):
    with pytest.raises(qdcc.UsageError, match=cause):
        qdcc.Weights(words)


@pytest.mark.parametrize("other", ["use std.english", "word the : n/n = spider"])
def test_wiring_cannot_replace_a_trained_word_unnoticed(other):
    rest = r"word dog : n  word barks : n\s  discourse d { the dog barks. }"
    program = qdcc.loads(f"word the : n/n  {rest}")
    trained = Weights.random(program.tasks["d"].parts[0].diagram.words(), program.model, 1)
    with pytest.raises(qdcc.QdccError, match=r"`trained` for the : n/n, and the program has `(cap|spider)`"):
        qdcc.evaluate(qdcc.loads(f"{other}  {rest}"), weights=trained)
