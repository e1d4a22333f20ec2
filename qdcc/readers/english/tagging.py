"""Every class that a word may have, and what each costs. The grammar chooses among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qdcc.readers.english.dictionary import Sense
from qdcc.readers.english.lexicon import COMPLEMENTS, NAMES, WordLists

_SELDOM = 1.5
GUESS = 3.0

_CLOSED = {
    "determiner": ("determiner(sg)", "determiner(pl)", "determiner(any)"),
    "singular_determiner": ("determiner(sg)", "determiner(any)"),
    "plural_determiner": ("determiner(pl)", "determiner(any)"),
    "singular_pronoun": ("pronoun(sg)", "pronoun(any)"),
    "plural_pronoun": ("pronoun(pl)", "pronoun(any)"),
    "number": ("number", "quantity"),
    "function_word": (),
    "particle": ("particle", "any_particle"),
    "weak_particle": ("any_particle",),
    **{name: (name,) for name in ("possessive", "owning", "indefinite", "quantity", "preposition", "coordinator")},
    **{name: (name,) for name in ("subordinator", "relative_pronoun", "free", "modal", "reflexive")},
    **{name: (name,) for name in ("wh_pronoun", "wh_determiner", "wh_adverb")},
}
_ALSO = ("sequence", "early", "degree", "place_adverb", "time_determiner", "interjection")
_AUXILIARIES = {
    "be": {
        "is": "sg",
        "was": "sg",
        "am": "pl",
        "are": "pl",
        "were": "pl",
        "be": "base",
        "been": "done",
        "being": "ing",
    },
    "have": {"has": "sg", "have": "pl base", "had": "sg pl done", "having": "ing"},
    "do": {"does": "sg", "do": "pl base", "did": "sg pl", "done": "done", "doing": "ing"},
}
_CLITICS = {
    "'s": {"be(sg)": (1.0, "be"), "be(any)": (1.0, "be"), "have(sg)": (1.2, "have")},
    "'d": {"modal": (0.0, "would"), "have(sg)": (0.0, "have"), "have(pl)": (0.0, "have")},
}
_MARKS = {".": "stop", "!": "stop", "?": "stop", ";": "pause", ":": "pause", "—": "pause"}
_FINITE = {"past": ("sg", "pl"), "base": ("base", "pl")}
_ENDINGS = (
    ("ly", (("adverb", ""),)),
    ("ing", (("verb", "ing"), ("noun", "sg"))),
    ("ed", (("verb", "past"), ("verb", "done"))),
    ("ful|ous|ish|less|able|ible|ive|ic|al|est|y", (("adjective", ""), ("noun", "sg"))),
    ("(?<!s)s", (("noun", "pl"), ("verb", "sg"))),
    ("", (("noun", "sg"), ("adjective", ""))),
)


class Tags(NamedTuple):
    options: dict[str, tuple[float, str]]
    """The cost and the lemma under each tag."""
    is_guess: bool


def tags_of(word: str, is_first: bool, lexicon: WordLists) -> Tags:
    """`is_first` says that a capital may be due only to the word's place."""
    small = word.lower()
    classes = lexicon.classes(small)
    options: dict[str, tuple[float, str]] = {f'"{small}"': (0, small)}

    def allow(tag: str, cost: float, lemma: str) -> None:
        options[tag] = min(options.get(tag, (cost, lemma)), (cost, lemma))

    if small in _CLITICS:
        return Tags(options | _CLITICS[small], False)
    if not any(map(str.isalnum, word)):
        return Tags(options | {_MARKS.get(word, "mark"): (0, word)}, False)
    is_listed_name, has_capital = not classes.isdisjoint(NAMES), word != small and word != "I"
    is_closed = not classes.isdisjoint(_CLOSED) or small in _AUXILIARIES["be"]
    senses = [s for s in lexicon.senses(small) if not is_closed or s.word_class in lexicon.open_classes(s.lemma)]
    is_known = bool(senses or is_closed or not classes.isdisjoint(_ALSO))
    if re.fullmatch(r"[\d.,:]+|(twen|thir|for|fif|six|seven|eigh|nine)ty-\w+", small):
        return Tags(options | dict.fromkeys(("number", "quantity"), (0, small)), False)

    if not re.fullmatch(r"[\w'.-]+", word) and not classes:  # such as `50%` or `C++`
        return Tags(options | {"name": (0, word)}, False)

    # How far a capital speaks against the ordinary word.
    against = 0.0 if not has_capital else 4 * is_listed_name if is_first else 1 if word.isupper() else 6
    for tag, cost, lemma in _function_tags(small, classes):
        allow(tag, cost + against, lemma)
    is_guess = not is_known and not has_capital and not is_listed_name
    if is_guess or (not is_known and is_first and re.search("...(ly|ing)$|-", small)):
        senses, against = _guesses(small, lexicon), GUESS
    for sense in senses:
        cost = against + _rarity(small, sense, senses, lexicon)
        for tag, extra in _open_tags(small, sense, lexicon):
            allow(tag, cost + extra, small if sense.word_class in ("adjective", "adverb") else sense.lemma)

    # The dictionary has gaps: it knows "log" only as a verb.
    if not is_closed and not any(sense.word_class == "noun" for sense in senses):
        for sense in senses:
            if sense.form in ("base", "sg"):
                allow("noun(pl)" if sense.form == "sg" else "noun(sg)", against + GUESS, sense.lemma)

    if is_listed_name:
        allow("name", 0 if has_capital or not is_known else 2, word if has_capital else word.capitalize())
    elif has_capital and not (is_closed and is_first):
        is_thing = all(s.form in ("sg", "base", "") for s in senses) and not classes & {"mass", *_ALSO, "adverb"}
        cost = 4 if is_closed else 0 if not is_first or not is_known else 1.3 if is_thing else 4
        allow("name", cost, word)
        if not is_first and re.search("[^sui]s$", word):  # "the Romans"
            allow("plural_name", 0, word)
    return Tags(options, is_guess)


def _function_tags(word: str, classes: set[str]) -> Iterator[tuple[str, float, str]]:
    for name in classes:
        # "This" and "that" stand alone less often than they do anything else.
        cost = 1 if name == "singular_pronoun" and word in ("this", "that") else 0
        yield from ((tag, cost, word) for tag in _CLOSED.get(name, (name,) if name in _ALSO else ()))
    for lemma, forms in _AUXILIARIES.items():
        for form in forms.get(word, "").split():
            yield f"{lemma}({form})", 0, lemma
            if form in ("sg", "pl"):
                yield f"{lemma}(any)", 0, lemma
            if lemma != "be":
                yield from ((f"{tag}({form})", cost, lemma) for tag, cost in (("verb", 0), ("lone_verb", 3)))
            if lemma == "have":
                yield f"semi_modal({form})", 0, "have_to"
    if word == "going":
        yield "semi_modal(ing)", 0, "going_to"
    if word == "used":
        yield from ((f"semi_modal({form})", 0, "used_to") for form in ("sg", "pl"))


def _open_tags(word: str, sense: Sense, lexicon: WordLists) -> Iterator[tuple[str, float]]:
    classes = lexicon.classes(sense.lemma)
    if sense.word_class == "noun":
        # The table gives most nouns a plural without an ending, for their use as mass nouns.
        if sense.form == "pl" and word == sense.lemma and "own_plural" not in classes:
            return
        yield f"noun({sense.form})", 0.1 * (sense.form == "pl" and word == sense.lemma)
        if classes & {"female", "male", "person", "animal"}:
            yield f"creature({sense.form})", 0
        if "period" in classes:
            yield "period", 0
        if "mass" in classes and sense.form == "sg":
            yield "mass", 0
    elif sense.word_class == "verb":
        kinds = ["any_verb", *(name for name in ("transitive", "intransitive", *COMPLEMENTS) if name in classes)]
        is_intransitive = bool(classes & {"intransitive", "motion"})
        for form in _FINITE.get(sense.form, (sense.form,)):
            yield from ((f"{kind}({form})", 0) for kind in kinds)
            yield f"verb({form})", 2.5 if "intransitive" in classes else 0
            yield f"lone_verb({form})", 0 if is_intransitive else 2.5 if "transitive" in classes else 0.5
    else:
        yield sense.word_class, 0


def _rarity(word: str, sense: Sense, senses: list[Sense], lexicon: WordLists) -> float:
    """The dictionary has no frequencies, so this is a rule of thumb."""
    if sense.word_class in lexicon.open_classes(sense.lemma):
        is_participle = sense.word_class == "verb" and word != sense.lemma
        if is_participle and sense.form in ("ing", "done") and "adjective" in lexicon.classes(word):
            return _SELDOM
        return 0
    others = [other for other in senses if other.word_class != sense.word_class or other.lemma != sense.lemma]
    if any(other.word_class in lexicon.open_classes(other.lemma) for other in others):
        return _SELDOM
    classes = {other.word_class for other in others}
    if sense.word_class == "adverb":
        return 1 if classes and not word.endswith("ly") else 0
    if sense.word_class == "verb":
        return 1 if "adjective" in classes and sense.form == "base" else 0
    if any(other.word_class == "verb" and other.form in ("ing", "done") for other in others):
        return 1
    return 0.7 if sense.word_class == "noun" and "adjective" in classes else 0


def _guesses(word: str, lexicon: WordLists) -> list[Sense]:
    """A compound with a hyphen is like its last word, or an adjective. Other words go by their endings."""
    front, hyphen, last = word.rpartition("-")
    if hyphen and (senses := lexicon.senses(last)):
        kept = (s._replace(lemma=f"{front}-{s.lemma}") for s in senses if s.form not in ("ing", "done"))
        return [Sense("adjective", "", word), *kept]
    kinds = next(kinds for ending, kinds in _ENDINGS if re.search(f"({ending})$", word))
    stem = re.sub("(?<=[sxz])es$|(?<=[cs]h)es$|(?<!s)s$", "", word) or word
    return [Sense(word_class, form, stem) for word_class, form in kinds]
