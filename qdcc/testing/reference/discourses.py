"""Discourses as trees of phrases, with their spelling and the tensor network that each one means."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from qdcc.testing.reference import gates
from qdcc.testing.reference.ansatzes import Custom, Standard, angle_count

TYPES = {"noun": "!@n", "adjective": "n/n", "intransitive": r"n\s", "transitive": r"n\s/n"}
WIRES = {"noun": ["n"], "adjective": ["n", "n.l"], "intransitive": ["n.r", "s"], "transitive": ["n.r", "s", "n.l"]}


@dataclass(frozen=True)
class Phrase:
    """`kind` is a key of `TYPES`, `pronoun` (for the nearest earlier noun called `name`), `the` or `and`.

    The parts are what the word takes: an adjective's noun, or a verb's subject and then its object.
    """

    kind: str
    name: str
    parts: tuple = ()


@dataclass(frozen=True)
class Discourse:
    sentences: tuple
    ansatz: Standard | Custom
    qubits: dict
    """Those of the atoms `n` and `s`."""
    join: str = "spider"


def _phrases(phrases):
    for phrase in phrases:
        yield phrase
        yield from _phrases(phrase.parts)


def _spelled(phrase):
    parts = [f"({_spelled(part)})" if part.parts else _spelled(part) for part in phrase.parts]
    if phrase.kind == "pronoun":
        return f"it[{phrase.name}]"
    if phrase.kind in ("noun", "adjective", "the"):
        return " ".join([phrase.name, *parts])
    return " ".join([parts[0], phrase.name, *parts[1:]])


def source(discourse):
    """A program whose one task is called `told`."""
    words = {phrase.name: phrase.kind for phrase in _phrases(discourse.sentences) if phrase.kind in TYPES}
    qubits = "{{ n = {n}, s = {s} }}".format(**discourse.qubits)
    lines = ["use std.english"]
    if isinstance(discourse.ansatz, Custom):
        lines.append(discourse.ansatz.source())
    lines.append(f"model {{ ansatz = {discourse.ansatz.setting()}, qubits = {qubits}, join = {discourse.join} }}")
    lines += [f"word {name} : {TYPES[kind]}" for name, kind in words.items()]
    lines.append(f"discourse told {{ {' '.join(_spelled(sentence) + '.' for sentence in discourse.sentences)} }}")
    return "\n".join(lines) + "\n"


def amplitudes(discourse, lookup):
    """The unnormalised amplitude of each outcome. `lookup(key, count)` gives a word's angles."""
    network = _Network(discourse, lookup)
    outcome = network.sentence(discourse.sentences[0])
    for sentence in discourse.sentences[1:]:
        outcome = network.joined(outcome, sentence)
    operands = []
    for name, wires, indices in network.words:
        operands += [network.state(name, wires), indices]
    for tensor, indices in network.joins:
        operands += [tensor, indices]
    return np.einsum(*operands, [outcome], optimize="greedy")


class _Network:
    """Each wire is an index. Two words that a cup links share one, and so do the legs of a spider."""

    def __init__(self, discourse, lookup):
        self.discourse, self.lookup = discourse, lookup
        self.indices = count()
        self.words = []
        self.joins = []
        self.antecedents = {}

    def sentence(self, verb, outcome=None):
        outcome = next(self.indices) if outcome is None else outcome
        subject, *objects = [self.noun_phrase(part, next(self.indices)) for part in verb.parts]
        self.words.append((verb.name, WIRES[verb.kind], [subject, outcome, *objects]))
        return outcome

    def joined(self, earlier, sentence):
        if self.discourse.join == "spider":
            return self.sentence(sentence, earlier)
        later, outcome = self.sentence(sentence), next(self.indices)
        size = 2 ** self.discourse.qubits["s"]
        box = self.unitary("join/2", 2 * self.discourse.qubits["s"]).reshape([size] * 4)
        self.joins.append((box[:, 0], [outcome, earlier, later]))
        return outcome

    def noun_phrase(self, phrase, index):
        if phrase.kind == "noun":
            self.antecedents[phrase.name] = (phrase.name, ["n"], [index])
            self.words.append(self.antecedents[phrase.name])
        elif phrase.kind == "pronoun":
            _, wires, indices = self.antecedents[phrase.name]
            wires.append("n")
            indices.append(index)
        elif phrase.kind == "adjective":
            noun = self.noun_phrase(phrase.parts[0], next(self.indices))
            self.words.append((phrase.name, WIRES["adjective"], [index, noun]))
        else:
            for part in phrase.parts:
                self.noun_phrase(part, index)
        return index

    def state(self, name, wires):
        """With an axis for each wire. An adjoint wire's qubits are reversed, so that a nested cup is a plain sum."""
        sizes = [self.discourse.qubits[wire[0]] for wire in wires]
        tensor = self.unitary(f"{name}:{' '.join(wires)}", sum(sizes))[:, 0].reshape([2] * sum(sizes))
        axes = []
        for wire, size in zip(wires, sizes, strict=True):
            own = range(len(axes), len(axes) + size)
            axes += reversed(own) if "." in wire else own
        return tensor.transpose(axes).reshape([2**size for size in sizes])

    def unitary(self, key, width):
        ansatz = self.discourse.ansatz
        angles = iter(self.lookup(key, angle_count(ansatz, width)))
        tensor = np.eye(2**width, dtype=complex).reshape([2] * width + [-1])
        for name, values, qubits in ansatz.gates(width, lambda: next(angles)):
            tensor = gates.apply(gates.matrix(name, *values), tensor, list(qubits))
        return tensor.reshape(2**width, -1)
