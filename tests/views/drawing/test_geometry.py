"""Rules that every picture keeps, checked on its shapes and on the curves that are really painted."""

import re
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qdcc
from qdcc.ir.diagram import Op
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.lower.diagrams import lower_task
from qdcc.lower.program import TextTask
from qdcc.testing.reference import sandwich
from qdcc.testing.reference.program import Question
from qdcc.testing.strategies import examples
from qdcc.views.drawing.nodes import of_passage
from qdcc.views.drawing.paint import CELL, MARGIN, paint
from qdcc.views.drawing.scene import Block, Label, Line, Mark, Scene
from tests.helpers import SHARED, needs_shared
from tests.views.drawing.samples import LEXICON, discourses, stories

T = np.linspace(0, 1, 9)[:, None]


def of_type(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def painted_bounds(line):
    """In the scene's units, a rectangle around each short stretch of the painted curve."""
    outline = paint(Scene((line,), 0, 0)).items[-1]
    points = [np.array(outline.start)]
    for step in map(np.array, outline.steps):
        if len(step) == 1:
            points.append(step[0])
        else:
            a, (b, c, d) = points[-1], step
            points += list((1 - T) ** 3 * a + 3 * (1 - T) ** 2 * T * b + 3 * (1 - T) * T**2 * c + T**3 * d)
    points = (np.array(points) - MARGIN) / [CELL, 1]
    return np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])


def trespasses(scene):
    """Each wire that so much as touches a block which it does not belong to."""
    blocks = of_type(scene, Block)
    corners = np.array([block[1:5] for block in blocks]).reshape(-1, 1, 4)
    found = []
    for line in of_type(scene, Line):
        low, high = painted_bounds(line)
        met = ((low <= corners[..., 2:]) & (high >= corners[..., :2])).all(axis=2).any(axis=1)
        for block in (blocks[index] for index in np.flatnonzero(met)):
            is_own_tie = line.wire is None and line.points[0][1] < block.bottom and block.top < line.points[-1][1]
            is_own_tie = is_own_tie and any(block.top < y < block.bottom for _, y in line.points)
            found += [(line, block)] * (line.wire not in block.wires and not is_own_tie)
    return found


def check(picture):
    scene = picture.scene
    assert trespasses(scene) == []
    blocks = of_type(scene, Block)
    for a, b in combinations(blocks, 2):
        if a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom:
            outer, inner = sorted((a, b), key=lambda block: (block.top, -block.bottom))
            assert outer.role in ("frame", "hole")
            assert inner.wires <= outer.wires
            assert outer.left <= inner.left < inner.right <= outer.right
            assert inner.bottom < outer.bottom
    assert all(b.left >= 0 and b.right <= scene.width and b.top >= 0 and b.bottom <= scene.height for b in blocks)
    # In a terminal nothing may overwrite a word.
    text = str(picture)
    for word, count in Counter(label.text for label in of_type(scene, Label)).items():
        assert text.count(word) >= count, text
    for block, label in pairwise(scene.shapes):
        if isinstance(block, Block) and isinstance(label, Label) and label.kind == "word":
            assert len(label.text) < block.right - block.left


def test_the_check_sees_a_wire_through_a_box():
    box = Block("box", 4, 10, 8, 20, frozenset([0]))
    through, beside = Line(((0, 0), (12, 30)), 1), Line(((0, 0), (2, 30)), 1)
    assert trespasses(Scene((box, through, beside, through._replace(wire=0)), 12, 30)) == [(through, box)]


@given(stories(), st.sampled_from(["text", "text", "sandwich"]))
def test_no_wire_meets_a_box_or_frame_of_others(source, view):
    check(qdcc.draw(qdcc.loads(source), view=view, light_cone=True))


@given(examples(), st.sampled_from(["inverse", "swap", "bell"]))
def test_nor_in_any_kind_of_task(example, test):
    program = qdcc.loads(example.source)
    for task in program.tasks:
        check(qdcc.draw(program, task=task, light_cone=True))
        check(qdcc.draw(program, task=task, view="sandwich", test=test))


@given(discourses(), st.sampled_from(["string", "sandwich"]))
def test_nor_in_a_discourse(source, view):
    check(qdcc.draw(qdcc.loads(source), view=view))


@pytest.mark.parametrize("goal", ["n*n", "s/(n\\s)", "(n\\s)"])
@pytest.mark.parametrize("join", ["spider", "box"])
def test_nor_where_sentences_end_in_several_wires(goal, join):
    sentence = {"n*n": "dog dog.", "s/(n\\s)": "dog.", "(n\\s)": "sees dog."}[goal]
    check(qdcc.draw(qdcc.loads(f"model {{ join = {join} }} {LEXICON} discourse d : {goal} {{ {sentence * 3} }}")))


@pytest.mark.parametrize(
    "options", [{"random_weights": 1, "level": 1}, {"target": "logical", "symbolic": True, "test": "swap"}]
)
def test_nor_in_a_circuit_which_has_each_gate(options):
    program = qdcc.loads(
        "model { ansatz = sim15(layers = 1) } noun A, B, C box v(a, b) text t { v(A, C) v(B, A) v(C, B) }"
        " similarity s of t, t2 text t2 { v(A, B) }"
    )
    picture, gates = (
        qdcc.draw(program, view="circuit", **options),
        qdcc.compile(program, **options).circuits[0].circuit.gates,
    )
    check(picture)
    assert sum(line.wire is None for line in of_type(picture.scene, Line)) == sum(len(g.qubits) > 1 for g in gates) > 0
    assert sum(mark.kind == "meter" for mark in of_type(picture.scene, Mark)) == sum(
        gate.name == "measure" for gate in gates
    )


@needs_shared
def test_nor_in_a_story_of_30_nouns():
    check(qdcc.draw(SHARED / "workloads/random_30x200.qdc", light_cone=True))


@given(stories())
def test_following_the_lines_gives_the_story(source):
    """A reader's view: start at each noun, follow the line, and note each box and which of its ports is met."""
    program = qdcc.loads(source)
    scene = qdcc.draw(program, text="story", view="sandwich").scene
    named = [(block, label.text) for block, label in pairwise(scene.shapes) if isinstance(block, Block)]
    lines = {line.points[0]: line.points[-1] for line in of_type(scene, Line)}
    read = {}
    for state, noun in named:
        if state.role == "state":
            read[noun], block, place = [], state, 0
            while block:
                end = lines[sorted(p for p in lines if p[1] == block.bottom and block.left < p[0] < block.right)[place]]
                block, key = next(
                    (own for own in named if own[0].top == end[1] and own[0].left < end[0] < own[0].right), (None, "")
                )
                if block:
                    place = sum(p[1] == block.top and block.left < p[0] < end[0] for p in lines.values())
                    read[noun].append((key, place))
    actions = program.tasks["q"].text.actions
    nouns = {noun for action in actions for noun in action.wires}
    assert read == {noun: [(a.what.key, a.wires.index(noun)) for a in actions if noun in a.wires] for noun in nouns}


@given(stories())
def test_following_the_lines_in_a_terminal_leads_from_each_noun_to_its_name(source):
    _, _, nouns, ports, *rows, ends = str(qdcc.draw(qdcc.loads(source.replace("猫", "k")), text="story")).splitlines()
    turns = {("╰", 0): 1, ("╯", 0): -1, ("╮", 1): 0, ("╭", -1): 0}
    reached = {}
    for noun, port in zip(re.findall(r"\w+", nouns), re.finditer("┬", ports), strict=True):
        x, y, across = port.start(), 0, 0
        while y < len(rows):
            across = turns.get((rows[y][x], across), across)
            x, y = x + across, y + (not across)
        reached[noun] = next(name[0] for name in re.finditer(r"\w+", ends) if name.start() <= x < name.end())
    assert list(reached) == list(reached.values())


def unfolded(nodes, names):
    """The sandwich of drawn nodes: a name, the wires and whether it is inverted."""
    for node in nodes:
        step = node.label.removesuffix("†"), tuple(names[wire] for wire in node.wires), node.label.endswith("†")
        if node.kind == "frame" or (node.kind == "box" and node.label != "swap"):
            yield step
        for hole in node.body:
            yield from unfolded(hole.body, names)
            yield step


@given(examples())
def test_nested_frames_unfold_to_the_reference_sandwich(example):
    program = qdcc.loads(example.source)
    for name, task in example.program.tasks.items():
        if isinstance(task, Question) and ("swap", 2) not in example.program.boxes:
            figure = of_passage(program.tasks[name].text)
            steps = sandwich.flatten(example.program, example.program.texts[task.text].body)
            words = [step for step in steps if isinstance(step, sandwich.Word)]
            drawn = list(unfolded(figure.nodes, figure.names))
            assert [step[1:] for step in drawn] == [(word.wires, word.inverse) for word in words]
            assert all(word.key.startswith(step[0]) for step, word in zip(drawn, words, strict=True))


@given(examples())
def test_grey_is_what_the_light_cone_drops(example):
    program = qdcc.loads(example.source)
    for task in program.tasks.values() if all(name != "swap" for name, _ in example.program.boxes) else ():
        for label, diagram in lower_task(program, task).items():
            dropped = Counter(diagram.steps) - Counter(light_cone(diagram).steps)
            scene = qdcc.draw(program, task=task.name, label=label, light_cone=True).scene
            pairs = [(block, label) for block, label in pairwise(scene.shapes) if isinstance(block, Block)]
            # A frame with h holes is h + 1 boxes.
            grey = [b for b, own in pairs if b.dropped and b.role in ("box", "frame", "hole")]
            swaps = [b for b, own in pairs if b.dropped and b.role == "box" and own.text == "swap"]
            assert len(grey) - len(swaps) == sum(count for step, count in dropped.items() if step.op is Op.APPLY)


@given(examples(), st.sampled_from(["text", "sandwich"]))
def test_cropping_leaves_out_just_what_is_grey(example, view):
    def boxes(scene):
        blocks = [block for block in of_type(scene, Block) if block.role not in ("state", "hole")]
        return Counter((block.role, block.wires, block.dropped) for block in blocks)

    program = qdcc.loads(example.source)
    for task in program.tasks.values():
        if isinstance(task, TextTask):
            grey = boxes(qdcc.draw(program, task=task.name, view=view, light_cone=True).scene)
            cropped = qdcc.draw(program, task=task.name, view=view, crop=True).scene
            assert boxes(cropped) == {(role, on, dropped): n for (role, on, dropped), n in grey.items() if not dropped}
            assert trespasses(cropped) == []
            assert not any(getattr(shape, "dropped", False) for shape in cropped.shapes)


def test_only_fock_wires_are_bold():
    picture = qdcc.draw(qdcc.loads(LEXICON + "discourse d { Ann sees Bob. She[Ann] sees the dog. }"))
    assert sum(line.bold for line in of_type(picture.scene, Line)) == 2
    assert [label.text for label in of_type(picture.scene, Label) if label.text.startswith("p")] == ["p2", "p1"]
