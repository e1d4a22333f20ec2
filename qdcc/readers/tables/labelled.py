"""From a file of labelled texts to a whole program."""

from collections.abc import Sequence
from typing import NamedTuple

from qdcc.language.sllm.formulas import Atom, Formula, wires_of
from qdcc.readers.tables import discourses, layout, messages
from qdcc.readers.tables.circuits import as_circuit
from qdcc.readers.tables.left_out import closing_comment, closing_count, skipped, unread_comment
from qdcc.readers.tables.lexicon import Lexicon
from qdcc.readers.tables.options import Columns, Compose, Format, Kind
from qdcc.readers.tables.parsing import Parser
from qdcc.readers.tables.records import records
from qdcc.readers.tables.rows import Row, row_of, topic_key, topics_of
from qdcc.readers.tables.words import IsWord
from qdcc.support.diagnostics import Diagnostic, QdccError, Report, Source, Span, spelled


class Request(NamedTuple):
    format: Format
    columns: Columns
    absolute: bool
    compose: Compose
    kind: Kind | None
    fix_referent: bool
    goal: Formula
    topics: Sequence[str]
    model: dict[str, str]
    use: str
    """The declaration that brings in the lexicon, if there is one."""
    skips_unread: bool


def labelled_program(data: Source, lexicon: Lexicon, request: Request) -> tuple[str, list[Diagnostic]]:
    """The source and its warnings. Raises `QdccError` with every row that cannot be read."""
    report = Report()
    rows, notes = _rows(data, request, lexicon.find if lexicon.words else None, report)
    kind = request.kind or ("discourse" if request.fix_referent else None)
    if not kind and request.compose == "grammar" and any(row.referent for row in rows):
        kind = "resolve"
    topics = {} if kind == "resolve" else topics_of(rows, request.topics or lexicon.topics, report)
    writer = _Writer(lexicon, request, kind, topics)
    tasks: list[layout.Task] = []
    bodies: list[str] = []
    for number, row in enumerate(rows, 1):
        try:
            tasks.append(writer.task(row, number))
            bodies.append(layout.comment(row.original) + tasks[-1].source)
        except QdccError as error:
            report.add(*(map(skipped, error.diagnostics) if request.skips_unread else error.diagnostics))
            bodies.append(unread_comment(row.original))
    if any(diagnostic.is_error for diagnostic in report.sorted()):
        raise QdccError(report.sorted())
    if not tasks:
        raise QdccError(
            [*report.sorted(), (messages.NOTHING_READ if rows else messages.NO_ROWS).at(None, path=data.name)]
        )

    head = _model(request, lexicon, len(topics))
    if topics and request.compose != "circuit":
        head += f"topics {', '.join(map(spelled, topics.values()))}\n"
    # Every row has its reading by now. The longest shows whether the model fits, and whether any row is past a limit.
    longest = max(tasks, key=lambda task: len(task.source.split()))
    lexicon.try_with(head + layout.declarations(longest.needs) + longest.source)
    vocabulary = layout.declarations(frozenset().union(*(task.needs for task in tasks)))
    count = closing_count(row=(len(rows) - len(tasks), len(rows)))
    parts = [layout.comment(notes), request.use + head, vocabulary, *bodies, closing_comment(count)]
    return "\n".join(filter(None, parts)), [*report.sorted(), *count]


def _rows(data: Source, request: Request, is_word: IsWord | None, report: Report) -> tuple[list[Row], list[str]]:
    """Also a note of each line that is not data, so that none is lost."""
    rows, notes = [], []
    for record in records(data, request.format, request.columns, report):
        if isinstance(record, Span):
            notes.append(f"Line {data.position(record.start)[0]} is not data: {data.text[record.start : record.end]}")
            continue
        try:
            rows.append(row_of(record, request.absolute, is_word))
        except QdccError as error:
            report.add(*error.diagnostics)
    return rows, notes


def _model(request: Request, lexicon: Lexicon, topics: int) -> str:
    settings, wires = dict(request.model), wires_of(request.goal)
    if topics > 2 and not lexicon.sets_qubits:
        qubits = (topics - 1).bit_length()
        is_whole = request.compose == "circuit"
        settings.setdefault("qubits", str(qubits) if is_whole else f"{{ {spelled(wires[0].atom)} = {qubits} }}")
    return layout.model(settings)


class _Writer:
    def __init__(self, lexicon: Lexicon, request: Request, kind: Kind | None, topics: dict[str, str]) -> None:
        self._lexicon, self._request, self._kind, self._topics = lexicon, request, kind, topics
        self._parser = Parser(lexicon, request.goal)

    def task(self, row: Row, number: int) -> layout.Task:
        if not row.parts:
            raise messages.NO_WORDS.error(row.span)
        compose, goal, is_fixed = self._request.compose, self._request.goal, self._request.fix_referent
        label = self._topics.get(topic_key(row.label), row.label)
        kind = self._kind or ("bag" if len(row.parts) > 1 else "discourse")
        heading = f"row{number}" + ("" if goal == Atom("s") else f" : {goal}") + " expects "
        if compose in ("spiders", "sequence"):
            write = discourses.by_spiders if compose == "spiders" else discourses.in_sequence
            return write(row, kind, heading + spelled(label), goal)
        if kind != "resolve" and not is_fixed:
            parse = self._parser.nearest(row)
        elif row.referent:
            parse = self._parser.resolving(row, is_fixed=is_fixed)
        else:
            hint = "choose its column with `--referent`"
            raise messages.BAD_ROW.error(row.span, cause="it has no referent", hint=hint)
        if compose == "circuit":
            typed = self._parser.typed(row, parse, parse.reading)
            return as_circuit(row, number, label, self._topics.values(), parse, typed)
        return discourses.by_grammar(row, kind, heading + spelled(parse.referent or label), parse, self._lexicon)
