"""The views of a task, each with the captions that say what it shows."""

from collections.abc import Sequence

from qdcc.compiler.compiled import CompiledCircuit
from qdcc.ir.readout import OverlapTest
from qdcc.language.check.checked import CheckedDiscourse, Text
from qdcc.lower.diagrams import lower_task
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Passage, Program, Task, TextTask
from qdcc.lower.sandwich import sandwich
from qdcc.lower.write_out import write_out
from qdcc.support.diagnostics import QdccError, Report
from qdcc.views.drawing import gates, sizes, strings, texts
from qdcc.views.drawing.nodes import of_diagram, of_passage
from qdcc.views.drawing.picture import Picture
from qdcc.views.drawing.scene import captioned, tiled

_LEAST_WIDTH = 76
"""Answers stand side by side at least this far, which fits a terminal."""


def source_view(program: Program, task: Task, labels: Sequence[str] = (), grey: bool = False) -> Picture:
    """A task as it was written, by default with all its labels."""
    if isinstance(task, DiscourseTask):
        return _string_view(program, task, labels or task.circuits)
    return _text_view(task, labels or task.circuits, grey)


def _text_view(task: TextTask, labels: Sequence[str], grey: bool) -> Picture:
    others = {label: other for label in labels if (other := task.others[label])}
    compared = list(others.values())
    if task.kind in ("similarity", "closest"):
        compared.append(task.text)
    _require_size([task.text, *others.values()])
    observed = {name for passage in compared for action in passage.actions for name in action.wires}
    colours: dict[str, str] = {}
    story = captioned(task.text.name, texts.lay_out(of_passage(task.text, observed if grey else None), colours))
    answers = []
    for label, other in others.items():
        caption = f"{task.name}: {label if task.kind == 'question' else other.name}"
        answers.append(captioned(caption, texts.lay_out(of_passage(other), colours)))
    scenes = [story, tiled(answers, max(story.width, _LEAST_WIDTH))] if answers else [story]
    return Picture(task.name, "text", tiled(scenes))


def _string_view(program: Program, task: DiscourseTask, labels: Sequence[str]) -> Picture:
    checked, join = checked_discourse(program, task), program.lexicon.settings.join
    parts = [part for part in checked.parts if part.name in labels]
    sizes.require_boxes(sum(len(part.reading.links) for part in parts))
    scenes = (
        captioned(
            task.name if task.kind == "discourse" else f"{task.name}: {part.name}",
            strings.lay_out(part, checked.goal, join),
        )
        for part in parts
    )
    return Picture(task.name, "string", tiled(scenes))


def checked_discourse(program: Program, task: DiscourseTask) -> CheckedDiscourse:
    return next(own for own in program.checked.tasks if own.name == task.name and isinstance(own, CheckedDiscourse))


def lone_text_view(program: Program, text: Text, nested: bool = True) -> Picture:
    """A text by itself, with no task."""
    sizes.require_boxes(text.traits.length)
    statements = write_out(text.body, Report())
    passage = Passage(text.name, statements, sandwich(statements, program.lexicon, Report()), None)
    _require_size([passage])
    scene = captioned(text.name, texts.lay_out(of_passage(passage, nested=nested)))
    return Picture(text.name, "text" if nested else "sandwich", scene)


def sandwich_view(program: Program, task: Task, label: str, grey: bool, test: OverlapTest) -> Picture:
    """The closed diagram of one score, in which words go by their keys."""
    diagram, title = lower_task(program, task, test)[label], f"{task.name}: {label}"
    sizes.require_boxes(len(diagram.steps))
    return Picture(title, "sandwich", captioned(title, texts.lay_out(of_diagram(diagram, grey))))


def circuit_view(compiled: CompiledCircuit) -> Picture:
    title = f"{compiled.task}: {compiled.label}" + (f", on {compiled.device.name}" if compiled.device else "")
    return Picture(title, "circuit", captioned(title, gates.lay_out(compiled.circuit)))


def first_view(program: Program) -> Picture | None:
    """The first task, or without tasks the first text."""
    if program.tasks:
        return source_view(program, next(iter(program.tasks.values())))
    return lone_text_view(program, program.checked.unused[0]) if program.checked.unused else None


def notebook_svg(subject: Program | CompiledCircuit) -> str | None:
    """The SVG that a notebook shows. For what is too large to draw it is None, and the notebook falls back on text."""
    try:
        picture = first_view(subject) if isinstance(subject, Program) else circuit_view(subject)
    except QdccError:
        return None
    return picture.svg() if picture else None


def _require_size(passages: Sequence[Passage]) -> None:
    sizes.require_boxes(sum(len(passage.actions) for passage in passages))
