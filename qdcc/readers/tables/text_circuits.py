"""Writing stories as texts, with a task for each question and each topic."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from qdcc.readers.english import messages
from qdcc.readers.english.composing import Meaning, answered
from qdcc.readers.english.nouns import Choice
from qdcc.readers.english.reader import Reading, Sentence
from qdcc.readers.english.statements import Block, Statement, box, frame, walk, wires_of
from qdcc.readers.tables import layout
from qdcc.readers.tables.circuits import GATHER, TOPIC
from qdcc.readers.tables.vocabulary import Vocabulary
from qdcc.support.diagnostics import Report, spelled

# Where a few answers come up again and again, as bAbI's rooms do, every question is offered all of them.
_CLOSED_SET, _REPEATS = 12, 3
# Without a comment of their own, those statements would pass for part of the last sentence.
_GATHERING = "# Each noun bears on the topic."


class Writer:
    def __init__(self, readings: Sequence[Reading], topics: Iterable[str], report: Report) -> None:
        self._topics, self._report = list(topics), report
        self._nouns = {wire: word for reading in readings for wire, word in reading.nouns.items()}
        self._blocks: set[Block] = set()
        self._stories: Counter[str] = Counter()
        self._texts: set[str] = set()
        self.left_out = 0
        """The questions that have no task, since nothing before them was read or nothing could answer them."""
        self._answers: dict[str | None, Counter[str]] = {}
        for sentence in (sentence for reading in readings for sentence in reading.sentences):
            if sentence.meaning:
                self._texts.update(statement.name for statement in _statements(sentence.meaning.block))
                if sentence.answer:
                    self._answers.setdefault(sentence.meaning.asks, Counter())[sentence.answer] += 1

    def vocabulary(self) -> Vocabulary:
        """The words of all that has been written."""
        statements = {statement for block in self._blocks for statement in walk(block)}
        wires = {wire for statement in statements for wire in statement.wires}
        nouns = {name: self._nouns.get(name, name) for name in wires}
        return Vocabulary(
            {word: word for word in nouns.values()} | nouns,
            frozenset((s.name, len(s.wires)) for s in statements if not s.holes),
            frozenset((s.name, len(s.holes)) for s in statements if s.holes),
        )

    def story(self, name: str, reading: Reading, topic: str | None) -> Iterator[str]:
        """A question is about the story so far, so each one ends a text, which the next text starts with."""
        name = re.sub(r"\W+", "_", name).strip("_") or "story"
        self._stories[name] += 1
        while self._stories[name] > 1:
            name = f"{name}_{self._stories[name]}"
            self._stories[name] += 1
        sentences = reading.sentences
        count = sum(1 for sentence in sentences if sentence.meaning and sentence.meaning.asks)
        lines: list[str] = []
        text, told, asked, parts = "", list[Statement](), 0, 0
        has_gaps = False
        for sentence in sentences:
            if not sentence.meaning or not sentence.meaning.asks:
                block = sentence.meaning.block if sentence.meaning else ()
                lines += _comments(sentence) + self._lines(block)
                told += block
                has_gaps |= sentence.is_unread and not sentence.text.endswith("?")
                continue
            if has_gaps and not told:
                asked += 1
                self.left_out += 1
                lines += _comments(sentence._replace(is_unread=True))
                continue
            if lines or not text:
                parts += 1
                before, text = text, self._name(f"{name}_{parts}" if count > 1 else name)
                yield _block(f"text {text}", [before] * bool(before) + lines)
                lines = []
            asked += 1
            heading = f"question {spelled(f'{name}_q{asked}')} about {text}"
            if answers := self._choices(sentence, sentence.meaning):
                # Any model would pick an only answer, so it must not count as a right one.
                expected = sentence.answer if len(answers) > 1 else None
                yield "\n".join([*_comments(sentence), self._question(heading, answers, expected)])
            else:
                self.left_out += 1
                lines = _comments(sentence._replace(is_unread=True))
        if text and topic is None and all(line.startswith("#") for line in lines):
            yield "".join(f"{line}\n" for line in lines)
        else:
            # Last mentioned first, so that the first noun, most often the subject, has the last say.
            used = set(wires_of(tuple(told))) if topic is not None else set()
            gather = [Statement(GATHER, (wire, TOPIC)) for wire in reversed(reading.nouns) if wire in used]
            lines += [_GATHERING] * bool(gather)
            before, text = text, self._name(f"{name}_{parts + 1}" if text else name)
            yield _block(f"text {text}", [before] * bool(before) + lines + self._lines(tuple(gather)))
        if topic is not None:
            answers = {label: box(f"is about {label}", TOPIC) for label in self._topics}
            yield self._question(f"question {spelled(f'{name}_topic')} about {text}", answers, topic)

    def _choices(self, sentence: Sentence, meaning: Meaning) -> dict[str, Block]:
        if meaning.asks == "whether":
            return {"yes": meaning.block, "no": frame("not", meaning.block)}
        given = self._answers.get(meaning.asks, Counter())
        is_closed = len(given) <= _CLOSED_SET and given.total() >= _REPEATS * len(given)
        shared = given.keys() - wires_of(meaning.block) if is_closed else ()
        labels = sorted({*meaning.candidates, *shared, *filter(None, [sentence.answer])})
        labels = labels if len(labels) > 1 else sorted({*labels, *meaning.others})
        if labels == [sentence.answer]:  # what other questions were answered with makes it a choice
            labels = sorted({*labels, *islice((a for a in given if a not in wires_of(meaning.block)), _CLOSED_SET)})
        if not labels:
            self._report.add(messages.NO_CANDIDATES.at(sentence.span))
        elif labels == [sentence.answer]:
            self._report.add(messages.ONE_CANDIDATE.at(sentence.span, noun=labels[0]))
        return {label: _answered(meaning.block, label) for label in labels}

    def _question(self, heading: str, answers: Mapping[str, Block], expected: str | None) -> str:
        self._blocks.update(answers.values())
        lines = [line for label, block in answers.items() for line in _braced(spelled(label), (block,), 1)]
        return _block(heading + (f" expects {spelled(expected)}" if expected else ""), lines)

    def _lines(self, block: Block) -> list[str]:
        self._blocks.add(block)
        return [line for statement in block for line in _lines(statement, 1)]

    def _name(self, name: str) -> str:
        """Texts share their name space with boxes and frames, also those that a shared vocabulary gains later."""
        name += "" if name[-1].isdigit() else "_story"
        while name in self._texts:
            name += "_story"
        self._texts.add(name)
        return spelled(name)


_answered = lru_cache(4096)(answered)


@lru_cache(4096)
def _statements(block: Block) -> Block:
    return tuple(walk(block))


def _comments(sentence: Sentence) -> list[str]:
    text = "NOT READ: " * sentence.is_unread + " ".join(sentence.text.split())
    choices = sentence.meaning.choices if sentence.meaning else ()
    return layout.comment([text, *dict.fromkeys(map(_choice, choices))]).splitlines()


def _choice(choice: Choice) -> str:
    if not choice.is_resolved:
        return f'"{choice.pronoun}" has no antecedent'
    first, *others = (" and ".join(wires) for wires in (choice.wires, *choice.others))
    return f'"{choice.pronoun}" = {first}' + (f" (or {'; '.join(others)})" if others else "")


def _block(heading: str, lines: Sequence[str]) -> str:
    return "".join([f"{heading} {{\n", *(f"  {line}\n" for line in lines), "}\n"]) if lines else f"{heading} {{}}\n"


@lru_cache(4096)
def _lines(statement: Statement, depth: int) -> tuple[str, ...]:
    """One line if that fits at this depth."""
    return _braced(_heading(statement), statement.holes, depth)


@lru_cache(4096)
def _braced(heading: str, holes: tuple[Block, ...], depth: int) -> tuple[str, ...]:
    room = layout.WIDTH - 2 * depth
    if len(flat := heading + _flat(holes)) <= room:
        return (flat,)
    lines = layout.wrapped(heading + " {" * bool(holes), room)
    for index, hole in enumerate(holes, 1):
        lines += [f"  {line}" for statement in hole for line in _lines(statement, depth + 1)]
        lines.append("}" if index == len(holes) else "} {")
    return tuple(lines)


def _flat(holes: tuple[Block, ...]) -> str:
    return "".join(f" {{ {'; '.join(_heading(s) + _flat(s.holes) for s in hole)} }}" for hole in holes)


def _heading(statement: Statement) -> str:
    """A frame needs no list of wires if they are just those of its holes."""
    name, wires, holes = statement
    if holes and name != "self" and wires == wires_of(sum(holes, ())):
        return spelled(name)
    return f"{spelled(name)}({', '.join(map(spelled, wires))})"
