"""Dependency trees from spaCy's small English model, for text that the built-in grammar does not cover."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Literal

from qdcc.readers.english import messages
from qdcc.readers.english.grammar import GAP
from qdcc.readers.english.lexicon import WordLists
from qdcc.readers.english.parser import GrammarParser, Parse
from qdcc.readers.english.tokens import Token
from qdcc.readers.english.tree import Node, Unreadable

_MODEL = "en_core_web_sm"

Kind = Literal["clause", "noun", "modifier"]

# For each kind of head: spaCy's label for a dependent, and then its relation and kind here.
_RELATIONS: dict[Kind, dict[str, tuple[str, Kind]]] = {
    "clause": {
        **dict.fromkeys(("nsubj", "nsubjpass"), ("subj", "noun")),
        **dict.fromkeys(("dobj", "attr"), ("obj", "noun")),
        **dict.fromkeys(("acomp", "oprd", "xcomp"), ("xcomp", "clause")),
        **dict.fromkeys(("prep", "agent"), ("prep", "modifier")),
        **dict.fromkeys(("advmod", "neg", "npadvmod", "intj", "quantmod", "amod"), ("advmod", "modifier")),
        **dict.fromkeys(("compound", "nummod"), ("advmod", "modifier")),
        **{name: (name, "clause") for name in ("ccomp", "advcl")},
        **{name: (name, "modifier") for name in ("aux", "mark", "prt")},
        "dative": ("iobj", "noun"),
        "auxpass": ("passive", "modifier"),
        "parataxis": ("conj", "clause"),
    },
    "noun": {
        **dict.fromkeys(("amod", "nummod", "advmod", "quantmod", "neg"), ("amod", "clause")),
        **dict.fromkeys(("compound", "nmod"), ("compound", "noun")),
        **dict.fromkeys(("relcl", "acl"), ("relcl", "clause")),
        **{name: (name, "noun") for name in ("poss", "appos")},
        **{name: (name, "modifier") for name in ("det", "prep")},
    },
    "modifier": {
        **dict.fromkeys(("advmod", "neg", "npadvmod", "quantmod"), ("advmod", "modifier")),
        **dict.fromkeys(("det", "amod", "nummod", "compound", "poss"), ("compound", "noun")),
        "pobj": ("obj", "noun"),
        "prep": ("prep", "modifier"),
    },
}
_SILENT = ("punct", "case", "expl", "predet", "preconj", "cc", "conj")
_TAGS = {
    "NN": "noun(sg)",
    "NNS": "noun(pl)",
    "NNP": "name",
    "NNPS": "plural_name",
    "PRP": "pronoun(any)",
    "PRP$": "possessive",
    "VB": "verb(base)",
    "VBG": "verb(ing)",
    "VBN": "verb(done)",
    **dict.fromkeys(("VBD", "VBP", "VBZ", "MD"), "verb(sg)"),
}


class SpacyParser:
    def __init__(self, lexicon: WordLists) -> None:
        self._lexicon, self._grammar, self._model = lexicon, GrammarParser(lexicon), _model()

    def parse(self, tokens: Sequence[Token]) -> Parse:
        """The built-in grammar reads questions, since it finds what they ask for, and whatever spaCy cannot."""
        if tokens[-1].word == "?":
            return self._grammar.parse(tokens)
        try:
            return self._parsed(tokens)
        except Unreadable as fault:
            with suppress(Unreadable):
                return self._grammar.parse(tokens)
            raise fault from None

    def _parsed(self, tokens: Sequence[Token]) -> Parse:
        from spacy.tokens import Doc

        starts = [not index for index in range(len(tokens))]
        document = self._model(Doc(self._model.vocab, words=[token.word for token in tokens], sent_starts=starts))
        root = next(word for word in document if word.head == word)
        if root.pos_ not in ("VERB", "AUX"):
            raise Unreadable("spaCy finds no main verb in it", root.i)
        return Parse(_Converter(tokens, self._lexicon).node(root, "", "clause"), is_question=False)


@cache
def _model() -> Any:
    try:
        import spacy
    except ImportError:
        raise messages.NO_SPACY.error(missing="spaCy") from None
    if not spacy.util.is_package(_MODEL):
        raise messages.NO_SPACY.error(missing=f"the model `{_MODEL}`")
    return spacy.load(_MODEL, exclude=["ner"])


class _Converter:
    def __init__(self, tokens: Sequence[Token], lexicon: WordLists) -> None:
        self._tokens, self._lexicon = tokens, lexicon

    def node(self, word: Any, relation: str, kind: Kind, is_relative: bool = False) -> Node:
        """A dependent that has no place here makes the sentence unreadable, so that no word is lost."""
        if is_relative and word.tag_ in ("WDT", "WP", "WP$") and relation != "det":
            return Node(relation, word.i, "", "", GAP)
        children = [node for child in word.children for node in self._dependents(child, kind, is_relative)]
        if word.dep_ != "conj":
            children += self._conjuncts(word, kind)
        if any(child.dep_ == "expl" for child in word.children):
            children = [child._replace(relation="subj") if child.relation == "obj" else child for child in children]
        is_pronoun = kind == "noun" and word.lower_ in ("this", "that", "these", "those")
        usual = "noun(sg)" if kind == "noun" else "adjective"
        tag = "pronoun(any)" if is_pronoun else _TAGS.get(word.tag_, usual)
        if kind == "clause" and tag.startswith(("noun", "name", "pronoun")):
            tag = "adjective"
        if tag == "verb(done)" and {"subj"} == {child.relation for child in children} & {"subj", "aux", "passive"}:
            tag = "verb(sg)"  # a past form that is spelled like its participle
        stem = word.lemma_ if tag.startswith(("noun", "verb")) else word.text
        lemma = word.text if tag == "name" else stem.lower()
        return Node(relation, word.i, word.text, lemma, tag, tuple(children), self._tokens[word.i].choice)

    def _conjuncts(self, word: Any, kind: Kind) -> Iterator[Node]:
        """spaCy hangs each conjunct on the one before, with the conjunction on that one too."""
        for child in word.children:
            if child.dep_ == "conj":
                if kind == "noun" and child.pos_ in ("VERB", "AUX") and child.tag_ != "VBG":
                    raise Unreadable(f"spaCy joins the verb `{child.text}` to a noun", child.i)
                node = self.node(child, "conj", kind)
                links = [self.node(cc, "cc", "modifier") for cc in word.rights if cc.dep_ == "cc" and cc.i < child.i]
                yield node._replace(children=(*links[-1:], *node.children))
                yield from self._conjuncts(child, kind)

    def _dependents(self, word: Any, head: Kind, is_relative: bool) -> Iterator[Node]:
        label = word.dep_
        is_sequence = label == "advmod" and "sequence" in self._lexicon.classes(word.lower_)
        if (
            label in _SILENT
            or is_sequence
            or word.is_punct
            or (label, word.lower_) in (("aux", "to"), ("mark", "that"))
        ):
            return
        if label == "dative" and word.pos_ == "ADP":
            label = "prep"
        elif label == "oprd" and word.pos_ in ("NOUN", "PROPN"):
            label = "dobj"
        gerund = next((child for child in word.children if child.dep_ == "pcomp"), None)
        if gerund is not None and label == "prep" and head != "modifier":
            node = self.node(gerund, "advcl" if head == "clause" else "relcl", "clause")
            yield node._replace(children=(Node("mark", word.i, word.text, word.lower_, "preposition"), *node.children))
        elif word.tag_ == "WRB" and word.head.dep_ in ("advcl", "ccomp", "relcl"):
            yield Node("wh" if is_relative else "mark", word.i, word.text, word.lower_, "wh_adverb")
        elif label not in _RELATIONS[head]:
            raise Unreadable(f"spaCy makes `{word.text}` a `{label}`, which has no place in a circuit", word.i)
        else:
            relation, kind = _RELATIONS[head][label]
            node = self.node(word, relation, kind, is_relative or label == "relcl")
            if label == "relcl" and not node.first("wh") and not any(part.tag == GAP for part in node.walk()):
                node = _with_gap(node)
            elif label == "ccomp":
                node = self._complement(node, word)
            yield node

    def _complement(self, node: Node, word: Any) -> Node:
        """spaCy also uses this label for direct speech, and for the first of two clauses that a comma joins."""
        if _is_quoted(self._tokens, word.i) and not _is_quoted(self._tokens, word.head.i):
            return node._replace(relation="quote")
        is_reported = "reporting" in self._lexicon.classes(word.head.lemma_)
        return node._replace(relation="conj") if word.i < word.head.i and not is_reported else node


def _is_quoted(tokens: Sequence[Token], position: int) -> bool:
    before = [token.word for token in tokens[:position]]
    return before.count("“") > before.count("”")


def _with_gap(clause: Node) -> Node:
    """In "the man you love" and "the man you spoke to", the noun is the missing object."""
    gap = (Node("obj", clause.position, "", "", GAP),)
    for index, child in enumerate(clause.children):
        if child.relation == "prep" and not child.children:
            children = (*clause.children[:index], child._replace(children=gap), *clause.children[index + 1 :])
            return clause._replace(children=children)
    return clause._replace(children=clause.children + gap) if clause.first("subj") else clause
