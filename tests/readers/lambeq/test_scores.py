"""Converted programs score as lambeq does."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qdcc
from tests.helpers import close
from tests.readers.lambeq.reference import Builder, Reference, random_diagram, random_sentence

FIXTURES = {path.stem: json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("fixtures/*.json"))}
RUNS = [pytest.param(name, run, id=f"{name}-{i}") for name in FIXTURES for i, run in enumerate(FIXTURES[name]["runs"])]
randoms = st.randoms(use_true_random=True)


def convert(name, run, part="diagrams", **options):
    return qdcc.from_lambeq(FIXTURES[name][part], weights=run["weights"], **run["options"], **options)


def flat(scores):
    return [score for task in scores.values() for score in (task.values() if isinstance(task, dict) else task)]


def evaluated(conversion):
    results = qdcc.evaluate(conversion.program, weights=conversion.weights)
    return {name: dict(task.scores) for name, task in results.tasks.items()}


@pytest.mark.parametrize(("name", "run"), RUNS)
def test_scores_are_lambeqs(name, run):
    conversion = convert(name, run)
    assert list(conversion.scores()) == list(run["scores"])
    assert flat(conversion.scores()) == close(flat(run["scores"]))
    assert conversion.program.warnings == ()
    if name in ("sentences", "readers", "ansatzes"):
        assert {task.kind for task in conversion.program.tasks.values()} == {"discourse"}
        assert flat(convert(name, run, kind="question").scores()) == close(flat(run["scores"]))
    if not conversion.warnings:
        assert flat(evaluated(conversion)) == close(flat(run["scores"]))


@pytest.mark.parametrize("run", FIXTURES["stories"]["runs"])
def test_frames_score_as_their_sandwiches(run):
    assert convert("stories", run, "framed").source == convert("stories", run).source


def test_the_reference_agrees_with_lambeq():
    for name, index in [("sentences", 1), ("stories", 1), ("stories", 2), ("others", 0)]:
        run = FIXTURES[name]["runs"][index]
        options = {**run["options"], "ansatz": run["options"]["ansatz"].partition("(")[0]}
        for key, diagram in FIXTURES[name]["diagrams"].items():
            if name != "sentences" or key.startswith("simple"):
                chances = Reference(dict(run["weights"]), **options).chances(diagram)
                assert list(normalised(chances)) == close(run["scores"][key])


def normalised(chances):
    return chances / chances.sum() if len(chances) > 1 else chances


def check(diagrams, qubits, kind=None, **options):
    reference = Reference({}, qubits, **options)
    expected = [normalised(reference.chances(diagram)) for diagram in diagrams]
    weights = reference.weights
    conversion = qdcc.from_lambeq(diagrams, ansatz="sim4(1)", weights=weights, qubits=qubits, kind=kind, **options)
    assert flat(conversion.scores()) == close(list(np.concatenate(expected)), 1e-8)
    if not conversion.warnings:
        assert flat(evaluated(conversion)) == close(flat(conversion.scores()))
    # Each symbol is one angle, so training keeps words tied as lambeq does.
    angles = [angle for own in conversion.weights.words.values() for angle in own]
    assert len(set(angles)) == len(angles)
    return conversion


@given(randoms, st.sampled_from([(1, 1), (1, 1), (2, 2), (2, 1), (1, 0), (0, 1)]), st.booleans(), st.integers(0, 1))
def test_any_diagrams_keep_their_scores(draw, sizes, discard, ancillas):
    diagrams = [random_diagram(draw, daggers=not discard, spiders=sizes == (1, 1)) for _ in range(2)]
    check(diagrams, dict(zip("ns", sizes, strict=True)), discard=discard, ancillas=ancillas)


@given(randoms)
def test_any_derivations_keep_their_scores(draw):
    check([random_sentence(draw) for _ in range(4)], {"n": 1, "s": 1})


def test_a_corpus_whose_words_have_many_types_becomes_discourses():
    check([random_sentence(random.Random(seed)) for seed in range(40)], {"n": 1, "s": 1}, kind="discourse")


def test_sentences_read_as_a_person_would_write_them():
    source = convert("sentences", FIXTURES["sentences"]["runs"][1]).source
    assert "word stir : n\\s/n\n" in source
    assert "word that : n\\n/(s/n)\n" in source
    assert 'discourse "simple without cups" { chef stir the soup. }' in source
    assert "discourse crossed { chef stir soup well. }" in source
    assert 'discourse narrow { ((old chef) and "”Zoë”: a, b") hums. }' in source


def test_a_word_is_renamed_only_if_its_other_types_would_confuse():
    def two_words(first, second, cup):
        return Builder().box(0, "fish", 0, first).box(len(first), "swim", 0, second).pair("Cup", cup).json()

    n, s, left, right = ("n", 0), ("s", 0), ("n", -1), ("n", 1)
    diagrams = [two_words([n], [right, s], 0), two_words([s, left], [n], 1)]
    assert '{ "fish : n" "swim : n\\s". }' in check(diagrams, {"n": 1, "s": 1}).source


def test_sandwiches_fold_into_frames_unless_a_use_cannot():
    stories = FIXTURES["stories"]["diagrams"]
    source = qdcc.from_lambeq(stories["open"], ansatz="iqp").source
    assert 'while(Mina, Omar, "Mina #2") { gladly(Mina, Omar) { greets(Mina, Omar) } } { hums("Mina #2") }' in source
    source = qdcc.from_lambeq(stories, ansatz="iqp").source  # here `gladly` is also daggered
    assert "frame while(a, b)\n" in source
    assert '"gladly$_{top}$"(Mina, Omar)' in source


def test_a_wide_story_is_a_text_with_weights_for_every_noun():
    builder = Builder()
    for index in range(11):
        builder.box(index, f"n{index}", 0, [("n", 0)])
    diagram = builder.box(0, "greets", 2, builder.wires[:2]).json()
    reference = Reference({}, {"n": 1})
    chances = reference.chances(diagram).reshape([2] * 11)
    conversion = qdcc.from_lambeq(diagram, ansatz="sim4(1)", weights=reference.weights)
    assert (conversion.program.tasks, "no question" in conversion.warnings[0].title) == ({}, True)
    asked = "circuit idle(q) {} noun zero { ansatz = idle } scalar x { diagram test(n1, zero) test(n10, zero) }"
    score = qdcc.evaluate(qdcc.loads(conversion.source + asked), weights=conversion.weights)["x"].scores["value"]
    assert score == close(chances[:, 0, ..., 0].sum())
