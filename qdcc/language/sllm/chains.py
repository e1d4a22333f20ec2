r"""Sentences of the form `X, X\X, X\X, …`, in which each word acts on all that came before it.

Every such word is linked as the one before it is, so the proof of a short chain gives that of any length. The search
would nest once for each word, and take quadratic time.
"""

from collections.abc import Sequence

from qdcc.language.sllm.formulas import Formula, Under
from qdcc.language.sllm.occurrences import Place
from qdcc.language.sllm.search import Link

SAMPLE = 4
"""The words of a chain that are searched, to find how its words are linked."""


def is_long_chain(words: Sequence[Sequence[Formula]], goal: Formula) -> bool:
    modifier = (Under(goal, goal),)
    return len(words) > SAMPLE and words[0] == (goal,) and all(word == modifier for word in words[1:])


def stretched(sample: Sequence[Link], length: int) -> tuple[Link, ...] | None:
    """The links of a chain of this length, from those of the sample. None unless each joins two neighbours."""

    def position(place: Place) -> int:
        """The goal follows the last word."""
        return SAMPLE if place.formula < 0 else place.formula

    def moved(link: Link, distance: int) -> Link:
        given, wanted = (end if end.formula < 0 else end._replace(formula=end.formula + distance) for end in link)
        return given, wanted

    links: list[Link] = []
    for link in sample:
        left, right = sorted(map(position, link))
        if right != left + 1:
            return None
        if left == 0:
            links.append(link)
        elif left == 1:
            links += [moved(link, distance) for distance in range(length - SAMPLE + 1)]
        else:
            links.append(moved(link, length - SAMPLE))
    return tuple(sorted(links))
