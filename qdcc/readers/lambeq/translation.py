"""What both ways of writing diagrams as source give."""

from collections.abc import Mapping
from typing import NamedTuple

from qdcc.readers.lambeq.diagrams import Word
from qdcc.support.diagnostics import Diagnostic


class Translation(NamedTuple):
    source: str
    """The program, whose long lines are yet to be wrapped."""
    origins: Mapping[str, Word]
    """For each key of the weights, the word whose symbols it takes."""
    factors: Mapping[str, float]
    """For each task without outputs, what turns its score into lambeq's, whose cups are not normalised."""
    taskless: tuple[str, ...] = ()
    """The texts that no task uses."""
    nouns: tuple[str, ...] = ()
    """The nouns with a state of their own."""
    warnings: tuple[Diagnostic, ...] = ()
