"""What a user may ask of a reader."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Format = Literal["story", "babi", "text", "csv", "tsv", "jsonl"]
Compose = Literal["grammar", "spiders", "sequence", "circuit"]
Kind = Literal["discourse", "bag", "resolve"]
ParserName = Literal["grammar", "spacy"]
Quoting = Literal["csv", "none"]
Join = Literal["spider", "box"]


class Columns(NamedTuple):
    """Each by name, or in a table with no header by number. What is not given is looked for under its usual names."""

    text: Sequence[str] = ()
    label: str | None = None
    weights: str | None = None
    referent: str | None = None
    pronoun: str | None = None
    question: str | None = None
    """A column, or a question with columns in braces: `Is {who} happy?`."""
    is_story: bool = False
    """Whether a row may have a question, and needs no label."""
    quoting: Quoting | None = None
    """Whether a table's `"` enclose cells, or are text. By default the table must show which."""

    @property
    def given(self) -> list[str]:
        return [*self.text, *filter(None, (self.label, self.weights, self.referent, self.pronoun, self.question))]
