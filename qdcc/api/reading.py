"""Turning English and data files into source."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from qdcc.language.sllm.formulas import Formula
from qdcc.language.syntax.parser import parse_sequent
from qdcc.readers.english.lexicon import Lexicon as WordLists
from qdcc.readers.english.lexicon import standard_lexicon
from qdcc.readers.english.parser import Parser
from qdcc.readers.tables import narratives
from qdcc.readers.tables.first_words import require_labels
from qdcc.readers.tables.formats import format_of
from qdcc.readers.tables.labelled import Request, labelled_program
from qdcc.readers.tables.lexicon import Lexicon
from qdcc.readers.tables.options import Columns, Compose, Format, Join, Kind, ParserName, Quoting
from qdcc.readers.tables.rows import topic_key
from qdcc.readers.tables.vocabulary import declared, extended
from qdcc.readers.tables.words import plain
from qdcc.support.diagnostics import Diagnostic, QdccError, Source, UsageError, spelled
from qdcc.support.files import StrPath, read_source, require_apart, write_files
from qdcc.support.keywords import checks_keywords, require_choice

Warn = Callable[[Iterable[Diagnostic]], None]

_NO_COLUMNS = "plain text has no columns to choose; give `--format` if the file is a table"


@checks_keywords()
def read(
    file: StrPath,
    *,
    lexicon: StrPath | None = None,
    output: StrPath | None = None,
    format: Format | None = None,
    quoting: Quoting | None = None,
    compose: Compose | None = None,
    kind: Kind | None = None,
    type: str = "s",
    text: str | Sequence[str] = (),
    label: str | None = None,
    weights: str | None = None,
    absolute: bool = False,
    referent: str | None = None,
    pronoun: str | None = None,
    fix_referent: bool = False,
    topics: str | Sequence[str] = (),
    ansatz: str | None = None,
    qubits: int | str | Mapping[str, int] | None = None,
    join: Join | None = None,
    learn_weights: bool = False,
    question: str | None = None,
    vocabulary: StrPath | None = None,
    parser: ParserName | None = None,
    skip_unread: bool = False,
    warn: Warn | None = None,
) -> str:
    """A program from English stories, or with one labelled task for each row of a data file.

    docs/english.md and docs/reading.md describe the options. `output` only says where the program will be kept, so
    that its paths work from there. Nothing is written but the `vocabulary` file. `warn` is given any warnings.
    If anything was left out, the last of them counts it, and so does a comment at the end of the program.
    """
    for name, value, choices in (
        *(("format", format, Format), ("compose", compose, Compose), ("kind", kind, Kind)),
        *(("join", join, Join), ("parser", parser, ParserName), ("quoting", quoting, Quoting)),
    ):
        if value is not None:
            require_choice(name, value, choices)
    columns = Columns((text,) if isinstance(text, str) else tuple(text), label, weights, referent, pronoun, question)
    columns = columns._replace(quoting=quoting)
    settings = {"ansatz": ansatz, "qubits": _qubits(qubits), "join": join, "sentence_weights": "learnt" * learn_weights}
    model = {name: value for name, value in settings.items() if value}
    folder = Path(output).parent if output else Path()
    has_types = bool(lexicon) and Path(lexicon or "").suffix.lower() != ".toml"
    if not has_types and compose in (None, "circuit"):
        typed = {"kind": kind, "type": type != "s", "weights": weights, "absolute": absolute, "referent": referent}
        typed |= {"pronoun": pronoun, "fix-referent": fix_referent, "join": join, "learn-weights": learn_weights}
        _refuse({f"`--{name}` needs `--lexicon` with a .qdc file, or `--compose`": on for name, on in typed.items()})
        files = narratives.files_in(Path(file))
        require_apart(output, [*files, lexicon, vocabulary])
        require_apart(vocabulary, [*files, lexicon])
        if columns.given and not format and len(files) == 1:
            format = format_of(read_source(files[0]), may_be_prose=True, topics=_topics(topics))
        _refuse({_NO_COLUMNS: columns.given and format in ("story", "babi", "text")})
        words = WordLists(read_source(lexicon)) if lexicon else standard_lexicon()
        reading = narratives.Request(
            format, columns._replace(is_story=True), _topics(topics), model, words, _parser(parser, words), skip_unread
        )
        return _assembled(narratives.narrative(Path(file), files, reading), vocabulary, folder, warn)

    english: dict[str, object] = {"question": question, "vocabulary": vocabulary, "parser": parser}
    english |= {f"format {format}": format in ("story", "babi"), "lexicon FILE.toml": lexicon and not has_types}
    _refuse({f"`--{name}` does not go with a .qdc lexicon or `--compose`": on for name, on in english.items()})
    data, compose = read_source(file), compose or "grammar"
    is_guessed = format is None
    format = format or format_of(data, may_be_prose=False)
    is_typed = compose in ("grammar", "circuit")
    conflicts = {
        f"`--compose {compose}` needs `--lexicon`; `spiders` and `sequence` need none": is_typed and not lexicon,
        f"`--compose {compose}` takes no lexicon": lexicon and not is_typed,
        f"`--compose {compose}` resolves no pronouns": not is_typed and (fix_referent or kind == "resolve"),
        "`--compose circuit` writes questions, so it takes no `--kind`, `--join` or weights": compose == "circuit"
        and (kind or join or weights or learn_weights),
        "`--fix-referent` leaves nothing to resolve": fix_referent and kind == "resolve",
        "only a bag has weights": (weights or learn_weights) and kind != "bag" and (kind or fix_referent),
        "`--absolute` needs `--weights`": absolute and not weights,
        _NO_COLUMNS: format == "text" and columns.given,
    }
    _refuse(conflicts)
    use = _use("lexicon", lexicon, folder) if lexicon else ""
    goal, names = _goal(type), _topics(topics)
    typed_words = Lexicon(read_source(lexicon) if lexicon else Source("", ""))
    if format == "text" and not (names or typed_words.topics):
        require_labels(data, typed_words.find if lexicon else None, is_declared=not is_guessed)
    request = Request(format, columns, absolute, compose, kind, fix_referent, goal, names, model, use, skip_unread)
    source, warnings = labelled_program(data, typed_words, request)
    if warn and warnings:
        warn(warnings)
    return source


def _refuse(conflicts: Mapping[str, object]) -> None:
    if conflict := next((message for message, is_so in conflicts.items() if is_so), None):
        raise UsageError(conflict)


def _parser(name: ParserName | None, words: WordLists) -> Parser | None:
    if name != "spacy":
        return None
    from qdcc.readers.english.spacy_parser import SpacyParser

    return SpacyParser(words)


def _assembled(parts: narratives.Narrative, vocabulary: StrPath | None, folder: Path, warn: Warn | None) -> str:
    head = [parts.model, declared(parts.vocabulary)]
    if vocabulary:
        head = [_use("vocabulary", vocabulary, folder)]
        old = read_source(vocabulary) if os.path.lexists(vocabulary) else Source(os.fspath(vocabulary), "")
        if (new := extended(old, parts.model, parts.vocabulary)) != old.text:
            write_files([(Path(vocabulary), new.encode())])
    if warn and parts.warnings:
        warn(parts.warnings)
    return "\n".join(filter(None, [parts.notes, *head, *parts.tasks]))


def _use(kind: str, file: StrPath, folder: Path) -> str:
    route = Path(os.path.relpath(os.path.realpath(Path(file).parent), os.path.realpath(folder)))
    path = (route / Path(file).name).as_posix()
    if not re.fullmatch(r'[^"\r\n]*\.qdc', path, re.IGNORECASE):
        raise UsageError(f"a {kind}'s path must end in `.qdc` and hold no `\"`, unlike `{file}`")
    return f'use "{path}"\n'


def _goal(type: str) -> Formula:
    try:
        return parse_sequent(f"-> {type}").succedent
    except QdccError:
        raise UsageError(f"`--type` takes a type such as `n` or `n\\s`, not `{type}`") from None


def _topics(topics: str | Sequence[str]) -> list[str]:
    names = [plain(str(name)) for name in (topics.split(",") if isinstance(topics, str) else topics)]
    if names and (len(names) < 2 or not all(names) or len(set(map(topic_key, names))) < len(names)):
        raise UsageError("`--topics` takes two or more different names, with commas between them")
    return names


def _qubits(qubits: int | str | Mapping[str, int] | None) -> str | None:
    if isinstance(qubits, Mapping):
        qubits = ",".join(f"{atom}={count}" for atom, count in qubits.items())
    if qubits is None or re.fullmatch(r"[1-9][0-9]*", str(qubits)):
        return None if qubits is None else str(qubits)
    entries = [re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]+)\s*", entry) for entry in str(qubits).split(",")]
    if not all(entries):
        raise UsageError(f"`--qubits` takes a number from 1 up, or one for each type as in `n=1,s=2`, not `{qubits}`")
    return "{ " + ", ".join(f"{spelled(entry[1])} = {entry[2]}" for entry in filter(None, entries)) + " }"
