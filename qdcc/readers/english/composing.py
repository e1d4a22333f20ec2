"""Reading a story sentence by sentence, into statements and questions."""

from typing import Literal, NamedTuple

from qdcc.language.printer import Block
from qdcc.readers.english.clauses import Clauses
from qdcc.readers.english.grammar import GAP
from qdcc.readers.english.lexicon import WordLists
from qdcc.readers.english.nouns import Choice, Scope
from qdcc.readers.english.parser import Parse
from qdcc.readers.english.referents import Description
from qdcc.readers.english.statements import ANSWER, OTHER, SUBJECT, Group, depth, finished, renamed, wires_of
from qdcc.readers.english.tree import Node, Unreadable
from qdcc.support import limits

Asks = Literal["whether", "where", "who", "what"]

TOO_DEEP = "its parts are nested too deep"


class Meaning(NamedTuple):
    block: Block
    choices: tuple[Choice, ...]
    asks: Asks | None = None
    """What a question asks. Unless that is `whether`, the block has the wire `ANSWER`."""
    candidates: tuple[str, ...] = ()
    """The nouns so far that are of the kind asked for."""
    others: tuple[str, ...] = ()
    """If those are too few to choose among, all the nouns so far."""


class Composer:
    """Gives the sentences of one story their meanings in turn, and remembers its nouns."""

    def __init__(self, lexicon: WordLists) -> None:
        self._lexicon, self._clauses = lexicon, Clauses(lexicon)
        self._nouns = self._clauses.nouns

    @property
    def nouns(self) -> dict[str, str]:
        """Each wire so far, and the noun whose state it starts in."""
        return {wire: entity.word for wire, entity in self._nouns.referents.entities.items()}

    def meaning(self, parse: Parse) -> Meaning:
        """Raises `Unreadable`."""
        self._nouns.begin_sentence()
        try:
            meaning = self._question(parse.tree) if parse.is_question else self._statement(parse.tree)
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None
        if depth(meaning.block) >= limits.NESTING:
            raise Unreadable(TOO_DEEP, hint=limits.NESTING.raising)
        return meaning

    def _statement(self, tree: Node) -> Meaning:
        block = self._clauses.utterance(tree, Scope())
        if not {SUBJECT, OTHER}.isdisjoint(wires_of(block)):
            raise Unreadable("a noun is missing from it")
        return Meaning(finished(block), tuple(self._nouns.choices))

    def answer(self, node: Node) -> str:
        """The wire that a short answer names."""
        kind = "name" if node.tag == "name" else node.form or "sg"
        description = Description(frozenset(child.lemma for child in node.all("amod")))
        return self._nouns.referents.entity(node.phrase, node.lemma, kind, description).wire

    def _question(self, tree: Node) -> Meaning:
        wh = tree.first("wh")
        word = wh.word.lower() if wh else "whether"
        asks: dict[str, Asks] = {"whether": "whether", "where": "where", "who": "who", "whom": "who", "whose": "who"}
        kind = asks.get(word, "what")
        if wh and wh.tag == "wh_adverb" and word != "where":
            hint = "ask with where, who, what or which, or for a yes or a no"
            raise Unreadable(f"no noun answers a question with `{word}`", wh.position, hint)
        if kind == "where" and not any(node.tag == GAP for node in tree.walk()):
            to = "to" if "motion" in self._lexicon.classes(tree.lemma) or tree.lemma in ("take", "bring") else "in"
            place = Node("prep", tree.position + 1, to, to, "preposition", (Node("obj", 0, "", "", GAP),))
            tree = tree._replace(children=(place, *tree.children))
        block = self._clauses.clause(tree, Scope(gap=Group((ANSWER,)), is_question=True))
        wires = wires_of(block)
        if not {SUBJECT, OTHER}.isdisjoint(wires) or (kind != "whether" and ANSWER not in wires):
            raise Unreadable("a noun is missing from it")
        entities = self._nouns.referents.entities
        if kind == "where":
            found = [wire for wire in self._clauses.places if wire in entities and not entities[wire].is_animate]
        elif kind == "whether":
            found = []
        else:
            found = [wire for wire, e in entities.items() if e.is_animate == (kind == "who") or word == "which"]
        candidates = tuple(wire for wire in found if wire not in wires)
        others = tuple(wire for wire in entities if wire not in wires) if len(candidates) < 2 else ()
        return Meaning(finished(block), tuple(self._nouns.choices), kind, candidates, others)


def answered(question: Block, wire: str) -> Block:
    return finished(renamed(question, {ANSWER: wire}))
