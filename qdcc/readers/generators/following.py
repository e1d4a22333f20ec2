"""The following task: actors walk, turn and follow one another. Do two of them end up going the same way?"""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qdcc.language import printer
from qdcc.language.printer import Call
from qdcc.support import limits
from qdcc.support.diagnostics import UsageError
from qdcc.support.keywords import checks_keywords

_MOST_EVENTS = 3  # for each actor
_MOST_TURNING = 0.6  # the largest share of a story's events that are turns
_LONGEST_EVENT = 3  # statements, once `opposes` is written out


class _World(NamedTuple):
    walks: tuple[str, ...]
    """The verb for each heading, in clockwise order."""
    turns: dict[str, int]
    """How many headings each verb moves on by."""
    declarations: str
    """The source that declares those verbs."""


_Event = tuple[str, ...]
"""A verb and its actors. Half of all stories are rejected, so only the events of the others become statements."""

_WHO, _WHO_WHOM = ("who",), ("who", "whom")
_TURNS_LEFT = Call("turns_left", _WHO)
_WORLDS = {
    2: _World(
        ("walks_north", "walks_south"), {"turns_around": 1}, printer.declaration(printer.box("turns_around", _WHO))
    ),
    4: _World(
        ("walks_north", "walks_east", "walks_south", "walks_west"),
        {"turns_right": 1, "turns_around": 2, "turns_left": 3},
        printer.declaration(printer.box("turns_left", _WHO))
        + printer.text("turns_right", [_TURNS_LEFT.inverse()], _WHO)
        + printer.text("turns_around", [(_TURNS_LEFT, _TURNS_LEFT)], _WHO),
    ),
}


@checks_keywords()
def following(stories: int = 1000, *, directions: int = 2, actors: Sequence[int] = range(2, 9), seed: int = 0) -> str:
    """The source of labelled stories, half of which expect `yes`. Each draws the size of its cast from `actors`."""
    if directions not in _WORLDS:
        raise UsageError(f"there can be 2 or 4 directions, not {directions}")
    if stories < 1:
        raise UsageError("there must be at least 1 story")
    most = _largest_cast(actors)
    if stories * most * (1 + _MOST_EVENTS) > limits.PROGRAM_STATEMENTS:
        raise UsageError(f"so many stories and actors could pass the limit of {limits.PROGRAM_STATEMENTS:,} statements")
    world, draw = _WORLDS[directions], random.Random(f"following {seed}")
    names = [f"actor{number + 1}" for number in range(most)]
    labels = ["no" if index % 2 else "yes" for index in range(stories)]
    draw.shuffle(labels)
    title = printer.comment(f"Following stories with {directions} directions, from seed {seed}.")
    parts = [title + printer.model({"ansatz": "sim4(layers = 3)", "qubits": 1}), _vocabulary(world, names)]
    for index, label in enumerate(labels):
        events, pair = _story_with(label == "yes", world, names[: draw.choice(actors)], draw)
        sentences = map(_statement, events)
        answers = {"yes": (_statement(("same_way", *pair)),), "no": (_statement(("other_way", *pair)),)}
        story = f"story{index}"
        parts.append(printer.text(story, sentences) + printer.question(f"q{index}", story, answers, label))
    return printer.paragraphs(parts)


def _vocabulary(world: _World, actors: Sequence[str]) -> str:
    compared = ("one", "other")
    declarations = [
        printer.declaration(printer.noun("person")),
        printer.declaration(*(printer.noun(actor, state="person") for actor in actors)),
        printer.declaration(*(printer.box(verb, _WHO) for verb in world.walks)),
        printer.declaration(printer.box("follows", _WHO_WHOM, {"ancillas": 1})),
        printer.declaration(printer.box("same_way", compared), printer.box("other_way", compared)),
        world.declarations,
        printer.text("opposes", [(Call("follows", _WHO_WHOM), Call("turns_around", _WHO))], _WHO_WHOM),
    ]
    return "".join(declarations)


@lru_cache(4096)
def _statement(event: _Event) -> Call:
    """Stories repeat a few statements, and it is quicker to find one than to make it again."""
    return Call(event[0], event[1:])


def _largest_cast(actors: Sequence[int]) -> int:
    limit = limits.STATEMENTS // (2 + _MOST_EVENTS * _LONGEST_EVENT)
    if not actors or not all(2 <= count <= limit for count in actors):
        raise UsageError(f"a story needs from 2 to {limit:,} actors")
    return max(actors)


def _story_with(
    same: bool, world: _World, cast: Sequence[str], draw: random.Random
) -> tuple[list[_Event], tuple[str, str]]:
    """A story and a pair to ask about, by rejection sampling."""
    while True:
        events, heading = _story(world, cast, draw)
        one, other = draw.sample(cast, 2)
        if (heading[one] == heading[other]) == same:
            return events, (one, other)


def _story(world: _World, cast: Sequence[str], draw: random.Random) -> tuple[list[_Event], dict[str, int]]:
    """The events of one story, and each actor's last heading."""
    directions = len(world.walks)
    heading = {actor: draw.randrange(directions) for actor in cast}
    events: list[_Event] = [(world.walks[heading[actor]], actor) for actor in cast]
    turns, pursuits = list(world.turns.items()), (("follows", 0), ("opposes", directions // 2))
    turning = draw.uniform(0, _MOST_TURNING)
    for _ in range(draw.randint(len(cast), _MOST_EVENTS * len(cast))):
        who, whom = draw.sample(cast, 2)
        if draw.random() < turning:
            verb, turn = draw.choice(turns)
            events.append((verb, who))
            heading[who] = (heading[who] + turn) % directions
        else:
            verb, turn = draw.choice(pursuits)
            events.append((verb, who, whom))
            heading[who] = (heading[whom] + turn) % directions
    return events, heading
