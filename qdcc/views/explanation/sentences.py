"""A task's sentences, and the task as it would be without each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from qdcc.language.check.checked import CheckedDiscourse, CheckedPart, CheckedTask, Frame, Predefined, Statement, Text
from qdcc.language.sllm.readings import Leg, Reading
from qdcc.lower.discourses import DiscourseTask, lower_discourse
from qdcc.lower.program import Program, Task, TextTask
from qdcc.lower.sandwich import Action, sandwich
from qdcc.lower.write_out import write_out
from qdcc.support import limits
from qdcc.support.diagnostics import Message, Report, Span
from qdcc.views.drawing.views import checked_discourse

TOO_LONG = Message(
    "the task `{task}` is too long to explain: it has {count:,} sentences",
    note="the limit is {limit:,}, since it is scored again without each",
    help="{limit.raising}",
)

_INDENT = re.compile(r"\s*+")


class Ablation(NamedTuple):
    """One sentence of a task, and the task without it."""

    text: str
    comment: str
    """The English that it was read from, if the source has it."""
    actions: tuple[Action, ...]
    without: Task | str
    """The task without this sentence, or why there is none."""


def sentences_of(program: Program, task: Task) -> list[Ablation]:
    if isinstance(task, DiscourseTask):
        return _of_discourse(program, checked_discourse(program, task))
    return _of_text(program, task)


def _require_size(task: str, count: int) -> None:
    if count > limits.EXPLAINED_SENTENCES:
        raise TOO_LONG.error(task=task, count=count, limit=limits.EXPLAINED_SENTENCES)


def _of_text(program: Program, task: TextTask) -> list[Ablation]:
    text = next(own.text for own in program.checked.tasks if own.name == task.name and isinstance(own, CheckedTask))
    statements = list(_statements(text))
    english = _sentence_starts(statements)
    starts = list(english)
    _require_size(task.name, len(starts))
    groups = [statements[start:end] for start, end in zip(starts, [*starts[1:], len(statements)], strict=False)]
    sentences, done, story = [], 0, task.text.actions
    for start, group in zip(starts, groups, strict=True):
        actions = sandwich(write_out(group, Report()), program.lexicon, Report())
        rest = task.text._replace(actions=story[:done] + story[done + len(actions) :])
        done += len(actions)
        opens = any(action.what is Predefined.CAP for action in actions)
        without = "it opens wires that the rest needs" if opens else replace(task, text=rest)
        sentences.append(Ablation("; ".join(map(_plain, group)), english[start], actions, without))
    return sentences


def sentence_count(text: Text) -> int:
    return len(_sentence_starts(list(_statements(text))))


def _sentence_starts(statements: Sequence[Statement]) -> dict[int, str]:
    """The index at which each sentence starts, with its English if there is any.

    A sentence is a statement. If comments give the English throughout, it is the statements under one.
    """
    by_span = {span: _comment_above(span) for span in {statement.span for statement in statements}}
    comments = [by_span[statement.span] for statement in statements]
    if sum(map(bool, comments)) > 1 and comments[0]:
        return {index: comment for index, comment in enumerate(comments) if comment}
    return dict.fromkeys(range(len(statements)), "")


def _statements(text: Text) -> Iterator[Statement]:
    """A text without parameters is a run of sentences. One with parameters is a word made of others."""
    stack = [iter(text.body)]
    while stack:
        statement = next(stack[-1], None)
        if statement is None:
            stack.pop()
        elif isinstance(statement.callee, Text) and not statement.wires and not statement.inverse:
            stack.append(iter(statement.callee.body))
        else:
            yield statement


def _comment_above(span: Span) -> str:
    """The run of comment lines just before, if this is first on its own line."""
    source, lines = span.source, []
    end = span.start + 1 - source.position(span.start)[1]
    if not _INDENT.fullmatch(source.text, end, span.start):
        return ""
    while end:
        start, _ = source.line_around(end - 1)
        line = source.text[start:end].strip()
        if not line.startswith("#"):
            break
        lines.append(line[1:].strip())
        end = start
    return " ".join(reversed(lines))


def _plain(statement: Statement) -> str:
    """A statement like its source, but with no quotes, since the page shows words as the pictures do."""
    callee, wires, holes, inverse, _ = statement
    name = callee.value if isinstance(callee, Predefined) else callee.name
    listed = f"({', '.join(wires)})" if wires else ""
    blocks = "".join(f" {{ {'; '.join(map(_plain, hole))} }}" for hole in holes) if isinstance(callee, Frame) else ""
    prime = "'" if inverse else ""
    return name + prime + listed + blocks


def _of_discourse(program: Program, task: CheckedDiscourse) -> list[Ablation]:
    """Sentences that a pronoun links stand or fall together. The parts of a `resolve` all have the same sentences."""
    # Each list holds parts that have the same sentences.
    alike = [[part] for part in task.parts] if task.kind == "bag" else [list(task.parts)]
    _require_size(task.name, sum(len(parts[0].sentences) for parts in alike))
    sentences = []
    for parts in alike:
        for group in _linked(parts):
            cut = {part.name: _cut(part, group) for part in parts}
            rest = tuple(own for part in task.parts if (own := cut.get(part.name, part)).sentences)
            without: Task | str
            if not any(part.weight for part in rest):
                without = "nothing would be left"
            elif task.kind == "resolve" and len(rest) > 1 and len({part.reading for part in rest}) == 1:
                without = "it has the pronoun to resolve"
            else:
                without = lower_discourse(task._replace(parts=rest), program.lexicon)
            text = " ".join(" ".join(word.name for word in parts[0].sentences[number]) + "." for number in group)
            sentences.append(Ablation(text, "", (), without))
    return sentences


def _owners(part: CheckedPart) -> list[int]:
    """The sentence of each token."""
    return [number for number, sentence in enumerate(part.sentences) for _ in sentence]


def _linked(parts: Sequence[CheckedPart]) -> list[list[int]]:
    """The numbers of the sentences, in the groups that pronouns link. A group's leader is its first sentence."""
    leaders, owners = list(range(len(parts[0].sentences))), _owners(parts[0])
    for taker, source in {pair for part in parts for pair in part.reading.antecedents}:
        kept, merged = sorted((leaders[owners[taker]], leaders[owners[source]]))
        leaders = [kept if leader == merged else leader for leader in leaders]
    numbers = sorted(range(len(leaders)), key=leaders.__getitem__)
    return [list(group) for _, group in groupby(numbers, leaders.__getitem__)]


def _cut(part: CheckedPart, group: Sequence[int]) -> CheckedPart:
    """The part without a group of sentences, which no link may join to the others."""
    stays = [number not in group for number in range(len(part.sentences))]
    tokens = [token for token, owner in enumerate(_owners(part)) if stays[owner]]
    renumbered = {old: new for new, old in enumerate(tokens)}
    # The goal of sentence n counts as the token ~n.
    renumbered |= {~old: ~(count - 1) for old, count in enumerate(accumulate(stays)) if stays[old]}

    def moved(port: Leg) -> Leg:
        return renumbered[port[0]], port[1]

    types, copies, antecedents, links = part.reading
    reading = Reading(
        tuple(types[token] for token in tokens),
        tuple(copies[token] for token in tokens),
        tuple((renumbered[taker], renumbered[source]) for taker, source in antecedents if taker in renumbered),
        tuple((moved(a), moved(b)) for a, b in links if a[0] in renumbered),
    )
    sentences = tuple(sentence for sentence, is_kept in zip(part.sentences, stays, strict=True) if is_kept)
    return part._replace(sentences=sentences, reading=reading)
