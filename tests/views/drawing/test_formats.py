"""Each format shows words as they were typed."""

import io
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import qdcc
from qdcc.views.drawing.fonts import families_for
from tests.helpers import ROOT, THOROUGH
from tests.views.drawing.samples import AWKWARD, OTHER_SCRIPTS, discourse_of, story_of

SVG = "{http://www.w3.org/2000/svg}"


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def require_fonts(words):
    try:
        families_for(words)
    except qdcc.QdccError:
        pytest.skip("needs fonts for Devanagari, Chinese, Hebrew and Arabic")


def text_in(pdf):
    return subprocess.run(["pdftotext", "-raw", pdf, "-"], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("source", [story_of, discourse_of])
@pytest.mark.parametrize("view", [None, "sandwich"])
def test_svg_and_text(source, view):
    picture = qdcc.draw(qdcc.loads(source(AWKWARD + OTHER_SCRIPTS)), view=view)
    root = ElementTree.fromstring(picture.to_bytes("svg"))
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "title", "path", "text"}
    texts = [element.text for element in root.iter(f"{SVG}text")]
    for word in AWKWARD + OTHER_SCRIPTS:
        assert any(text.startswith(word) for text in texts)
        assert word in str(picture)


def test_control_characters_reach_no_terminal_or_parser():
    picture = qdcc.draw(qdcc.loads(story_of(["a\x1b[2Jb", "c\uffff\u202ed"])))
    assert "a\ufffd[2Jb" in str(picture)
    assert "c\ufffd\ufffdd" in "".join(ElementTree.fromstring(picture.svg()).itertext())


def test_a_small_text_in_a_terminal():
    program = qdcc.loads("noun A, 猫 box v(a, b), w(a) frame f(x) text t { v(A, 猫) f(猫, A) { w(A) } }")
    assert str(qdcc.draw(program)) == (ROOT / "tests/views/drawing/small.txt").read_text("utf-8")


@needs("pdftotext")
def test_pdf_even_if_the_user_has_matplotlib_call_tex(tmp_path):
    import matplotlib

    with matplotlib.rc_context({"text.usetex": True}):
        qdcc.draw(qdcc.loads(story_of(AWKWARD))).save(tmp_path / "story.pdf")
    words = text_in(tmp_path / "story.pdf").split()
    assert all(piece in words for word in AWKWARD for piece in word.split())


@pytest.mark.filterwarnings("error")  # Matplotlib only warns of a glyph that it lacks
@pytest.mark.parametrize("words", [AWKWARD[:3], OTHER_SCRIPTS], ids=["awkward", "scripts"])
def test_png(words):
    from matplotlib.image import imread

    require_fonts(words)
    picture = qdcc.draw(qdcc.loads(story_of(words)))
    pixels, root = imread(io.BytesIO(picture.to_bytes("png"))), ElementTree.fromstring(picture.svg())
    assert pixels.shape[:2] == pytest.approx((2 * int(root.get("height")), 2 * int(root.get("width"))), abs=1)
    for text in root.iter(f"{SVG}text"):  # each word's ink is where the SVG has it
        x, y = (round(2 * float(text.get(axis))) for axis in "xy")
        assert pixels[y - 14 : y, x - 16 : x + 16, :3].mean(axis=2).min() < 0.6


def test_a_character_without_a_font_is_refused_and_not_drawn_as_a_blank():
    with pytest.raises(qdcc.QdccError, match=r"U\+50000\) of `x"):
        qdcc.draw(qdcc.loads(story_of(["a", "x\U00050000"])), text="story").to_bytes("png")


def test_tikz_has_no_word_that_tex_would_act_on():
    code = qdcc.draw(qdcc.loads(story_of(AWKWARD))).to_bytes("tikz").decode()
    words = re.findall(r"(?m)^\\node\[.*?\] at \(.*?\) \{(.*)\};$", code)
    assert {r"\$x\_1\$", r"50\%", r"\symbol{60}{}script\symbol{62}{}"} <= set(words)
    for word in words:
        assert not set(re.sub(r"\\symbol\{\d+\}|\\text\w+|\\[#$%&_{} ]|\{\}", "", word)) & set("\\#$%&_{}^~")


# LuaLaTeX is slow to load its fonts.
SLOW_ENGINES = [pytest.param("lualatex", [*AWKWARD, "猫", "दुनिया"], marks=needs("lualatex", "pdftotext"))]


@pytest.mark.parametrize(
    ("engine", "words"),
    [
        pytest.param("pdflatex", AWKWARD[:5], marks=needs("pdflatex", "pdftotext")),
        *(SLOW_ENGINES if THOROUGH else []),
    ],
)
def test_latex_compiles_to_one_page(engine, words, tmp_path):
    require_fonts(words)
    qdcc.draw(qdcc.loads(story_of(words)), light_cone=True).save(tmp_path / "story.tex")
    assert (tmp_path / "story.tex").read_text("utf-8").startswith(f"% !TeX program = {engine}\n")
    command = [engine, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "story.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    text = text_in(tmp_path / "story.pdf")
    assert text.count("\f") == 1
    assert "Missing character" not in (tmp_path / "story.log").read_text("utf-8", "replace")
    assert all(piece in text.split() for word in words for piece in word.split())


def test_latex_is_told_each_script_so_that_it_shapes_the_letters():
    require_fonts(OTHER_SCRIPTS)
    code = qdcc.draw(qdcc.loads(story_of(OTHER_SCRIPTS))).to_bytes("tex").decode()
    assert set(re.findall(r"RawFeature=\{script=(\w+)", code)) == {"arab", "dev2", "hani", "hebr", "latn"}
    assert re.search(r"\\qdccDeva\] at \S+ \{दुनिया\}", code)


def test_the_readme_picture_is_current():
    """To draw it again, set QDCC_UPDATE_GOLDEN=1."""
    source = re.search(r"(?s)```qdc\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))[1]
    picture, path = qdcc.draw(qdcc.loads(source)), ROOT / "docs/pictures/story.svg"
    if os.environ.get("QDCC_UPDATE_GOLDEN"):
        picture.save(path)
    assert path.read_text("utf-8") == picture.svg()
    paper = ElementTree.parse(path).getroot().find(f"{SVG}path")  # a dark page must not show through
    assert paper.get("fill") == "#ffffff"
