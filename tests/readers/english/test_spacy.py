"""The spaCy reader. It shares everything but the parser with the built-in one."""

import sys
from importlib.util import find_spec

import pytest

from qdcc.readers.english import spacy_parser

needs_model = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec("en_core_web_sm")), reason="spaCy or its small English model is absent"
)


@needs_model
@pytest.mark.parametrize(
    "story",
    [
        "The fox and the crow found cheese. They ate quickly.",
        "The beaver builds a dam. It is a careful worker.",
        "The engineer you hired gave Maria the keys.",
        "Alice, Bob and Claire drank tea or coffee.",
        '"I am tired," said Tom.',
        "The bridge was built by the soldiers.",
        "The girl whose bike was stolen cried.",
        "Tom didn't pick up his hat because it was wet. Is the hat wet? Yes.",
        "The committee, which had met twice, rejected the proposal after hearing from three experts.",
    ],
)
def test_the_two_parsers_agree(read, story):
    assert read(story, parser="spacy") == read(story)


@needs_model
def test_it_reads_what_the_grammar_cannot(circuit, faults):
    story = "Never have I seen such a mess."
    assert faults(story)
    assert circuit(story, parser="spacy") == "never { see(I, mess) }"


@needs_model
def test_a_fragment_is_reported(faults):
    assert [line for line, _, _ in faults("Ann sings.\nUnder the old barn.", parser="spacy")] == [2]


def test_without_spacy_it_says_what_to_install(faults, monkeypatch):
    spacy_parser._model.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert "pip install '.[spacy]'" in faults("Ann sings.", parser="spacy")[0][2]
