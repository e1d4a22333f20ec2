"""Taking HTML and colour codes out of text, and putting back the space that was left out after a full stop."""

import html
import re
from collections.abc import Callable, Sequence
from html.entities import html5
from typing import NamedTuple

# Only HTML's own names make a tag, and attributes are `name=value` or its own flags.
# So `<3` and `a <b and c> d` stay text.
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strike|strong|sub|sup|tt|u|wbr"
_BLOCKS = (
    "article|aside|audio|blockquote|body|br|button|caption|center|dd|div|dl|dt|embed|figcaption|figure|footer|form|"
    "h[1-6]|head|header|hr|html|iframe|img|input|label|li|link|main|meta|nav|o:p|ol|p|pre|section|table|tbody|td|"
    "tfoot|th|thead|title|tr|ul|video"
)
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_FLAGS = "allowfullscreen|async|autoplay|checked|controls|defer|disabled|download|hidden|loop|muted|nowrap|required"
_ATTRIBUTES = rf"""(?:\s+(?:[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+)|{_FLAGS}))*"""

CONTROLS = r"\x1b\[[0-9;]*m|\x00"
"""A terminal's colour code, or the padding of a fixed-width export."""

ADDRESS = r"(?i:https?://|www\.)[^\s<>\"”]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
"""A web or mail address, whose marks are part of it."""

_NAME_ENDINGS = "com|org|net|edu|gov|info|io|co|uk|de|js|py|txt|pdf|docx?|html?|jpe?g|png|gif|exe|csv|zip|mp[34]"
_LETTER = r"[^\W\d_]"
_MARKUP = re.compile(
    rf"(?P<block>(?is:<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>|<(?P<code>script|style)\b[^<>]*>[^<]*</(?P=code)>"
    rf"|{_OPEN}/?(?:{_BLOCKS}){_ATTRIBUTES}\s*/?{_CLOSE}))"
    rf"|(?P<inline>{CONTROLS}|(?i:{_OPEN}/?(?:{_INLINE}){_ATTRIBUTES}\s*/?{_CLOSE}))"
    # The `;` is required, since `R&D` and `cut&copy` are text. Scraped text is often escaped twice.
    r"|&(?:amp;)*(?P<entity>#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)"
    rf"|{ADDRESS}"
    rf"|(?<![\w-])(?P<stop>[\w-]*{_LETTER}{{2}}\.)(?!(?i:{_NAME_ENDINGS})\b)(?=(?P<rest>{_LETTER}{{2}}\w*|[AI]\b(?!\.)))"
)


class Unmarked(NamedTuple):
    text: str
    offsets: Sequence[int]
    """Where each character, and then the end, was in the original."""


def unmarked(original: str, is_word: Callable[[str], object] | None = None) -> Unmarked:
    """A full stop stays inside a word that `is_word` knows."""
    pieces, offsets, done = list[str](), list[int](), 0
    for match in _MARKUP.finditer(original):
        replacement = _replacement(match)
        if replacement != match[0] and not (match["stop"] and is_word and is_word(match[0] + match["rest"])):
            pieces += [original[done : match.start()], replacement]
            offsets += range(done, match.start())
            offsets += [min(match.start() + index, match.end()) for index in range(len(replacement))]
            done = match.end()
    if not pieces:
        return Unmarked(original, range(len(original) + 1))
    return Unmarked("".join(pieces) + original[done:], [*offsets, *range(done, len(original) + 1)])


def without_controls(text: str) -> str:
    return re.sub(CONTROLS, "", text)


def _replacement(match: re.Match[str]) -> str:
    if match["block"]:
        return "\n"
    if match["inline"]:
        return ""
    if match["stop"]:
        return match[0] + " "
    if match["entity"]:
        name = match["entity"]
        is_known = name.startswith("#") or name in html5
        return html.unescape(f"&{name}") if is_known else match[0].replace("&amp;", "&")
    return match[0]
