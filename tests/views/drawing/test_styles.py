"""Cropped and monochrome pictures."""

import io
import re

import numpy as np
import pytest
from matplotlib.image import imread

import qdcc
from qdcc.support import limits
from tests.helpers import ROOT, run_command
from tests.views.drawing.samples import LEXICON

FRAMES = ROOT / "examples/frames.qdc"
PRONOUN = qdcc.loads(LEXICON + "discourse d { Ann hums. She[Ann] naps. }")


def is_grey(picture):
    colours = re.findall(r'"#(\w{6})"', picture.svg()) + re.findall(
        r"HTML\}\{(\w{6})", picture.to_bytes("tikz").decode()
    )
    assert colours
    return all(colour == colour[:2] * 3 for colour in colours)


@pytest.mark.parametrize(
    ("program", "options"),
    [(FRAMES, {"light_cone": True}), (PRONOUN, {}), (ROOT / "examples/following.qdc", {"view": "circuit", "level": 0})],
)
def test_monochrome_has_only_greys(program, options):
    assert is_grey(qdcc.draw(program, style="monochrome", **options))
    assert not is_grey(qdcc.draw(program, **options))


def test_nor_has_a_png_any_colour(tmp_path, capsys):
    assert run_command(capsys, "draw", FRAMES, "--crop", "--style", "monochrome", "-o", tmp_path / "a.png")[0] == 0
    pixels = imread(io.BytesIO((tmp_path / "a.png").read_bytes()))[..., :3]
    assert np.ptp(pixels, axis=2).max() == 0 < np.ptp(pixels)


def test_a_copy_is_dashed_where_it_cannot_be_blue():
    assert "dasharray" in qdcc.draw(PRONOUN, style="monochrome").svg()
    assert "dasharray" not in qdcc.draw(PRONOUN).svg()


def story(body):
    return qdcc.loads(
        f"noun Ann, Bob, Cal box hums(a), naps(a), meets(a, b) text t {{ {body} }}"
        " question q about t { yes { hums(Ann) } no { hums'(Ann) } }"
    )


def test_a_cropped_wire_is_discarded_where_it_leaves_the_cone():
    text = str(qdcc.draw(story("meets(Ann, Bob) naps(Bob) naps(Cal)"), crop=True))
    assert [text.count(word) for word in ("meets", "naps", "Cal", "┷")] == [1, 0, 0, 1]


def test_both_wires_of_a_swap_in_the_cone_start_somewhere():
    text = str(qdcc.draw(story("naps(Ann) meets(Bob, Cal) swap(Ann, Bob)"), crop=True))
    assert [text.count(word) for word in ("naps", "meets", "swap", "┷")] == [0, 1, 1, 2]


@pytest.mark.parametrize("view", ["text", "sandwich"])
def test_only_the_cropped_story_must_be_within_the_limit(view, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_BOXES", limits.Limit(20, "PICTURE_BOXES"))
    program = story("naps(Bob) " * 21 + "hums(Ann)")
    with pytest.raises(qdcc.QdccError, match="too large"):
        qdcc.draw(program, view=view)
    assert "naps" not in str(qdcc.draw(program, view=view, crop=True))


@pytest.mark.parametrize("options", [{"crop": True, "view": "circuit"}, {"crop": True, "text": "t"}, {"style": "red"}])
def test_wrong_calls(options):
    with pytest.raises(qdcc.UsageError):
        qdcc.draw(story(""), **options)
