"""The options of `read` that need parsing, as the values that readers work with."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from qdcc.language import printer
from qdcc.readers.options import Columns, ModelOptions, OutputOptions, ReadOptions, TaskOptions
from qdcc.readers.tables.rows import topic_key
from qdcc.readers.tables.words import plain
from qdcc.support.diagnostics import UsageError
from qdcc.support.files import StrPath

_ONE_COLUMN = ("label", "weights", "referent", "pronoun", "question")


def columns_of(options: ReadOptions, *, is_story: bool) -> Columns:
    text = options.get("text", ())
    texts = tuple(text) if isinstance(text, Iterable) and not isinstance(text, str) else (text,)
    others = [column for name in _ONE_COLUMN if (column := options.get(name)) is not None]
    for column in (*texts, *others):
        if not isinstance(column, str):
            raise UsageError(f'a column is given as a string, such as `"review"` or `"2"`, not as `{column!r}`')
    return Columns(
        text=texts,
        label=options.get("label"),
        weights=options.get("weights"),
        referent=options.get("referent"),
        pronoun=options.get("pronoun"),
        question=options.get("question"),
        is_story=is_story,
        quoting=options.get("quoting"),
    )


def given_topics(options: TaskOptions) -> list[str]:
    topics = options.get("topics", ())
    names = [plain(str(name)) for name in (topics.split(",") if isinstance(topics, str) else topics)]
    if names and (len(names) < 2 or not all(names) or len(set(map(topic_key, names))) < len(names)):
        raise UsageError("`--topics` takes two or more different names, with commas between them")
    return names


def model_of(options: ModelOptions) -> printer.Settings:
    settings: dict[str, str | Mapping[str, int]] = {}
    if ansatz := options.get("ansatz"):
        settings["ansatz"] = ansatz
    if (qubits := options.get("qubits")) is not None:
        settings["qubits"] = _qubits(qubits)
    if join := options.get("join"):
        settings["join"] = join
    if options.get("learn_weights"):
        settings["sentence_weights"] = "learnt"
    return settings


def use_of(kind: str, file: StrPath, options: OutputOptions) -> str:
    """The declaration that brings a lexicon or a vocabulary into the program, from the folder where that is kept."""
    folder = Path(output).parent if (output := options.get("output")) else Path()
    route = Path(os.path.relpath(os.path.realpath(Path(file).parent), os.path.realpath(folder)))
    path = (route / Path(file).name).as_posix()
    if not re.fullmatch(r'[^"\r\n]*\.qdc', path, re.IGNORECASE):
        raise UsageError(f"a {kind}'s path must end in `.qdc` and hold no `\"`, unlike `{file}`")
    return printer.use(path)


def _qubits(qubits: int | str | Mapping[str, int]) -> str | dict[str, int]:
    if isinstance(qubits, Mapping):
        qubits = ",".join(f"{atom}={count}" for atom, count in qubits.items())
    if re.fullmatch(r"[1-9][0-9]*", str(qubits)):
        return str(qubits)
    entries = [re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,18})\s*", entry) for entry in str(qubits).split(",")]
    by_atom = {entry[1]: int(entry[2]) for entry in entries if entry}
    if len(by_atom) < len(entries):
        raise UsageError(f"`--qubits` takes a number from 1 up, or one for each type as in `n=1,s=2`, not `{qubits}`")
    return by_atom
