import re
from collections import Counter

import pytest

import qdcc
from qdcc.learn.examples import examples_of, words_of
from tests.helpers import SHARED, needs_shared

COMPASS = {"north": 1j, "east": 1, "south": -1j, "west": -1}
TURNS = {"turns_left": 1j, "turns_right": -1j, "turns_around": -1}
STORY = re.compile(r"text story\d+ \{(.*?)\}\nquestion .*? expects (\w+) .*?same_way\((\w+), (\w+)\)", re.S)


def headings(story):
    """Where each actor ends up going, as a complex number."""
    heading = {}
    for verb, who, whom in re.findall(r"(\w+)\((\w+)(?:, (\w+))?\)", story):
        if whom:
            heading[who] = heading[whom] * {"follows": 1, "opposes": -1}[verb]
        else:
            heading[who] = heading[who] * TURNS[verb] if verb in TURNS else COMPASS[verb.removeprefix("walks_")]
    return heading


@pytest.mark.parametrize("directions", [2, 4])
def test_labels_are_right_and_balanced_and_casts_span_the_range(directions):
    stories = STORY.findall(qdcc.following(200, directions=directions, actors=range(3, 7), seed=1))
    assert Counter(label for _, label, _, _ in stories) == {"yes": 100, "no": 100}
    assert {len(headings(story)) for story, *_ in stories} == {3, 4, 5, 6}
    assert len({way for story, *_ in stories for way in headings(story).values()}) == directions
    for story, label, one, other in stories:
        assert one != other
        assert (headings(story)[one] == headings(story)[other]) == (label == "yes")


def test_the_seed_decides_the_stories():
    first, again, *others = (STORY.findall(qdcc.following(5, seed=seed)) for seed in (1, 1, 2, -1))
    assert first == again
    assert first not in others


@needs_shared
@pytest.mark.parametrize("directions", [2, 4])
def test_weights_carry_over_to_the_shared_stories(directions):
    ours = qdcc.loads(qdcc.following(30, directions=directions))
    theirs = qdcc.load(SHARED / f"workloads/following{directions}_valid.qdc")
    assert not ours.warnings
    made = [qdcc.Weights.random(words_of(examples_of(program)), program.model, 0) for program in (ours, theirs)]
    assert made[0] == made[1]


@pytest.mark.parametrize(
    "options",
    [
        {"stories": 0},
        {"stories": 10**7},
        {"directions": 3},
        {"actors": []},
        {"actors": [1]},
        {"actors": range(2, 10**9)},
    ],
)
def test_bad_options(options):
    with pytest.raises(qdcc.UsageError):
        qdcc.following(**options)
