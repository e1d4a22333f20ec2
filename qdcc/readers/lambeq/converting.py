"""Translating diagrams in the form that fits them all, and carrying lambeq's weights over to the program."""

from collections.abc import Sequence
from typing import Any, Literal

from qdcc.ir.embedding.weights import Weights
from qdcc.language import printer
from qdcc.lower.diagrams import lower_task, words_of
from qdcc.lower.program import Program, load_program
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.diagrams import StringDiagram
from qdcc.readers.lambeq.discourses import write_discourses
from qdcc.readers.lambeq.inputs import loaded
from qdcc.readers.lambeq.labels import expected_outcomes
from qdcc.readers.lambeq.names import NameSpace
from qdcc.readers.lambeq.networks import NoDiscourse
from qdcc.readers.lambeq.questions import write_questions
from qdcc.readers.lambeq.sentences import sentence_of
from qdcc.readers.lambeq.symbols import weights_from
from qdcc.readers.lambeq.translation import Translation
from qdcc.support.diagnostics import Source, counted

Kind = Literal["discourse", "question"]


def translated(diagrams: Sequence[StringDiagram], labels: Any, ansatz: Ansatz, kind: Kind | None) -> Translation:
    """All diagrams take one form, so that a word has one set of angles."""
    expects = {}
    if labels is not None:
        expects = expected_outcomes(*loaded(labels, "`labels`", messages.SAVE_LABELS), diagrams, ansatz)
    if kind == "question":
        return write_questions(diagrams, expects, ansatz)
    sentences, refused = {}, []
    for diagram in diagrams:
        try:
            sentences[diagram.name] = sentence_of(diagram, ansatz)
        except NoDiscourse as cause:
            refused.append({"place": diagram.place, "cause": str(cause)})
    if not refused:
        return write_discourses(sentences, expects, ansatz)
    if kind == "discourse":
        raise messages.NO_DISCOURSE.error(None, hint="", **refused[0])
    translation = write_questions(diagrams, expects, ansatz)
    if not sentences:
        return translation
    warning = messages.AS_QUESTIONS.at(None, hint="", count=counted(len(refused), "diagram"), **refused[0])
    return translation._replace(warnings=(warning, *translation.warnings))


def converted_weights(given: Any, program: Program, translation: Translation) -> Weights:
    """`given` maps lambeq's symbols to their values, or is the path of a JSON file that does."""
    symbols, origin = loaded(given, "`weights`", messages.SAVE_WEIGHTS)
    if translation.taskless:  # only tasks are lowered to words
        names = NameSpace(program.tasks)
        tasks = (printer.scalar(names.of(text, ""), [printer.Call(text)]) for text in translation.taskless)
        program = load_program(Source(program.name, program.source.text + "".join(tasks)))
    words = [word for task in program.tasks.values() for word in words_of(task, lower_task(program, task).values())]
    idle = translation.origins.keys() - {word.key for word in words}
    words += [program.lexicon.noun(name) for name in translation.nouns if name in idle]
    return weights_from(symbols, origin, words, translation.origins, program.model)
