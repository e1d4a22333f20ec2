"""The words that Theorem 3 speaks of: nouns, adjectives (boxes on one wire) and transitive verbs (on two)."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.embedding.matrices import Matrix, unitary
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.word import SALIENCE, Word
from qdcc.lower.program import Program
from qdcc.support.diagnostics import Message, spelled

NEEDS_PROGRAM = Message(
    "`{path}` alone does not say what its words' circuits are",
    note="{cause}",
    help="give the program too: `qdcc hardness PROGRAM --weights FILE`, or `qdcc reduce --words PROGRAM`",
)

ASSUMED = "sim4(layers = 3)"
MIXED = "it has ancillas, so it is not unitary"
_ANSATZ = r"\w+(?:\([\w =.,+-]*\))?"
_RECORD = re.compile(rf"({_ANSATZ}) on [\d,]+ qubits?(?: and ([\d,]+) ancillas?)?, gates \w+")
_BOX = re.compile(r"(.*)/(\d+)", re.DOTALL)
_LAYER = re.compile(r"\.\d+/\d+$")  # of a frame, which no statement can apply alone


class Vocabulary(NamedTuple):
    qubits: int
    """Of each wire."""
    nouns: Mapping[str, Word]
    adjectives: Mapping[str, Word]
    verbs: Mapping[str, Word]
    embedding: Embedding
    skipped: tuple[tuple[str, str], ...]
    """The key of each word that is left out, and why."""
    assumed: str | None = None
    """The ansatz that a weights file with no record of its model was read with."""

    def word(self, key: str) -> Word:
        return self.adjectives.get(key) or self.verbs.get(key) or self.nouns[key]

    def matrix(self, key: str) -> Matrix:
        return unitary(self.embedding.body(self.word(key)))


def declared_words(program: Program) -> tuple[list[Word], list[Word]]:
    """The nouns' states, and the boxes on one or two wires, whether or not a task uses them."""
    lexicon, checked = program.lexicon, program.checked
    nouns = dict.fromkeys(lexicon.noun(name) for name in checked.nouns)
    return list(nouns), [lexicon.box(box, width) for (_, width), box in checked.boxes.items() if width in (1, 2)]


def vocabulary_of(qubits: int, nouns: Iterable[Word], boxes: Iterable[Word], weights: Weights) -> Vocabulary:
    """Sort the words. One that is mixed, or that has no angles, is left out."""
    skipped: list[tuple[str, str]] = []

    def usable(words: Iterable[Word]) -> Iterable[Word]:
        for word in sorted(words, key=lambda word: word.key):
            if word.ancillas or (word.template.angles and word.key not in weights.words):
                skipped.append((word.key, MIXED if word.ancillas else "it has no angles"))
            else:
                yield word

    states, pure = {word.key: word for word in usable(nouns)}, list(usable(boxes))
    adjectives, verbs = ({word.key: word for word in pure if len(word.wires) == width} for width in (1, 2))
    return Vocabulary(qubits, states, adjectives, verbs, Embedding((), weights), tuple(skipped))


def declarations_of(weights: Weights) -> str:
    """Source that declares the nouns, adjectives and verbs of a weights file, with the circuits that it records."""
    default = weights.model.ansatz if weights.model else ASSUMED
    lines = [f"model {{ qubits = {weights.model.qubits if weights.model else 1} }}"]
    for key in weights.words:
        box = _BOX.fullmatch(key)
        if _LAYER.search(key) or (box[2] not in ("1", "2") if box else ":" in key or key.endswith(SALIENCE)):
            continue
        name, record = box[1] if box else key, _RECORD.fullmatch(str(weights.circuits.get(key, "")))
        ansatz = record[1] if record else default
        if not re.fullmatch(_ANSATZ, ansatz) or re.search(r'["\r\n]', name) or (key in weights.circuits and not record):
            raise NEEDS_PROGRAM.error(path=weights.origin, cause=f"`{key}` has no standard ansatz")
        if box:
            ancillas = (record and record[2]) or "0"
            settings = f"ansatz = {ansatz}, ancillas = {ancillas.replace(',', '')}"
            lines.append(f"box {spelled(name)}({'a' if box[2] == '1' else 'a, b'}) {{ {settings} }};")
        else:
            lines.append(f"noun {spelled(name)} {{ ansatz = {ansatz} }};")
    return "\n".join(lines)
