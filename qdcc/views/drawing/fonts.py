"""Finding installed fonts for words in any script. SVG needs none of this, since its viewer finds the fonts."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from unicodedata import category

from qdcc.support.diagnostics import Message

MAIN = "DejaVu Sans Mono"
"""Matplotlib ships it."""

NO_FONT = Message(
    "no installed font has the character `{char}` (U+{code:04X}) of `{word}`",
    help="install a font for its script, such as one of the Noto fonts, or write SVG",
)


def families_for(texts: Iterable[str]) -> list[str]:
    """Fonts that between them have every character, the main one first. Raises `QdccError` if there are none."""
    import matplotlib.font_manager as fonts
    from matplotlib.ft2font import FT2Font

    def lacking(font: FT2Font, chars: dict[str, str]) -> dict[str, str]:
        return {char: text for char, text in chars.items() if not font.get_char_index(ord(char))}

    wanted = {char: text for text in texts for char in text if category(char) != "Cf" and not _is_selector(char)}
    missing = lacking(FT2Font(fonts.findfont(MAIN)), wanted)
    families = [MAIN]
    # Matplotlib's own list of fonts is cached, and would not show one that was installed to mend this very error.
    installed = sorted(fonts.findSystemFonts(), key=_plainest) if missing else []
    for path in installed:
        with suppress(OSError, RuntimeError):  # not every font file can be read
            font = FT2Font(path)
            if len(left := lacking(font, missing)) < len(missing) and font.scalable:
                fonts.fontManager.addfont(path)
                families.append(font.family_name)
                missing = left
        if not missing:
            break
    if missing:
        char, word = next(iter(missing.items()))
        raise NO_FONT.error(char=char, code=ord(char), word=word)
    return families


def _is_selector(char: str) -> bool:
    return "\ufe00" <= char <= "\ufe0f"


def _plainest(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    return any(style in name for style in ("bold", "italic", "oblique", "light")), "sans" not in name, name
