"""Writing sentences as discourses, whose scores are lambeq's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from qdcc.language import printer
from qdcc.language.sllm.formulas import Formula
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.names import NameSpace
from qdcc.readers.lambeq.networks import Node
from qdcc.readers.lambeq.sentences import TypedSentence
from qdcc.readers.lambeq.translation import Translation


def write_discourses(sentences: Mapping[str, TypedSentence], expects: Mapping[str, str], ansatz: Ansatz) -> Translation:
    names, split = NameSpace(), _confusable(list(sentences.values()))
    declared: set[printer.Declared] = set()
    origins, tasks = {}, []
    for task, sentence in sentences.items():
        words = []
        for node, type in zip(sentence.nodes, sentence.types, strict=True):
            suffix = f" : {type}" if _name(node) in split else ""
            name = names.of((_name(node), suffix), ("spider" if node.word is None else node.word.name) + suffix)
            declared.add(printer.word(name, type, None if node.word else "spider"))
            if node.word:
                origins[f"{name}:{' '.join(map(str, node.wires))}"] = node.word
            words.append(name)
        bracketed = _bracketed(words, sentence.phrases)
        tasks.append(printer.discourse("discourse", task, [bracketed], sentence.goal, expects.get(task)))

    atoms = sorted({wire.atom for sentence in sentences.values() for node in sentence.nodes for wire in node.wires})
    model = ansatz.model({atom: ansatz.qubits.of(atom) for atom in atoms})
    by_name = sorted(declared, key=lambda word: (word.ending, word.item.strip('"')))
    vocabulary = "".join(printer.declaration(*alike) for _, alike in groupby(by_name, lambda word: word.ending))
    return Translation(printer.paragraphs([model, vocabulary, "".join(tasks)]), origins, {})


def _bracketed(words: Sequence[str], phrases: Iterable[range]) -> printer.Phrase:
    """The words, with each of these runs as a phrase. Two runs never overlap, unless one holds the other."""
    starting_at: dict[int, str | printer.Phrase] = dict(enumerate(words))
    for run in sorted(phrases, key=len):
        starting_at[run.start] = [starting_at.pop(index) for index in run if index in starting_at]
    return [starting_at[index] for index in sorted(starting_at)]


def _name(node: Node) -> str | None:
    return node.word.name if node.word else None


def _confusable(sentences: Sequence[TypedSentence]) -> set[str | None]:
    """The words that need a name for each type, since their other types would give a sentence a second reading."""
    types: dict[str | None, dict[Formula, None]] = defaultdict(dict)
    for sentence in sentences:
        for node, type in zip(sentence.nodes, sentence.types, strict=True):
            types[_name(node)][type] = None
    split: set[str | None] = set()
    for sentence in sentences:
        several = {_name(node) for node in sentence.nodes if len(types[_name(node)]) > 1}
        if several - split and len(sentence.readings([list(types[_name(node)]) for node in sentence.nodes])) != 1:
            split |= several
    return split
