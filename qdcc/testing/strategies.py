"""Hypothesis strategies for programs."""

from hypothesis import reject
from hypothesis import strategies as st

from qdcc.testing.choices import Choices
from qdcc.testing.example import Example, Unscorable
from qdcc.testing.random_discourses import random_discourse
from qdcc.testing.random_programs import random_program
from qdcc.testing.random_stories import random_echoes, random_story


def _choices(draw: st.DrawFn) -> Choices:
    return Choices(lambda low, high: draw(st.integers(low, high)))


@st.composite
def examples(draw: st.DrawFn, degenerate: bool = False) -> Example:
    """Programs that use every core construct. Degenerate ones have special angles and many Clifford words."""
    return random_program(_choices(draw), degenerate)


@st.composite
def stories(draw: st.DrawFn, qubits: int = 1, least_nouns: int = 3, least_verbs: int = 5) -> Example:
    """Longer stories of verbs on two nouns, each with a question about a few of its nouns."""
    return random_story(_choices(draw), qubits, least_nouns, least_verbs)


@st.composite
def echoes(draw: st.DrawFn) -> Example:
    """Short stories in which each statement is repeated or undone, either exactly or nearly."""
    return random_echoes(_choices(draw))


@st.composite
def discourses(draw: st.DrawFn) -> Example:
    """Discourses of typed words, with adjectives, coordination and pronouns. Their labels are their outcomes."""
    try:
        return random_discourse(_choices(draw))
    except Unscorable:
        reject()
