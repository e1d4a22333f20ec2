"""The dictionary, lexicons and unknown words."""

import subprocess
import sys

import pytest

from qdcc.readers.english.dictionary import Sense, senses
from qdcc.readers.english.grammar import GAP, english
from qdcc.readers.english.lexicon import WordLists
from qdcc.readers.english.tagging import tags_of
from tests.helpers import ROOT

WATCHED = """
import sys
def refuse(event, _):
    if event.startswith(("pickle.", "socket.")):
        raise SystemExit(event)
sys.addaudithook(refuse)
from qdcc.readers.english.lexicon import WordLists
from qdcc.readers.english.parser import GrammarParser
from qdcc.readers.english.tokens import tokens_of
assert GrammarParser(WordLists()).parse(tokens_of("The zib blorped the geese.")).guesses
assert not {"lemminflect", "numpy", "spacy"} & set(sys.modules)
"""


def test_words_need_no_pickle_no_network_and_no_heavy_import():
    subprocess.run([sys.executable, "-c", WATCHED], check=True, cwd=ROOT, timeout=60)


def test_the_table_is_read_as_lemminflect_reads_it():
    import lemminflect

    forms = {"NN": "sg", "NNS": "pl", "VB": "base", "VBD": "past", "VBN": "done", "VBG": "ing", "VBZ": "sg"}
    for lemma in ("goose", "take", "lie", "water", "carry"):
        for tag, spellings in lemminflect.getAllInflections(lemma).items():
            for spelling in spellings if tag in forms else ():
                assert Sense("noun" if tag[0] == "N" else "verb", forms[tag], lemma) in senses(spelling)


def test_every_symbol_of_the_grammar_has_a_rule_or_a_word():
    lexicon, seen, pending = WordLists(), {GAP}, ["statement", "question", "answer"]
    while pending:
        if (symbol := pending.pop()) not in seen:
            seen.add(symbol)
            pending += [item.symbol for rule in english().rules(symbol) for item in rule.items]
    text = (ROOT / "stdlib/words.toml").read_text("utf-8").replace('"', " ")
    words = {*text.split(), "is", "do", "have", "used", "Romans", ".", ";"}
    names = {tag.partition("(")[0] for word in words for tag in tags_of(word, False, lexicon).options}
    assert {
        s for s in seen - {GAP} if not english().rules(s) and s[0] != '"' and s.partition("(")[0] not in names
    } == set()


def test_an_unknown_word_is_read_by_its_place_with_a_warning(circuit):
    warnings = []
    assert circuit("The zib sings. The zib blorps the cat.", warn=warnings.extend) == "blorp(zib, cat)"
    assert [warning.title for warning in warnings] == [
        "`zib` is not in the dictionary, and is read as a noun",
        "`blorps` is not in the dictionary, and is read as a verb",
    ]


def test_a_lexicon_adds_words_with_their_inflections(circuit, tmp_path):
    lexicon, warnings = tmp_path / "words.toml", []
    lexicon.write_text('\ufeffanimal = ["zib", "Sea Slug"]\r\nditransitive = "yeet"\r\nmale_name = ["Alice"]', "utf-8")
    story = "Ann met Alice. He yeeted the zibs a sea slug."
    assert circuit(story, lexicon=lexicon, warn=warnings.extend) == "yeet(Alice, zibs, sea_slug)"
    assert not warnings


@pytest.mark.parametrize(
    ("line", "cause"), [('nuon = ["a"]', "did you mean `noun`"), ("noun = 3", "not a list"), ("noun = zib", "invalid")]
)
def test_a_bad_lexicon_is_reported_at_its_line(faults, tmp_path, line, cause):
    (tmp_path / "words.toml").write_text(f"# mine\n{line}\n")
    ((number, _, text),) = faults("Ann sings.", lexicon=tmp_path / "words.toml")
    assert number == 2
    assert cause in text
