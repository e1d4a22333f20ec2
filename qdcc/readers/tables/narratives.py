"""From English, with no typed lexicon, to a whole program."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from qdcc.lower.program import load_program
from qdcc.readers.english.lexicon import Lexicon
from qdcc.readers.english.parser import Parser
from qdcc.readers.english.reader import Reader, Reading
from qdcc.readers.tables import layout, messages
from qdcc.readers.tables.first_words import require_labels
from qdcc.readers.tables.formats import ENDINGS, format_of
from qdcc.readers.tables.left_out import closing_comment, closing_count, skipped, unread_comment
from qdcc.readers.tables.options import Columns, Format
from qdcc.readers.tables.rows import topic_key, topics_of
from qdcc.readers.tables.stories import Story, stories_of
from qdcc.readers.tables.text_circuits import Writer
from qdcc.readers.tables.vocabulary import Vocabulary
from qdcc.readers.tables.words import plain
from qdcc.support.diagnostics import Diagnostic, QdccError, Report, Source, Span
from qdcc.support.files import UNREADABLE, read_source

_NO_STORY = re.compile(r"(?i)\.|~\$|(readme|licen[cs]e)\.")


class Request(NamedTuple):
    format: Format | None
    columns: Columns
    topics: Sequence[str]
    model: dict[str, str]
    lexicon: Lexicon
    parser: Parser | None
    skips_unread: bool


class Narrative(NamedTuple):
    """The parts of a program."""

    notes: str
    model: str
    vocabulary: Vocabulary
    tasks: list[str]
    warnings: tuple[Diagnostic, ...]


def files_in(path: Path) -> list[Path]:
    """A file itself, or the stories and tables in a folder and below it, but for hidden ones and notes about it."""
    if not path.is_dir():
        return [path]

    def refuse(error: OSError) -> None:
        raise UNREADABLE.error(path=error.filename, cause=(error.strerror or "").lower())

    found = []
    for folder, below, names in os.walk(path, onerror=refuse):
        below[:] = [name for name in below if not name.startswith((".", "__"))]
        files = (Path(folder, name) for name in names if not _NO_STORY.match(name))
        found += [
            file for file in files if file.suffix.lower() in (*ENDINGS, ".txt", ".text", ".md") and file.is_file()
        ]
    return sorted(found)


def narrative(path: Path, files: Sequence[Path], request: Request) -> Narrative:
    """Raises `QdccError` with every sentence that cannot be read."""
    report, notes = Report(), list[Span]()
    stories, folders = list[Story](), list[str]()
    for file in files:
        source = read_source(file)
        format = request.format or format_of(source, may_be_prose=True, topics=request.topics)
        if request.format == "text" and not request.topics:
            require_labels(source, is_declared=True)
        found = list(stories_of(source, format, request.columns, report, notes))
        stories += found
        folders += [plain("".join(file.relative_to(path).parts[:-1][:1]))] * len(found)
    rows = [story.row for story in stories if story.row]
    topics = topics_of(rows, request.topics, report) if rows else {}
    labels = [topics.get(topic_key(story.row.label)) if story.row else None for story in stories]

    reader = Reader(request.lexicon, request.parser, report, request.skips_unread)
    readings = [reader.story(story.passages) for story in stories]
    if not rows and all(folders) and (request.topics or len(set(folders)) > 1) and not _has_answers(readings):
        topics = {topic_key(name): name for name in request.topics or sorted(set(map(topic_key, folders)))}
        if stray := next((folder for folder in folders if topic_key(folder) not in topics), None):
            raise messages.UNKNOWN_TOPIC.error(label=stray, topics=", ".join(f"`{name}`" for name in topics.values()))
        labels = [topics[topic_key(folder)] for folder in folders]

    writer = Writer(readings, topics.values(), report)
    tasks: list[str] = []
    empty = 0
    for story, reading, label in zip(stories, readings, labels, strict=True):
        if (story.is_row or label is not None) and _is_empty(story, reading, label):
            empty += 1
            tasks.append(unread_comment(passage.text for passage in story.passages))
            # A sentence that was not read has its own message.
            if not any(sentence.is_unread for sentence in reading.sentences):
                fault = messages.EMPTY_STORY.at(story.row.span if story.row else story.passages[0].span)
                report.add(skipped(fault) if request.skips_unread else fault)
        else:
            tasks += writer.story(story.name, reading, label)
    if any(diagnostic.is_error for diagnostic in report.sorted()):
        raise QdccError(report.sorted())
    if stories and empty == len(stories):
        raise QdccError([*report.sorted(), messages.NOTHING_READ.at(None, path=path)])
    if not any(sentence.meaning or sentence.is_unread for reading in readings for sentence in reading.sentences):
        raise messages.NO_SENTENCES.error(path=path)

    settings = dict(request.model)
    if len(topics) > 2:
        settings.setdefault("qubits", str((len(topics) - 1).bit_length()))
    if model := layout.model(settings):
        load_program(Source("<output>", model))
    sentences = [s for reading in readings for s in reading.sentences if s.meaning or s.is_unread]
    unread = sum(sentence.is_unread for sentence in sentences) + writer.left_out
    thing = "row" if any(story.is_row for story in stories) else "text"
    count = closing_count(**{thing: (empty, len(stories))}, sentence=(unread, len(sentences)))
    titles = (f"Line {s.source.position(s.start)[0]} is not data: {s.source.text[s.start : s.end]}" for s in notes)
    tasks.append(closing_comment(count))
    return Narrative(layout.comment(titles), model, writer.vocabulary(), tasks, (*report.sorted(), *count))


def _is_empty(story: Story, reading: Reading, label: str | None) -> bool:
    """Whether a row's task would have nothing to go on, or nothing to ask."""
    meanings = [sentence.meaning for sentence in reading.sentences if sentence.meaning]
    if label is None and story.passages[-1].answer is not None and reading.sentences[-1].is_unread:
        return True
    return not any(meaning.block and not meaning.asks for meaning in meanings)


def _has_answers(readings: Sequence[Reading]) -> bool:
    return any(sentence.answer for reading in readings for sentence in reading.sentences)
