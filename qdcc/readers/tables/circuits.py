"""Writing a row as a text circuit, with a question that asks for its topic."""

from collections.abc import Iterable, Iterator, Sequence

from qdcc.language.check.checked import TypedWord
from qdcc.language.sllm.formulas import wires_of
from qdcc.readers.tables import messages
from qdcc.readers.tables.layout import Declared, Task, block
from qdcc.readers.tables.parsing import Parse
from qdcc.readers.tables.rows import Row
from qdcc.support.diagnostics import spelled

# No word of a text has a space in it, so none can take these names.
TOPIC, GATHER = "the topic", "bears on"

_Statement = tuple[str, tuple[str, ...]]


def as_circuit(
    row: Row, number: int, label: str, topics: Iterable[str], parse: Parse, typed: Sequence[Sequence[TypedWord]]
) -> Task:
    """Each noun ends by acting on one more wire, so the question is the same whatever nouns a text has."""
    flow = _Flow(parse, [word for sentence in typed for word in sentence])
    sentences, start = [], 0
    for sentence in typed:
        sentences.append(list(flow.statements(range(start, start + len(sentence)), row)))
        start += len(sentence)
    nouns = flow.nouns(range(start))
    # Last mentioned first, so that the first noun, most often the subject, has the last say.
    sentences += [[(GATHER, (noun, TOPIC))] for noun in nouns[::-1]]
    answers = {topic: (f"is about {topic}", (TOPIC,)) for topic in topics}
    name = spelled(f"text {number}")
    source = block(f"text {name}", ["; ".join(map(_written, sentence)) for sentence in sentences if sentence])
    source += block(
        f"question row{number} about {name} expects {spelled(label)}",
        [f"{spelled(topic)} {{ {_written(answer)} }}" for topic, answer in answers.items()],
    )
    statements = [*(statement for sentence in sentences for statement in sentence), *answers.values()]
    boxes = (_written((box, tuple(f"x{i + 1}" for i in range(len(wires))))) for box, wires in statements)
    needs = [Declared("noun", "", spelled(noun)) for noun in (*nouns, TOPIC)]
    return Task(source, frozenset([*needs, *(Declared("box", "", box) for box in boxes)]))


def _written(statement: _Statement) -> str:
    return f"{spelled(statement[0])}({', '.join(map(spelled, statement[1]))})"


class _Flow:
    """Which nouns reach each word along the reading's `n` wires."""

    def __init__(self, parse: Parse, words: Sequence[TypedWord]) -> None:
        self._names, self._words = parse.names, words
        self._wires = [wires_of(word.type, copies) for word, copies in zip(words, parse.reading.copies, strict=True)]
        ends = {a: b for link in parse.reading.links for a, b in (link, link[::-1])}
        # An odd adjoint asks for a noun, and the word at the other end of its link gives one.
        self._givers = [
            [ends[token, index][0] for index, wire in enumerate(wires) if wire.atom == "n" and wire.winding % 2]
            for token, wires in enumerate(self._wires)
        ]

    def nouns(self, tokens: Iterable[int]) -> tuple[str, ...]:
        """A word passes on its first noun, and a coordinator all of them. One that takes none is itself a noun."""
        found, seen, pending = [], set(), list(tokens)[::-1]
        while pending:
            if (token := pending.pop()) in seen or token < 0:
                continue
            seen.add(token)
            if givers := self._givers[token]:
                pending += givers[::-1] if self._words[token].definition == "coordinator" else givers[:1]
            elif self._is_noun(token):
                found.append(self._names[token])
        return tuple(dict.fromkeys(found))

    def statements(self, sentence: range, row: Row) -> Iterator[_Statement]:
        """Words that only describe nouns come before the verbs. Pure wiring leaves no box."""
        for token in sorted(sentence, key=lambda token: any(wire.atom != "n" for wire in self._wires[token])):
            if self._words[token].definition in (None, "modifier") and not self._is_noun(token):
                if not (nouns := self.nouns(self._givers[token] or sentence)):
                    raise messages.NO_NOUN.error(row.span, word=self._names[token])
                yield self._names[token], nouns

    def _is_noun(self, token: int) -> bool:
        return not self._givers[token] and any(wire.atom == "n" for wire in self._wires[token])
