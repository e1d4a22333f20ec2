"""Theorems 3 and 6, against Qiskit's simulation of the circuit."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.api.hardness import random_text
from qdcc.hardness import random_texts
from qdcc.support.diagnostics import Source
from tests.hardness.support import as_source, chances_of, program_of, random_circuit, scores_of, seeds
from tests.helpers import ROOT, THOROUGH, close, run_command

FLIP = "OPENQASM 2.0; qreg q[2]; creg c[1]; U(2.5, 0, 0) q[0]; CX q[0], q[1]; measure q[1] -> c[0];"
CHANCE_OF_ONE = 0.9005718077734668  # sin²(1.25)


def story_of(source):
    return re.search(r"text story \{(.*?)\}", source, re.DOTALL)[1]


@settings(max_examples=60 if THOROUGH else 4)
@given(seeds, st.integers(1, 4), st.sampled_from([0.05, 1e-3]))
def test_a_reduced_story_has_its_circuit_s_chances(seed, qubits, error):
    circuit, qubit = random_circuit(seed, qubits, 8), seed % qubits
    story = qdcc.reduce(as_source(circuit), error=error, qubit=qubit, random_weights=seed)
    assert story.error <= error
    assert scores_of(story.source) == close(chances_of(circuit, qubit), story.error)
    assert set(re.findall(r"(\S+)\(", story_of(story.source))) <= {"happy", "tired", "meets"}


def test_the_command_uses_a_weights_file_s_witnesses(capsys, tmp_path):
    (tmp_path / "c.qasm").write_text(FLIP)
    weights, output = ROOT / "examples/following.weights.json", tmp_path / "s.qdc"
    status, out, _ = run_command(capsys, "reduce", tmp_path / "c.qasm", "--weights", weights, "-o", output, "--json")
    report, hardness = json.loads(out), qdcc.check_hardness(weights)
    assert (status, report["qubit"]) == (0, 1)
    assert report["words"] == [*hardness.dense.witnesses, *hardness.entangling.witnesses]
    result = qdcc.evaluate(output)["outcome"]
    assert (result.answer, result.scores["1"]) == ("1", close(CHANCE_OF_ONE, report["error"]))


def test_an_empty_circuit_on_a_noun_that_starts_at_zero():
    words = qdcc.loads('circuit none(q) {} noun n { ansatz = none } box story(x), test(x), "a verb"(x, y)')
    story = qdcc.reduce(Source("c", "qreg q[1];"), words=words, random_weights=1)
    assert (story.sentences, scores_of(story.source)) == (0, close({"0": 1, "1": 0}, 0.01))


def test_what_reduce_refuses(capsys, tmp_path):
    with pytest.raises(qdcc.QdccError, match="Clifford"):
        qdcc.reduce(Source("c", FLIP), words=program_of("h(q[0])", "s(q[0])"))
    (path := tmp_path / "c.qasm").write_text(FLIP)
    for options, status in ((["--qubit=2"], 1), (["--error=0"], 2), (["--error=nan"], 2), (["-o", path], 2)):
        assert run_command(capsys, "reduce", path, *options)[:2] == (status, "")
    assert run_command(capsys, "generate", "random", "--embed", path, "-o", path)[0] == 2
    assert path.read_text() == FLIP


@settings(max_examples=100 if THOROUGH else 12)
@given(seeds, st.integers(1, 3), st.integers(0, 6))
def test_an_embedded_circuit_runs_exactly(seed, qubits, gates):
    circuit, qubit = random_circuit(seed, qubits, gates), seed % qubits
    source = random_text(embed=as_source(circuit), qubit=qubit, seed=seed)
    assert scores_of(source) == close(chances_of(circuit, qubit))


def test_the_text_does_not_depend_on_the_circuit(capsys, tmp_path):
    (tmp_path / "c.qasm").write_text(FLIP)
    arguments = "generate", "random", "--nouns=3", "--boxes=400", "--seed=5"
    plain, embedded = (run_command(capsys, *arguments, *more)[1] for more in ([], ["--embed", tmp_path / "c.qasm"]))
    assert story_of(plain) == story_of(embedded)
    assert scores_of(embedded)["1"] == close(CHANCE_OF_ONE)
    assert list(qdcc.loads(plain).tasks) == ["outcome"]


def test_a_text_that_is_too_small_is_an_error():
    circuit = as_source(random_circuit(1, 3, 40))
    with pytest.raises(qdcc.QdccError, match="too few verbs"):
        random_text(boxes=10, embed=circuit)
    with pytest.raises(qdcc.QdccError, match="needs 3 nouns"):
        random_text(2, embed=circuit)


def test_random_texts_obey_heaps_and_zipf():
    text = random_texts.random_text(5, 40_000, seed=1)
    for length in (2_500, 40_000):
        uses = Counter(sentence.rank for sentence in text[:length])
        assert len(uses) == pytest.approx((3.14 * length) ** 0.5, rel=0.2)
        assert list(uses.values()).count(1) / len(uses) == close(0.5, 0.12)
    pairs = Counter(sentence.nouns for sentence in text if len(sentence.nouns) == 2)
    assert list(pairs.values()) == pytest.approx([40_000 * 0.6 / 20] * 20, rel=0.12)
