"""From the words of a sentence to its dependency tree, by the built-in grammar."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple, Protocol

from qdcc.readers.english.chart import Branch, Chart, Leaf
from qdcc.readers.english.grammar import GAP, HEAD, english
from qdcc.readers.english.lexicon import WordLists
from qdcc.readers.english.tagging import GUESS, Tags, tags_of
from qdcc.readers.english.tokens import Token
from qdcc.readers.english.tree import Node, Unreadable

# A parse that costs more than this, and this again for each word, is more likely nonsense than English.
_MOST_COST, _MOST_PER_WORD = 4, 0.6
_PHRASE_MARGIN = 2  # by which "the old red barn" is likelier a phrase than a sentence
_IDIOM_BONUS = 0.5
_LONGEST_IDIOM = 5


class Parse(NamedTuple):
    tree: Node
    is_question: bool
    guesses: tuple[Node, ...] = ()
    """The words that no dictionary has."""


class Parser(Protocol):
    def parse(self, tokens: Sequence[Token]) -> Parse:
        """Raises `Unreadable`."""


class GrammarParser:
    def __init__(self, lexicon: WordLists) -> None:
        self._phrases = lexicon.phrases
        self._tagged = cache(partial(tags_of, lexicon=lexicon))
        self._parses: dict[tuple[tuple[str, str], ...], Parse] = {}

    def parse(self, tokens: Sequence[Token]) -> Parse:
        key = tuple((token.word, token.choice) for token in tokens)
        if key not in self._parses:
            self._parses[key] = self._parsed(tokens)
        return self._parses[key]

    def answer(self, tokens: Sequence[Token], is_certain: bool) -> Node | None:
        """The noun of a short answer such as "In the kitchen", unless the words make a better sentence."""
        words = _Words(tokens, self._tagged, self._phrases)
        best, rival = words.chart.best("answer"), None if is_certain else words.chart.best("statement")
        return words.tree(best[1])[0] if best and (not rival or best[0] < rival[0]) else None

    def _parsed(self, tokens: Sequence[Token]) -> Parse:
        is_question = tokens[-1].word == "?"
        found = _Words(tokens, self._tagged, self._phrases)
        words, chart = found.words, found.chart
        unknown = [index for index in range(len(words)) if found.tags(index, index + 1).is_guess]
        hint = f"if `{words[unknown[0]]}` is spelled right, give its class in a `--lexicon`" if unknown else ""
        if 2 * len(unknown) > len(words):
            raise Unreadable("most of its words are not in the dictionary", unknown[0], hint)
        best = chart.best(kind := "question" if is_question else "statement")
        if not best and tokens[-1].word not in ".!?" and (best := chart.best("asking")):
            is_question = True
        if not best and (stuck := chart.furthest(kind)) < len(words):
            raise Unreadable(f"the grammar has no place for `{words[stuck]}` here", stuck, hint)
        if not best or best[0] > _MOST_COST + _MOST_PER_WORD * len(words) + GUESS * len(unknown):
            raise Unreadable("its words do not make a whole sentence", None, hint)
        if (phrase := chart.best("answer")) and phrase[0] + _PHRASE_MARGIN < best[0]:
            raise Unreadable("it is only a phrase, with no verb", None, hint)
        tree, _ = found.tree(best[1])
        assert tree
        guesses = (node for node in tree.walk() if node.position in unknown and node.word == words[node.position])
        return Parse(tree, is_question, tuple(guesses))


class _Words:
    """A sentence without its stop, and its chart."""

    def __init__(self, tokens: Sequence[Token], tagged: Callable[[str, bool], Tags], phrases: frozenset[str]) -> None:
        self._tokens, self._tagged = tokens, tagged
        self.words = words = [token.word for token in tokens]
        while words and words[-1] in (".", "!", "?", ",", ";", ":"):
            words.pop()
        if len(words) > 1 and all(word == word.upper() for word in words):
            words[:] = [word.capitalize() if tagged(word.lower(), False).is_guess else word.lower() for word in words]
        lattice: list[dict[str, dict[int, float]]] = [{} for _ in words]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_IDIOM, len(words)) + 1):
                if end == start + 1 or "_".join(words[start:end]).lower() in phrases:
                    for tag, (cost, _) in self.tags(start, end).options.items():
                        lattice[start].setdefault(tag, {})[end] = cost - _IDIOM_BONUS * (end - start - 1)
        self.chart = Chart(english(), lattice)

    def tags(self, start: int, end: int) -> Tags:
        return self._tagged("_".join(self.words[start:end]), not start or self.words[start - 1] in "“”.!?:")

    def tree(self, part: Leaf | Branch | None) -> tuple[Node | None, list[Node]]:
        """A derivation's head with its dependents, or if it has no head the dependents alone."""
        if isinstance(part, Leaf):
            start, end, tag = part
            if tag == GAP:
                return Node("", start, "", "", GAP), []
            word, lemma = "_".join(self.words[start:end]), self.tags(start, end).options[tag][1]
            return Node("", start, word, lemma, tag, (), self._tokens[start].choice), []
        head, dependents = None, list[Node]()
        while part:
            relation, last, part = part
            node, loose = self.tree(last)
            if relation == HEAD and node:
                head, loose = node, list(node.children)
            elif relation and node:
                loose = [node._replace(relation=relation)]
            dependents[:0] = loose
        return (head._replace(children=tuple(dependents)), []) if head else (None, dependents)
