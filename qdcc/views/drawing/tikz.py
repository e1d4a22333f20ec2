"""TikZ: a picture to `\\input`, or a whole LaTeX document."""

import re
from collections.abc import Mapping

from qdcc.views.drawing import sizes
from qdcc.views.drawing.fonts import families_for
from qdcc.views.drawing.paint import Outline, Painting, Pixel, Step, Words

_POINTS = 0.7  # for each pixel

_ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{} "},
    **{char: f"{char}{{}}" for char in "-,!?"},  # each can start a ligature
    # A typewriter font has these at their ASCII places, and a language's shorthands cannot see them so.
    **{char: f"\\symbol{{{ord(char)}}}{{}}" for char in '\\^~<>|":;'},
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "†": r"\dag{}",
}
_TABLE = str.maketrans(_ESCAPES)


def tikz(painting: Painting, fonts: Mapping[str, str] | None = None) -> str:
    """`fonts` has a command for any text that is not to be set in the typewriter font."""
    sizes.require_tex_length(round(max(painting.width, painting.height) * _POINTS))
    colours = {colour for item in painting.items for colour in _colours(item) if colour}
    lines = [
        rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, line join=round, inner sep=0pt]",
        *(rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}" for colour in sorted(colours)),
        *(_outline(item) if isinstance(item, Outline) else _words(item, fonts or {}) for item in painting.items),
        r"\end{tikzpicture}%",
    ]
    return "\n".join([*lines, ""])


def document(painting: Painting) -> str:
    """A document for pdfLaTeX if the words are ASCII, and otherwise for LuaLaTeX, with fonts that are installed."""
    texts = [item.text for item in painting.items if isinstance(item, Words)]
    size = f"paperwidth={painting.width * _POINTS + 2:.0f}pt, paperheight={painting.height * _POINTS + 2:.0f}pt"
    lines = [r"\documentclass{article}", rf"\usepackage[{size}, margin=0pt]{{geometry}}", r"\usepackage{tikz}"]
    fonts: dict[str, str] = {}
    if all(text.translate(_TABLE).isascii() for text in texts):
        lines = ["% !TeX program = pdflatex", *lines, r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}"]
    else:
        packages = r"\usepackage[english, bidi=basic]{babel}", r"\usepackage{fontspec}"
        lines = ["% !TeX program = lualatex", *lines, *packages]
        scripts = {text: _script(text) for text in texts}
        fonts = {text: f"\\qdcc{script}" for text, script in scripts.items()}
        for script in sorted({*scripts.values()}):
            lines += _family(script, [text for text in scripts if scripts[text] == script])
    lines += [r"\pagestyle{empty}", r"\begin{document}", r"\noindent", tikz(painting, fonts) + r"\end{document}", ""]
    return "\n".join(lines)


def _script(text: str) -> str:
    """The ISO 15924 code of the first script that is not Latin. TeX has to be told it to join and order letters."""
    from fontTools.unicodedata import script  # type: ignore[import-untyped]

    return next((code for code in map(script, text) if code != "Latn" and not code.startswith("Z")), "Latn")


def _family(script: str, texts: list[str]) -> list[str]:
    from fontTools.unicodedata import ot_tags_from_script

    main, *others = (re.sub(r"[^\w .-]", "", family) for family in families_for(texts))
    features, lines = f"script={ot_tags_from_script(script)[0].strip()}", []
    if others:
        fallbacks = ", ".join(f'"{family}:mode=harf;{features};"' for family in others)
        lines.append(rf'\directlua{{luaotfload.add_fallback("qdcc{script}", {{{fallbacks}}})}}')
        features += f";fallback=qdcc{script}"
    return [*lines, rf"\newfontfamily\qdcc{script}{{{main}}}[Renderer=HarfBuzz, RawFeature={{{features}}}]"]


def _colours(item: Outline | Words) -> tuple[str | None, ...]:
    return (item.stroke, item.fill) if isinstance(item, Outline) else (item.colour,)


def _name(colour: str) -> str:
    return f"qdcc{colour[1:]}"


def _point(point: Pixel) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _outline(outline: Outline) -> str:
    options = []
    path = [_point(outline.start), *map(_step, outline.steps)]
    if outline.stroke:
        options += [f"draw={_name(outline.stroke)}", f"line width={outline.width * _POINTS:.2f}pt"]
    if outline.fill:
        options.append(f"fill={_name(outline.fill)}")
        path.append("-- cycle")
    if outline.dashed:
        options.append("densely dashed")
    return rf"\path[{', '.join(options)}] {' '.join(path)};"


def _step(step: Step) -> str:
    form = "-- {}" if len(step) == 1 else ".. controls {} and {} .. {}"
    return form.format(*map(_point, step))


def _words(words: Words, fonts: Mapping[str, str]) -> str:
    size = f"{words.size * _POINTS:.1f}"
    options = rf"anchor={'base' if words.centred else 'base west'}, text={_name(words.colour)}"
    font = rf"font=\fontsize{{{size}}}{{{size}}}" + fonts.get(words.text, r"\ttfamily")
    return rf"\node[{options}, {font}] at {_point(words.at)} {{{words.text.translate(_TABLE)}}};"
