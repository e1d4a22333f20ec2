"""The task that is written for one row."""

from typing import NamedTuple

from qdcc.language.printer import Declared


class RowTask(NamedTuple):
    source: str
    needs: frozenset[Declared]
    """The words that the program must declare for it."""
