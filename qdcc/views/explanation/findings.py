"""Everything that a page says about one task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from qdcc.compiler.compiled import Compilation
from qdcc.compiler.synthesis.one_qubit import AxisAngle
from qdcc.exact.results import TaskResult
from qdcc.lower.program import Task
from qdcc.support.diagnostics import QdccError
from qdcc.views.drawing.picture import Picture
from qdcc.views.explanation.sentences import Ablation
from qdcc.views.explanation.states import State


class Omission(NamedTuple):
    """What happens without one sentence."""

    text: str
    comment: str
    result: TaskResult | None
    trouble: str
    """Why there is no result."""
    decides: bool
    """Whether the task has another answer without the sentence."""
    effect: float | None
    """What the sentence adds to the answer's lead over the next best label, or with one label to its score."""

    @staticmethod
    def of(sentence: Ablation, whole: TaskResult, score: Callable[[Task], TaskResult]) -> Omission:
        text, comment, _, without = sentence
        if isinstance(without, str):
            return Omission(text, comment, None, without, False, None)
        try:
            result = score(without)
        except QdccError as error:
            return Omission(text, comment, None, error.diagnostics[0].title, False, None)
        effect = _lead(whole, whole.answer) - _lead(result, whole.answer)
        return Omission(text, comment, result, "", result.answer != whole.answer, effect)

    def to_json(self) -> dict[str, Any]:
        result = {"scores": self.result.scores, "answer": self.result.answer} if self.result else None
        return self._asdict() | {"result": result}


def _lead(result: TaskResult, answer: str | None) -> float:
    others = dict(result.scores)
    return others.pop(answer or "") - max(others.values(), default=0.0)


@dataclass(frozen=True)
class Findings:
    task: str
    kind: str
    result: TaskResult
    seed: int | None
    """The seed of the angles, if they are random."""
    sentences: tuple[Omission, ...] = field(repr=False)
    nouns: Mapping[str, list[State]] = field(repr=False)
    rotations: Mapping[str, AxisAngle] = field(repr=False)
    picture: Picture | str = field(repr=False)
    compilation: Compilation | str = field(repr=False)
    """This and the picture are a message where they could not be made."""

    def to_json(self) -> dict[str, Any]:
        return {
            "task": self.task,
            **self.result.to_json(),
            "sentences": [sentence.to_json() for sentence in self.sentences],
            "nouns": {name: [state._asdict() for state in states] for name, states in self.nouns.items()},
            "rotations": {key: rotation._asdict() for key, rotation in self.rotations.items()},
            "circuits": None if isinstance(self.compilation, str) else self.compilation.manifest()["circuits"],
        }
