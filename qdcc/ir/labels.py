"""How the text form writes names. Any string can be a name, and two different things can have the same one."""

import re
from collections import Counter
from collections.abc import Iterable

BARE_NAME = r"[\w<>/.:@-]+"
"""A name that needs no quotes, such as `Alice`, `sees/2`, `says.0/1` or `<zero>`."""

BARE_BODY_NAME = BARE_NAME + "'*"
"""A prime is part of a body's name, whereas after a word it makes the step an inverse."""

ESCAPE = r'\\(?:(["\\])|u\{([0-9a-fA-F]{1,6})\})'


def name_text(name: str, bare: str = BARE_NAME) -> str:
    """The name itself if it matches the pattern `bare`, and otherwise the name in quotes."""
    if re.fullmatch(bare, name):
        return name
    return '"' + "".join(map(_escaped, name)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else f"\\u{{{ord(character):x}}}"


def unescaped(quoted: str) -> str:
    """The name that stands between the quotes. This raises `ValueError` for a code point that Unicode lacks."""
    return re.sub(ESCAPE, lambda escape: escape[1] or chr(int(escape[2], 16)), quoted)


def labels_for(names: Iterable[str], bare: str = BARE_NAME) -> list[str]:
    """A different label for each name in turn. A name's second use ends in `%2`, its third in `%3`, and so on."""
    uses: Counter[str] = Counter()
    labels = []
    for name in names:
        uses[name] += 1
        text = name_text(name, bare)
        labels.append(text if uses[name] == 1 else f"{text}%{uses[name]}")
    return labels
