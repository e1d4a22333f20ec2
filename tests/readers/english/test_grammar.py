"""What sentences become."""

import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qdcc
from qdcc.editor.formatter import format_source
from qdcc.readers.english import messages
from qdcc.readers.english.chart import Chart
from qdcc.readers.english.grammar import Grammar
from qdcc.views.explanation.sentences import sentences_of

LINES = Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines()
CASES = [line.split(" -> ") for line in LINES if line and line[0] != "#"]


@pytest.mark.parametrize(("story", "statements"), CASES, ids=[story for story, _ in CASES])
def test_a_sentence_becomes_its_statements(circuit, story, statements):
    assert circuit(story) == statements


def test_the_output_is_already_formatted(read):
    names = ", ".join(f"Bartholomew{letter * 9}" for letter in "abcdefgh")
    long = f"Ann thinks that Bob knows that {names} and Eve quickly ran to the very big barn. Who ran?"
    source = read("\n\n---\n".join([*(story for story, _ in CASES), long]))
    assert format_source(source) == source


@pytest.mark.parametrize(
    "text",
    [
        "Colourless the of and.",
        "Dog cat table chair.",
        "Runs quickly the.",
        "Blorp zzz qux.",
        "Alice Bob.",
        "The old red barn.",
        "Le chat mange la souris.",
        "Bob did too.",
        "Eve isn't.",
        "Ann likes tea and Bob coffee.",
        "Bob lost his.",
        "Ann has no cat and a dog.",
    ],
)
def test_nonsense_is_not_guessed_at(faults, text):
    assert [line for line, _, _ in faults(f"Ann sings.\n\n{text} Bob sings.")] == [3]


@pytest.mark.parametrize(
    ("story", "line"),
    [
        ("Ann has a cat. Bob sat. Whose cat sleeps?", "Ann { have(Ann, cat); sleep(cat) }"),
        ("Ann's cat sleeps. Bob sat. Whose cat sleeps?", "Bob { have(Bob, cat); sleep(cat) }"),
        ("Ann gave Bob a ball. To whom did Ann give the ball?", "Bob { give(Ann, Bob, ball) }"),
        ("Ann went home. Bob went to the park. Where is Ann?", "home { in(Ann, home) }"),
        ('Ann sat. Bob sat. Eve said, "Run!"', '# "you" = Bob (or Ann)'),
    ],
)
def test_answers_and_choices(read, story, line):
    assert f"\n  {line}\n" in read(story)


def test_the_topic_is_no_part_of_the_last_sentence(read):
    program = qdcc.loads(read("text,label\nAnn sings. Bob digs.,a\nEve runs.,b\n", "rows.csv"))
    sentences = sentences_of(program, program.tasks["story1_topic"])
    assert [s.text for s in sentences if s.comment == "Bob digs."] == ["dig(Bob)"]


NOUNS = st.sampled_from(["llama", "tailor", "kettle", "wagon", "pumpkin", "violinist", "guard", "wave", "cook", "bear"])
ADJECTIVES = st.lists(st.sampled_from(["rusty", "calm", "purple", "enormous", "light"]), max_size=2, unique=True)
VERBS = st.sampled_from(
    [
        ("nudge", "nudges", "nudged"),
        ("bite", "bites", "bit"),
        ("watch", "watches", "watched"),
        ("copy", "copies", "copied"),
    ]
)


@given(
    st.lists(NOUNS, min_size=3, max_size=3, unique=True),
    st.tuples(ADJECTIVES, ADJECTIVES),
    VERBS,
    st.sampled_from(["{1}", "{2}", "does not {0}", "didn't {0}"]),
    st.sampled_from(["", "gently", "rudely"]),
    st.sampled_from(["", "near", "behind", "with"]),
)
def test_a_sentence_made_from_a_circuit_reads_back_as_it(circuit, nouns, adjectives, verb, tense, adverb, preposition):
    who, whom, where = nouns
    words = ["The", *adjectives[0], who, tense.format(*verb), "a", *adjectives[1], whom, adverb]
    statement = f"{verb[0]}({who}, {whom})"
    if adverb:
        statement = f"{adverb} {{ {statement} }}"
    if preposition:
        words += [preposition, "the", where]
        statement = f"{preposition}({who}, {whom}, {where}) {{ {statement} }}"
    if "{0}" in tense:
        statement = f"not {{ {statement} }}"
    described = [f"{word}({noun})" for some, noun in zip(adjectives, nouns, strict=False) for word in some]
    assert circuit(" ".join(words) + ".") == "; ".join([*described, statement])


WORDS = sorted({word for story, _ in CASES for word in re.findall(r"[\w']+|\S", story)})


@given(st.sampled_from([story for story, _ in CASES]), st.integers(0, 20), st.sampled_from([*WORDS, "?", ""]))
def test_a_damaged_story_gives_a_sound_program_or_a_message(read, story, place, word):
    words = story.split()
    words[place % len(words)] = word
    try:
        read(" ".join(words))
    except qdcc.QdccError as error:
        found = {diagnostic.kind for diagnostic in error.diagnostics if diagnostic.is_error}
        assert found == {messages.UNREAD}


def cheapest(symbol, tags):
    """The toy grammar below, by trying every split."""
    if symbol in "ab":
        return 0 if tags == symbol else float("inf")
    splits = [(tags[:cut], tags[cut:]) for cut in range(1, len(tags))]
    if symbol == "s":
        pairs = (1 + cheapest("a", left) + cheapest("t", right) for left, right in splits)
        return min([3 + cheapest("b", tags), *pairs])
    pairs = (2 + cheapest("s", left) + cheapest("s", right) for left, right in splits)
    return min([0 if set(tags) == {"b"} else float("inf"), cheapest("s", tags), *pairs])


def test_the_chart_finds_the_cheapest_parse():
    grammar = Grammar("s = ^a x:t [1] | ^b [3]\nt = ^b x:b* | ^s | ^s x:s [2]")
    for tags in ("".join(letters) for length in range(1, 8) for letters in product("ab", repeat=length)):
        best = Chart(grammar, [{tag: {index + 1: 0}} for index, tag in enumerate(tags)]).best("s")
        assert (best[0] if best else float("inf")) == pytest.approx(cheapest("s", tags), abs=0.1), tags
