"""Writing sentences as discourses, whose scores are lambeq's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from qdcc.language.sllm.formulas import Formula
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.names import Names
from qdcc.readers.lambeq.networks import Node
from qdcc.readers.lambeq.sentences import Sentence
from qdcc.readers.lambeq.translation import Translation
from qdcc.support.diagnostics import spelled


def write_discourses(sentences: Mapping[str, Sentence], expects: Mapping[str, str], ansatz: Ansatz) -> Translation:
    names, split = Names(), _confusable(list(sentences.values()))
    declared: dict[str, set[str]] = defaultdict(set)
    origins, tasks = {}, []
    for task, sentence in sentences.items():
        words = []
        for node, type in zip(sentence.nodes, sentence.types, strict=True):
            suffix = f" : {type}" if _name(node) in split else ""
            name = names.of((_name(node), suffix), ("spider" if node.word is None else node.word.name) + suffix)
            declared[f"{type}{'' if node.word else ' = spider'}"].add(name)
            if node.word:
                origins[f"{name}:{' '.join(map(str, node.wires))}"] = node.word
            words.append(spelled(name))
        for run in sentence.phrases:
            words[run[0]], words[run[-1]] = f"({words[run[0]]}", f"{words[run[-1]]})"
        goal = f" : {sentence.goal}" if sentence.goal.name != "s" else ""
        label = f' expects "{expects[task]}"' if task in expects else ""
        tasks.append(f"discourse {spelled(task)}{goal}{label} {{ {' '.join(words)}. }}")

    atoms = sorted({wire.atom for sentence in sentences.values() for node in sentence.nodes for wire in node.wires})
    qubits = ", ".join(f"{spelled(atom)} = {ansatz.qubits.of(atom)}" for atom in atoms)
    vocabulary = [f"word {', '.join(map(spelled, sorted(declared[type])))} : {type}" for type in sorted(declared)]
    return Translation([*ansatz.model(f"{{ {qubits} }}"), "", *vocabulary, "", *tasks], origins, {})


def _name(node: Node) -> str | None:
    return node.word.name if node.word else None


def _confusable(sentences: Sequence[Sentence]) -> set[str | None]:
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
