"""A task as the oracles see it: texts as lists of boxes on shared, numbered wires."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.gates import Body
from qdcc.ir.word import Word
from qdcc.lower.program import Program, Task, TextTask
from qdcc.lower.sandwich import Action
from qdcc.support import limits
from qdcc.support.diagnostics import Message

NO_ORACLE = Message("the task `{task}` has no oracle", help="choose a `closest` or a `question`")
TOO_LONG = Message(
    "a text of `{task}` has {boxes:,} boxes, and the limit for an oracle is {limit:,}", help="{limit.raising}"
)
TOO_LARGE = Message(
    "the oracle for `{task}` would have a table of {cells:,} cells, and the limit is {limit:,}",
    note="it has a cell for each text at each wire, and at each box of the longest text",
    help="{limit.raising}",
)


class Box(NamedTuple):
    body: Body
    wires: tuple[int, ...]
    """The body acts on their qubits in order. Its ancillas fill further wires, the last perhaps in part."""


class Text(NamedTuple):
    """A wire has the number that it ends at, so a `swap` only changes where the nouns start."""

    starts: tuple[Body | None, ...]
    """The state that each wire starts in. None is zeros."""
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Corpus:
    texts: tuple[Text, ...]
    qubits: int
    """Of one wire."""

    @property
    def wires(self) -> int:
        return len(self.texts[0].starts)

    def placed(self, qubits: Sequence[int]) -> list[tuple[int, ...]]:
        """These qubits, wire by wire."""
        return [tuple(qubits[wire * self.qubits : (wire + 1) * self.qubits]) for wire in range(self.wires)]


@dataclass(frozen=True)
class Problem:
    task: str
    labels: tuple[str, ...]
    given: Corpus
    """The one text that is compared, or asked about."""
    choices: Corpus
    """A text or an answer for each label."""
    compared: int
    """The first so many wires of a choice are compared. The others are discarded."""
    nouns: tuple[str, ...]
    """The names of the given text's first wires."""
    arguments: tuple[tuple[int, ...], ...] | None = None
    """For a question, the given text's wire for each wire of each answer. Otherwise both sides number them alike."""


def has_oracle(task: Task) -> bool:
    return isinstance(task, TextTask) and task.kind in ("closest", "question")


def words_in(program: Program, task: Task) -> list[Word]:
    actions = [action for side in _sides(task) for action in side]
    boxes = dict.fromkeys([action.what for action in actions])
    return [*map(program.lexicon.noun, _names(actions)), *(word for word in boxes if isinstance(word, Word))]


def problem_of(program: Program, task: Task, embedding: Embedding) -> Problem:
    given, *choices = _sides(task)
    assert isinstance(task, TextTask)
    qubits, nouns = program.model.qubits, _names(action for side in (given, *choices) for action in side)
    if (longest := max(map(len, (given, *choices)))) > limits.ORACLE_BOXES:
        raise TOO_LONG.error(task=task.name, boxes=longest, limit=limits.ORACLE_BOXES)
    cells = len(choices) * (len(nouns) + max(map(len, choices)))
    if cells > limits.ORACLE_CELLS:
        raise TOO_LARGE.error(task=task.name, cells=cells, limit=limits.ORACLE_CELLS)
    states = {name: embedding.body(program.lexicon.noun(name)) for name in nouns}

    def text(actions: Sequence[Action], names: Sequence[str], spare: int = 0) -> Text:
        """Backwards, as it is the end that fixes the wires' numbers."""
        at = {name: wire for wire, name in enumerate(names)}
        count, boxes = len(names) + spare, []
        for what, on, inverse, _ in reversed(actions):
            if isinstance(what, Word):
                fresh = range(count, count := count - (-what.ancillas // qubits))
                boxes.append(Box(embedding.body(what, inverse), (*[at[name] for name in on], *fresh)))
            else:  # only a `scalar` may use the other predefined statements
                at[on[0]], at[on[1]] = at[on[1]], at[on[0]]
        starts: list[Body | None] = [None] * count
        for name, wire in at.items():
            starts[wire] = states[name]
        return Text(tuple(starts), tuple(reversed(boxes)))

    def corpus(texts: Sequence[Text]) -> Corpus:
        wires = max(len(starts) for starts, _ in texts)
        return Corpus(tuple(Text(starts + (None,) * (wires - len(starts)), boxes) for starts, boxes in texts), qubits)

    if task.kind == "closest":  # a noun that neither of two texts has is in the same state on both sides
        texts = corpus([text(choice, nouns) for choice in choices])
        return Problem(task.name, task.labels, corpus([text(given, nouns)]), texts, len(nouns), tuple(nouns))

    asked = [_names(choice) for choice in choices]
    width, wire_of = max(map(len, asked)), {name: wire for wire, name in enumerate(nouns)}
    spare = width - min(map(len, asked))  # wires of zeros, for answers with fewer nouns to be compared with
    arguments = tuple(
        (*map(wire_of.__getitem__, own), *range(len(nouns), len(nouns) + width - len(own))) for own in asked
    )
    story = _light_cone(text(given, nouns, spare), {wire for own in arguments for wire in own})
    answers = corpus([text(choice, own) for choice, own in zip(choices, asked, strict=True)])
    return Problem(task.name, task.labels, corpus([story]), answers, width, tuple(nouns), arguments)


def _sides(task: Task) -> list[tuple[Action, ...]]:
    if not (isinstance(task, TextTask) and has_oracle(task)):
        raise NO_ORACLE.error(task=task.name)
    return [task.text.actions, *(other.actions for other in task.others.values() if other)]


def _names(actions: Iterable[Action]) -> list[str]:
    return list(dict.fromkeys([name for action in actions for name in action.wires]))


def _light_cone(text: Text, wires: set[int]) -> Text:
    """Drop what cannot reach these wires. Their joint state is unchanged."""
    live, kept = set(wires), []
    for box in reversed(text.boxes):
        if not live.isdisjoint(box.wires):
            live.update(box.wires)
            kept.append(box)
    return Text(tuple(start if wire in live else None for wire, start in enumerate(text.starts)), tuple(kept[::-1]))
