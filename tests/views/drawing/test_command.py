"""`qdcc draw`, and objects in a notebook."""

import json
import re
from html import unescape
from types import SimpleNamespace

import pytest

import qdcc
from qdcc.support import limits
from tests.helpers import ROOT, run_command
from tests.views.drawing.samples import AWKWARD, story_of

WHERE, ARCS = ROOT / "examples/where.qdc", ROOT / "examples/arcs.qdc"
STARTS = {"svg": b"<svg", "PNG": b"\x89PNG", "pdf": b"%PDF", "tikz": b"\\begin", "tex": b"% !TeX", "txt": b" story"}


@pytest.mark.parametrize("suffix", STARTS)
def test_the_name_gives_the_format_and_the_bytes_never_vary(suffix, tmp_path, capsys):
    path = tmp_path / f"new/story.{suffix}"
    status, out, _ = run_command(capsys, "draw", WHERE, "-o", path, "--json")
    assert (status, json.loads(out)["format"]) == (0, suffix.lower())
    assert path.read_bytes().startswith(STARTS[suffix])
    assert path.read_bytes() == qdcc.draw(WHERE).to_bytes(suffix.lower())


def test_without_a_file_it_prints_and_says_that_it_chose_the_task(capsys):
    status, out, err = run_command(capsys, "draw", ARCS)
    assert (status, out) == (0, str(qdcc.draw(ARCS, task="unchanged")))
    assert "first of 3 tasks" in err
    _, out, err = run_command(capsys, "draw", ARCS, "--task", "hardened", "--format", "svg", "--json")
    assert (json.loads(out)["picture"], err) == (qdcc.draw(ARCS, task="hardened").svg(), "")


def test_a_label_chooses_the_answer_and_its_light_cone():
    def lines_with(word, **options):
        return [line for line in str(qdcc.draw(WHERE, light_cone=True, **options)).splitlines() if word in line]

    assert "┆ hums" in " ".join(lines_with("hums", label="library")[0].split())
    assert "│ hums" in " ".join(lines_with("hums")[0].split())
    assert not lines_with(": harbour", label="library")


def test_symbolic_angles_are_numbered_as_in_the_compiled_files():
    program = qdcc.loads("noun z box a(x), b(x) text t { } question q about t { yes { a(z) } no { b(z) } }")
    options = {"target": "logical", "symbolic": True, "level": 0}
    drawn = set(re.findall(r"p\d+", str(qdcc.draw(program, view="circuit", label="no", **options))))
    assert drawn == set(qdcc.compile(program, **options)["q", "no"].describe()["parameters"])


def test_a_file_without_tasks_shows_its_text():
    program = qdcc.loads("noun A box v(a), w(a) frame f(x) text one { f { v(A) } } text two(who) { w(who) }")
    assert "f.1/1" in str(qdcc.draw(program, view="sandwich"))
    assert "who" in str(qdcc.draw(program, text="two"))
    assert "empty" in str(qdcc.draw(qdcc.loads("text empty { }")))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-o", "story.jpg"], 2, "should end in one of"),
        (["-o", "story.svg", "--format", "png"], 2, "does not end in `.png`"),
        (["--format", "png", "--json"], 2, "name a file"),
        (["--view", "circuit", "--light-cone"], 2, "grey out or crop the view"),
        (["--text", "story", "--label", "library"], 2, "no task, label"),
        (["--view", "circuit"], 1, "there are no angles"),
        (["--view", "string"], 1, "has no view `string`"),
        (["--label", "libary"], 1, "did you mean `library`?"),
        (["--text", "stroy"], 1, "did you mean `story`?"),
        (["--task", "nothing"], 1, "no task called"),
    ],
)
def test_refusals(arguments, status, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found, out, err = run_command(capsys, "draw", WHERE, *arguments)
    assert (found, out, list(tmp_path.iterdir())) == (status, "", [])
    assert cause in err


def test_it_never_overwrites_its_input(tmp_path, capsys):
    (path := tmp_path / "story.txt").write_bytes(WHERE.read_bytes())
    assert run_command(capsys, "draw", path, "-o", path)[0] == 2
    assert path.read_bytes() == WHERE.read_bytes()


@pytest.mark.parametrize(("name", "format"), [("BOXES", "svg"), ("GRID", "svg"), ("PIXELS", "png"), ("PIXELS", "txt")])
def test_a_picture_past_a_limit_is_refused(name, format, monkeypatch):
    monkeypatch.setattr(limits, f"PICTURE_{name}", limits.Limit(3, f"PICTURE_{name}"))
    with pytest.raises(qdcc.QdccError, match=f"QDCC_MAX_PICTURE_{name}"):
        qdcc.draw(WHERE).to_bytes(format)


def test_frames_nest_as_deep_as_the_language_allows():
    depth = limits.NESTING
    program = qdcc.loads(f"noun A box v(a) frame f(x) text t {{ {'f { ' * depth} v(A) {'}' * depth} }}")
    assert qdcc.draw(program).svg().count(">f<") == depth


def test_objects_show_themselves_in_a_notebook(monkeypatch):
    program = qdcc.loads(story_of(AWKWARD[:3]))
    assert program._repr_svg_() == qdcc.draw(program)._repr_svg_()
    options = {"target": "logical", "random_weights": 1}
    compilation = qdcc.compile(program, **options)
    assert compilation.circuits[0]._repr_svg_() == qdcc.draw(program, view="circuit", **options).svg()
    table = compilation._repr_html_()
    assert "<script>" not in table
    assert all(word in unescape(table.replace("<span>$</span>", "$")) for word in AWKWARD[:3])
    assert "<td>&lt;script&gt;</td>" in qdcc.evaluate(program, random_weights=1)._repr_html_()

    lines = []
    for shown in (program, compilation, compilation.circuits[0]):
        shown._repr_pretty_(SimpleNamespace(text=lines.append), cycle=False)
    assert lines[:2] == ["<Program '<string>' with 1 task>", "<Compilation of 3 circuits>"]
    assert len(lines[2]) < 300

    assert qdcc.loads("noun A")._repr_svg_() is None
    monkeypatch.setattr(limits, "PICTURE_BOXES", limits.Limit(3, "PICTURE_BOXES"))
    assert program._repr_svg_() is None
