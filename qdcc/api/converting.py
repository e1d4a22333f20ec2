"""Importing lambeq's diagrams and weights."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from qdcc.api.programs import loads
from qdcc.editor.formatter import format_source
from qdcc.ir.embedding.weights import Weights
from qdcc.lower.diagrams import lower_task, words_of
from qdcc.lower.program import Program
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import CIRCUITS, Ansatz, Counts
from qdcc.readers.lambeq.diagrams import StringDiagram
from qdcc.readers.lambeq.discourses import write_discourses
from qdcc.readers.lambeq.documents import read_diagram
from qdcc.readers.lambeq.holes import parse_hole
from qdcc.readers.lambeq.labels import expected_outcomes
from qdcc.readers.lambeq.names import Names
from qdcc.readers.lambeq.networks import NoDiscourse
from qdcc.readers.lambeq.pickles import read_export
from qdcc.readers.lambeq.questions import write_questions
from qdcc.readers.lambeq.sentences import sentence_of
from qdcc.readers.lambeq.symbols import weights_from
from qdcc.readers.lambeq.translation import Translation
from qdcc.support import limits
from qdcc.support.diagnostics import Diagnostic, UsageError, counted, listed, printable
from qdcc.support.files import StrPath, json_bytes, write_files
from qdcc.support.keywords import checks_keywords, require_choice

Kind = Literal["discourse", "question"]
CountsLike = int | str | Mapping[Any, int]


@dataclass(frozen=True)
class Conversion:
    source: str
    program: Program
    weights: Weights | None
    warnings: tuple[Diagnostic, ...]
    factors: Mapping[str, float]
    """For each diagram without outputs, the ratio of lambeq's score to its task's."""

    def scores(self) -> dict[str, dict[str, float]]:
        """By task and label, normalised as lambeq's `NumpyModel` does it."""
        from qdcc.api.evaluating import evaluate

        found = {}
        for name, task in evaluate(self.program, weights=self.weights).tasks.items():
            factor = self.factors.get(name) or 1 / (sum(task.scores.values()) or 1)
            found[name] = {label: score * factor for label, score in task.scores.items()}
        return found

    def write(self, path: StrPath) -> list[Path]:
        """Write the program and, beside it, any weights, which it then declares. Returns the files."""
        if self.weights is None:
            files = [(Path(path), self.source.encode())]
        else:
            beside = weights_path(path)
            source = f'weights "{beside.name}"\n{self.source}'
            files = [(beside, json_bytes(self.weights.to_json())), (Path(path), source.encode())]
        write_files(files)
        return [file for file, _ in reversed(files)]


def weights_path(program: StrPath) -> Path:
    path = Path(program).parent / f"{Path(program).stem}.weights.json"
    if '"' in path.name or printable(path.name) != path.name:
        raise UsageError(f"a program cannot declare weights in a file called `{path.name}`")
    return path


@checks_keywords()
def from_lambeq(
    diagrams: Any,
    *,
    ansatz: str,
    weights: Mapping[Any, Any] | StrPath | None = None,
    labels: Any = None,
    qubits: CountsLike = 1,
    ancillas: CountsLike = 0,
    single_qubit_params: int = 3,
    discard: bool = False,
    kind: Kind | None = None,
    holes: str | Sequence[str] = (),
) -> Conversion:
    """A program with a task for each of lambeq's diagrams. docs/lambeq.md describes the options.

    `diagrams` is a diagram, its `to_json()`, a JSON file's path, a list of those, or a mapping from names to them.
    """
    require_choice("kind", kind or "question", Kind)
    sizes, spare = _counts("qubits", qubits, 1), _counts("ancillas", ancillas, 0)
    rotations = _count("single-qubit-params", single_qubit_params)
    settings = Ansatz(*_circuit(ansatz), sizes, spare, rotations, discard)
    wirings = [parse_hole(hole) for hole in ([holes] if isinstance(holes, str) else holes)]
    names = Names()
    read = [
        read_diagram(names.of(index, name), place, document, wirings)
        for index, (name, place, document) in enumerate(_documents(diagrams, "diagram", ""))
    ]
    if not read:
        raise messages.NOT_A_DIAGRAM.error(place="the input", cause="it is empty")
    for diagram in read:
        settings.check(diagram)
    expects = {}
    if labels is not None:
        expects = expected_outcomes(*_loaded(labels, "`labels`", messages.SAVE_LABELS), read, settings)

    translation = _translated(read, expects, settings, kind)
    source = format_source("\n".join(translation.lines), "<converted>")
    program = loads(source, "<converted>")
    angles = None
    if weights is not None:
        angles = _weights(*_loaded(weights, "`weights`", messages.SAVE_WEIGHTS), source, program, translation)
    return Conversion(source, program, angles, (*settings.unused(read), *translation.warnings), translation.factors)


def _translated(
    read: Sequence[StringDiagram], expects: dict[str, str], ansatz: Ansatz, kind: Kind | None
) -> Translation:
    """All diagrams take one form, so that a word has one set of angles."""
    sentences, refused = {}, []
    for diagram in read if kind != "question" else ():
        try:
            sentences[diagram.name] = sentence_of(diagram, ansatz)
        except NoDiscourse as cause:
            refused.append({"place": diagram.place, "cause": str(cause)})
    if len(sentences) == len(read):
        return write_discourses(sentences, expects, ansatz)
    if kind == "discourse":
        raise messages.NO_DISCOURSE.error(None, hint="", **refused[0])
    translation = write_questions(read, expects, ansatz)
    if not sentences:
        return translation
    warning = messages.AS_QUESTIONS.at(None, hint="", count=counted(len(refused), "diagram"), **refused[0])
    return translation._replace(warnings=(warning, *translation.warnings))


def _weights(symbols: object, origin: str, source: str, program: Program, translation: Translation) -> Weights:
    if translation.taskless:  # only tasks are lowered to words
        names = Names(program.tasks)
        tasks = (f'scalar "{names.of(text, "")}" {{ {text} }}\n' for text in translation.taskless)
        program = loads(source + "".join(tasks), program.name)
    words = [word for task in program.tasks.values() for word in words_of(task, lower_task(program, task).values())]
    idle = translation.origins.keys() - {word.key for word in words}
    words += [program.lexicon.noun(name) for name in translation.nouns if name in idle]
    return weights_from(symbols, origin, words, translation.origins, program.model)


def _documents(given: Any, name: str, file: str, depth: int = 0) -> Iterator[tuple[str, str, object]]:
    """Each diagram's name, its place for messages, and its JSON."""
    if isinstance(given, str | os.PathLike) and not file:
        yield from _documents(read_export(given, messages.SAVE_DIAGRAMS), Path(given).stem, os.fspath(given))
    elif isinstance(given, list | tuple) and not depth:
        for number, each in enumerate(given, 1):
            yield from _documents(each, f"{name}_{number}", file, 1)
    elif isinstance(given, Mapping) and not depth and not isinstance(given.get("entity"), str):
        for key, each in given.items():
            yield from _documents(each, str(key), file, 1)
    else:
        yield name, f"`{name}` in `{file}`" if file else f"`{name}`", getattr(given, "to_json", lambda: given)()


def _loaded(given: Any, name: str, how_to_save: str) -> tuple[Any, str]:
    """A value or a JSON file's, and what messages call it."""
    return (read_export(given, how_to_save), f"`{given}`") if isinstance(given, str | os.PathLike) else (given, name)


def _circuit(ansatz: str) -> tuple[str, int]:
    found = re.fullmatch(r"\s*(\w+)\s*(?:\(\s*(?:(?:n_)?layers\s*=)?\s*([0-9]{1,9})\s*\))?\s*", str(ansatz))
    name = found and {c.replace("_", ""): c for c in CIRCUITS}.get(re.sub("_|ansatz$", "", found[1].lower()))
    if not (found and name and 0 < (layers := int(found[2] or 3)) <= limits.LAYERS):
        known = listed(CIRCUITS)
        raise UsageError(f"`--ansatz` takes one of {known} with its layers, as in `iqp(layers = 1)`, not `{ansatz}`")
    return name, layers


def _counts(option: str, given: Any, usual: int) -> Counts:
    if isinstance(given, str) and "=" in given:
        given = dict(entry.rpartition("=")[::2] for entry in given.split(","))
    if not isinstance(given, Mapping):
        return Counts(_count(option, given), {})
    # lambeq's own mappings have types and boxes for keys.
    return Counts(usual, {str(getattr(key, "name", key)).strip(): _count(option, given[key]) for key in given})


def _count(option: str, given: object) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", str(given)) or int(str(given)) > limits.WORD_QUBITS:
        raise UsageError(f"`--{option}` takes whole numbers from 0 to {limits.WORD_QUBITS:,}, not `{given}`")
    return int(str(given))
