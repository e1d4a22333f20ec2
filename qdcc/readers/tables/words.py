"""Cutting text into sentences and words, and spelling them as names."""

import re
import unicodedata
from collections.abc import Callable

from qdcc.readers.english.tokens import TITLES
from qdcc.readers.tables.markup import ADDRESS, unmarked
from qdcc.support.diagnostics import printable

Words = tuple[str, ...]
"""The words of one sentence."""
IsWord = Callable[[str], object]
"""A test of whether a lexicon has a word."""

# A name cannot hold a straight double quote, so a word keeps it as a closing one.
_QUOTES = str.maketrans(
    {**dict.fromkeys("‘’‚", "'"), **dict.fromkeys('"“„', "”"), **dict.fromkeys("\ufeff\u200b\u00ad\u2060")}
)
_PUNCTUATION = ".,;:!?…'`”«»()[]{}-–—/¿¡"
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]?"
_SENTENCE_END = re.compile(r"[.!?]['”»)\]]* |(?<=\w)[!?]+(?=[^\W\d_])|[。！？]")
_BETWEEN_WORDS = re.compile(
    rf"({ADDRESS}|<3+(?!\d)|{_EMOJI}(?:\u200d{_EMOJI})*)"  # each of these is a word by itself
    r"|[;!?…”«»()\[\]{}—，、；：]|\.{2,}|-{2,}"
    r"|(?<!\d)[,:–]|[,:–](?!\d)"  # but not in `1,000` or `10:30`
    r"|(?<=[^\W\d_]{2})/(?=[^\W\d_]{2})"  # in `good/bad`, but not in `b/w` or `9/10`
)
_TITLE = re.compile(rf"(?:{TITLES})|(?i:mrs?|dr|prof|e\.g|i\.e|vs|cf)")
_SHORTENED = re.compile(r"(?i)(?:[a-z]\.)+[a-z]|etc|jr|sr|inc|ltd|approx")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})([^\W_][^*_]*)(?<=\S)\1(?![\w*])")


def plain(text: str) -> str:
    """One spelling for text that looks the same, fit to stand in a quoted name."""
    return printable(" ".join(unicodedata.normalize("NFC", text.translate(_QUOTES)).split()))


def sentences_of(text: str, is_word: IsWord | None = None) -> tuple[Words, ...]:
    """White space and punctuation part words, and markup is dropped. What the lexicon has as one word stays whole."""
    sentences: list[list[str]] = [[]]
    pieces = _EMPHASIS.sub(r"\2", plain(unmarked(text, is_word).text)).split()
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        bare = piece.strip(_PUNCTUATION)
        if piece.isalnum():
            sentences[-1].append(piece)
        elif piece.endswith(f"{bare}.") and _is_abbreviation(bare, following):
            sentences[-1].append(bare)
        elif bare and ((is_word and is_word(bare)) or re.fullmatch(ADDRESS, bare)):
            sentences[-1].append(bare)
            if _SENTENCE_END.search(piece.rpartition(bare)[2] + " "):
                sentences.append([])
        else:
            first, *others = map(_words, _SENTENCE_END.split(piece + " "))
            sentences[-1] += first
            sentences += others
    return tuple(tuple(sentence) for sentence in sentences if sentence)


def _is_abbreviation(word: str, following: str) -> bool:
    """Whether the full stop after this word is its own. `etc.` before a capital also ends its sentence."""
    return bool(_TITLE.fullmatch(word) or (_SHORTENED.fullmatch(word) and not following[:1].isupper()))


def _words(piece: str) -> list[str]:
    words = []
    for part in filter(None, _BETWEEN_WORDS.split(piece.strip())):
        word = part.rstrip(_PUNCTUATION) if re.match(r"-?\.?\d", part) else part.strip(_PUNCTUATION)
        if word:
            words.append(word)
    return words
