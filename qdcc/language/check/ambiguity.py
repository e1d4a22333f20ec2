"""Putting into words how a discourse's readings differ."""

from collections.abc import Sequence
from itertools import groupby

from qdcc.language.check.checked import TypedWord
from qdcc.language.sllm.readings import Reading
from qdcc.support.diagnostics import spelled

_MOST_DIFFERENCES = 6


def described(readings: Sequence[tuple[Sequence[Sequence[TypedWord]], Reading]]) -> str:
    """A line for each reading, with what not all of them share: antecedents and types, or else links."""
    choices = [
        _choices([word for sentence in sentences for word in sentence], reading) for sentences, reading in readings
    ]
    is_plain = len({tuple(own) for own, _ in choices}) == len(choices)
    facts = [own if is_plain else own | links for own, links in choices]
    lines = []
    for number, own in enumerate(facts, 1):
        differences = [text for fact, text in own.items() if not all(fact in other for other in facts)]
        shown = ", ".join(differences[:_MOST_DIFFERENCES])
        if len(differences) > _MOST_DIFFERENCES:
            shown += ", …"
        lines.append(f"{number}. {shown or 'the same words, linked by other wires'}")
    return "\n".join(lines)


def _choices(words: list[TypedWord], reading: Reading) -> tuple[dict[object, str], dict[object, str]]:
    names = [spelled(word.name) for word in words]

    def named(token: int) -> str:
        if token < 0:
            return "the sentence"
        return names[token] + (f" (word {token + 1})" if names.count(names[token]) > 1 else "")

    own: dict[object, str] = {}
    for taker, moves in groupby(reading.antecedents, lambda move: move[0]):
        sources = [source for _, source in moves]
        own[taker, *sources] = f"{named(taker)}[{', '.join(map(named, sources))}]"
    own |= {(token, word.type): f"{named(token)} : {word.type}" for token, word in enumerate(words)}
    return own, {("link", *sorted((a, b))): f"{named(a)} to {named(b)}" for (a, _), (b, _) in reading.links}
