"""Frames, whose JSON does not say which wires a hole uses."""

import pytest

import qdcc
from tests.readers.lambeq.reference import Builder, ty

N, S = [("n", 0)], [("s", 0)]


def box(name, wires):
    return {"entity": "Box", "name": name, "dom": ty(wires), "cod": ty(wires), "z": 0}


def frame(name, wires, *holes):
    return {**box(name, wires), "entity": "Frame", "components": list(holes)}


def story(sentence, **nouns):
    builder = Builder()
    for place, (name, wire) in enumerate(nouns.items()):
        builder.box(place, name, 0, wire)
    return builder.add(0, len(nouns), builder.wires, sentence).json()


def source_of(diagram, *holes):
    return qdcc.from_lambeq(diagram, ansatz="iqp", holes=holes).source


MENDS = story(frame("darns", N * 2, box("warm", N)), Jon=N, socks=N)


def test_types_can_leave_one_wiring():
    wires = N + S + N
    source = source_of(story(frame("says", wires, box("odd", S), box("meets", N * 2)), Ida=N, news=S, Jon=N))
    assert '"odd : s -> s"("news : s")\n' in source
    assert "  meets(Ida, Jon)\n" in source
    assert '"says$_{bottom}$ : n s n -> n s n"(Ida, "news : s", Jon)\n' in source


@pytest.mark.parametrize("holes", [(), ("warm(Ida)",), ("warm(Jon, socks)",), ("warm(Jon)", "warm(socks)")])
def test_several_wirings_are_named_and_none_is_guessed(holes):
    with pytest.raises(qdcc.QdccError, match=r"both `warm\(Jon\)` and `warm\(socks\)` fit"):
        source_of(MENDS, *holes)


@pytest.mark.parametrize("noun", ["Jon", "socks"])
def test_the_user_chooses_among_wirings(noun):
    assert f"darns(Jon, socks) {{ warm({noun}) }}" in source_of(MENDS, f"warm({noun})")


def test_choices_reach_nested_and_daggered_frames():
    inner = frame("darns", N * 2, box("warm", N))
    sentence = frame("and", N * 3, box("greets", N * 2), inner)
    holes = "greets(Ida, Jon)", "darns(Jon, socks)", "warm(socks)"
    source = source_of(story(sentence, Jon=N, Ida=N, socks=N), *holes)
    assert "and(Jon, Ida, socks) { greets(Ida, Jon) } { darns(Jon, socks) { warm(socks) } }" in source
    source = source_of(story({"entity": "DaggeredFrame", "frame": sentence}, Jon=N, Ida=N, socks=N), *holes)
    assert source.index("warm'(socks)") < source.index("greets'(Ida, Jon)")


def test_a_hole_that_cannot_fit_is_refused():
    with pytest.raises(qdcc.QdccError, match="lacks the wires that its hole `odd` takes"):
        source_of(story(frame("says", N, box("odd", S)), Ida=N))
    with pytest.raises(qdcc.QdccError, match="does not give back the wires"):
        source_of(story(frame("says", N, {**box("odd", N), "cod": ty(S)}), Ida=N))
