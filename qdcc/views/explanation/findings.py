"""Everything that a page says about one task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from qdcc.compiler.compiled import Compilation
from qdcc.exact.results import TaskResult
from qdcc.lower.program import Task
from qdcc.support.diagnostics import QdccError, UsageError
from qdcc.support.files import StrPath, write_files
from qdcc.views.drawing.picture import Picture
from qdcc.views.explanation.rotations import Rotation
from qdcc.views.explanation.sentences import Sentence
from qdcc.views.explanation.states import State


class Omission(NamedTuple):
    """What happens without one sentence."""

    text: str
    comment: str
    result: TaskResult | None
    trouble: str
    """Why there is no result."""
    decides: bool
    """Whether the answer is another."""
    effect: float | None
    """What the sentence adds to the answer's lead over the next best label, or with one label to its score."""

    @staticmethod
    def of(sentence: Sentence, whole: TaskResult, score: Callable[[Task], TaskResult]) -> Omission:
        text, comment, _, without = sentence
        if isinstance(without, str):
            return Omission(text, comment, None, without, False, None)
        try:
            result = score(without)
        except QdccError as error:
            return Omission(text, comment, None, error.diagnostics[0].title, False, None)
        effect = _lead(whole, whole.answer) - _lead(result, whole.answer)
        return Omission(text, comment, result, "", result.answer != whole.answer, effect)


def _lead(result: TaskResult, answer: str | None) -> float:
    others = dict(result.scores)
    return others.pop(answer or "") - max(others.values(), default=0.0)


@dataclass(frozen=True)
class Explanation:
    task: str
    kind: str
    result: TaskResult
    seed: int | None
    """Of the angles, if they are random."""
    sentences: tuple[Omission, ...] = field(repr=False)
    nouns: Mapping[str, list[State]] = field(repr=False)
    rotations: Mapping[str, Rotation] = field(repr=False)
    picture: Picture | str = field(repr=False)
    compilation: Compilation | str = field(repr=False)
    """This and the picture are a message where they could not be made."""

    def html(self) -> str:
        from qdcc.views.explanation.page import page

        return page(self)

    def _repr_html_(self) -> str:
        """In a frame, so that neither the notebook's styles nor its mathematics touch the page."""
        return f'<iframe sandbox srcdoc="{escape(self.html())}" style="width:100%;height:40em;border:0"></iframe>'

    def save(self, path: StrPath) -> None:
        require_page_name(path)
        write_files([(Path(path), self.html().encode())])

    def to_json(self) -> dict[str, Any]:
        sentences = [
            own._asdict() | {"result": own.result and {"scores": own.result.scores, "answer": own.result.answer}}
            for own in self.sentences
        ]
        return {
            "task": self.task,
            **self.result.to_json(),
            "sentences": sentences,
            "nouns": {name: [state._asdict() for state in states] for name, states in self.nouns.items()},
            "rotations": {key: rotation._asdict() for key, rotation in self.rotations.items()},
            "circuits": None if isinstance(self.compilation, str) else self.compilation.manifest()["circuits"],
        }


def require_page_name(path: StrPath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"the page's name should end in `.html`, and `{path}` does not")
