"""Reading grammar/english.cfg, whose opening comment gives its notation."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

GAP = "gap"
"""The symbol that matches no word."""
HEAD = "^"

_ITEM = re.compile(r'(\^|\w+:)?("[^"]+"|\w+(?:\([\w,]+\))?)([?*+]?)')


class Item(NamedTuple):
    relation: str
    symbol: str
    is_optional: bool
    repeats: bool


class Rule(NamedTuple):
    items: tuple[Item, ...]
    cost: float
    openers: frozenset[str] | None
    """The tags that its first word may have, or None if it may match no word."""
    needs: frozenset[str]
    """Tags that every match has somewhere."""


class Grammar:
    """Variables are filled in as symbols are asked for."""

    def __init__(self, text: str) -> None:
        self._written: dict[str, list[tuple[list[str], str]]] = {}
        self._rules: dict[str, tuple[Rule, ...]] = {}
        self._starting: dict[frozenset[str], dict[str, tuple[Rule, ...]]] = {}
        self.quoted = frozenset(re.findall(r'"[^" ]+"', text))
        """The words that rules name, in their quotes."""
        for line in re.sub(r"\n\s+\|", " |", re.sub(r"(?m)^#.*", "", text)).splitlines():
            if line:
                left, right = line.split(" = ")
                name, *patterns = re.findall(r"\w+", left)
                self._written.setdefault(name, []).append((patterns, right))

    def rules(self, symbol: str) -> tuple[Rule, ...]:
        """A word class has none."""
        if symbol not in self._rules:
            name, *values = [symbol] if symbol[0] == '"' else re.findall(r"\w+", symbol)
            rules = []
            for patterns, right in self._written.get(name, ()):
                if len(patterns) == len(values) and all(
                    p.isupper() or p == v for p, v in zip(patterns, values, strict=True)
                ):
                    for pattern, value in zip(patterns, values, strict=True):
                        right = re.sub(rf"(?<=[(,]){pattern}(?=[,)])", value, right)
                    rules += [self._rule(alternative) for alternative in right.split(" | ")]
            self._rules[symbol] = tuple(rules)
        return self._rules[symbol]

    def starting(self, tags: frozenset[str]) -> dict[str, tuple[Rule, ...]]:
        """By symbol, the rules that can start at a word with these tags."""
        if tags not in self._starting:
            self._starting[tags] = _Starting(self, tags)
        return self._starting[tags]

    def _rule(self, text: str) -> Rule:
        body, _, cost = text.partition(" [")
        items: list[Item] = []
        for part in body.split():
            match = _ITEM.fullmatch(part)
            assert match, part
            relation, symbol, mark = (match[1] or "").removesuffix(":"), match[2], match[3]
            if mark == "+":
                items.append(Item(relation, symbol, False, False))
            items.append(Item(relation, symbol, bool(mark), mark in ("*", "+")))
        required = {item.symbol for item in items if not item.is_optional and item.symbol != GAP}
        needs = frozenset(symbol for symbol in required if symbol.partition("(")[0] not in self._written)
        return Rule(tuple(items), float(cost.strip("] ") or 0), self._openers(items), needs)

    def _openers(self, items: list[Item]) -> frozenset[str] | None:
        found: set[str] = set()
        for item in items:
            if item.symbol == GAP:
                continue
            for openers in [rule.openers for rule in self.rules(item.symbol)] or [frozenset([item.symbol])]:
                if openers is None:
                    return None
                found |= openers
            if not item.is_optional:
                return frozenset(found)
        return None


class _Starting(dict[str, tuple[Rule, ...]]):
    def __init__(self, grammar: Grammar, tags: frozenset[str]) -> None:
        self._grammar, self._tags = grammar, tags

    def __missing__(self, symbol: str) -> tuple[Rule, ...]:
        rules = self._grammar.rules(symbol)
        self[symbol] = tuple(rule for rule in rules if rule.openers is None or not rule.openers.isdisjoint(self._tags))
        return self[symbol]


@cache
def english() -> Grammar:
    return Grammar(files("qdcc.grammar").joinpath("english.cfg").read_text("utf-8"))
