"""Writing a row as a `discourse`, a `bag` or a `resolve`."""

from collections.abc import Iterable, Iterator
from itertools import islice

from qdcc.language.sllm.formulas import Formula, Under
from qdcc.readers.tables.layout import Declared, Task, block
from qdcc.readers.tables.lexicon import Lexicon
from qdcc.readers.tables.options import Kind
from qdcc.readers.tables.parsing import Parse
from qdcc.readers.tables.rows import Row
from qdcc.support.diagnostics import spelled

# No word of a text has a space in it, so none can take this name.
_START = spelled("sentence start")


def by_grammar(row: Row, kind: Kind, heading: str, parse: Parse, lexicon: Lexicon) -> Task:
    names = [spelled(name) for name in parse.names]
    words = (name + (f"[{names[parse.fixed[i]]}]" if i in parse.fixed else "") for i, name in enumerate(names))
    parts = [[" ".join(islice(words, len(sentence))) for sentence in part.sentences] for part in row.parts]
    tagged = ((name, entry) for name, entry in zip(parse.names, parse.entries, strict=True) if name != entry)
    needs = (Declared("word", f" : {type}", spelled(name)) for name, tag in tagged for type in lexicon.meanings(tag))
    return _task(row, kind, heading, parts, needs)


def by_spiders(row: Row, kind: Kind, heading: str, goal: Formula) -> Task:
    """Each word is a sentence, so the join between sentences composes them."""
    parts = [[word for sentence in part for word in sentence] for part in _spelled(row)]
    ending = f" : {goal}"
    return _task(row, kind, heading, parts, (Declared("word", ending, word) for part in parts for word in part))


def in_sequence(row: Row, kind: Kind, heading: str, goal: Formula) -> Task:
    parts, ending = list(_spelled(row)), f" : {Under(goal, goal)}"
    needs = [Declared("word", ending, word) for part in parts for sentence in part for word in sentence]
    started = [[" ".join([_START, *sentence]) for sentence in part] for part in parts]
    return _task(row, kind, heading, started, [Declared("word", f" : {goal}", _START), *needs])


def _spelled(row: Row) -> Iterator[list[list[str]]]:
    """With no lexicon to say which capitals matter, none does."""
    return ([[spelled(word.lower()) for word in sentence] for sentence in part.sentences] for part in row.parts)


def _task(row: Row, kind: Kind, heading: str, parts: list[list[str]], needs: Iterable[Declared]) -> Task:
    lines = []
    for part, sentences in zip(row.parts, parts, strict=True):
        line = ". ".join(sentences) + "."
        if kind == "bag":
            weight = "" if part.weight is None else repr(part.weight).removesuffix(".0") + ": "
            line = weight + (f"{{ {line} }}" if len(sentences) > 1 else line)
        lines.append(line)
    return Task(block(f"{kind} {heading}", lines if kind == "bag" else [" ".join(lines)]), frozenset(needs))
