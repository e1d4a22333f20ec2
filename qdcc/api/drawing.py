"""Pictures of a program."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack
from unicodedata import normalize

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.options import CompileOptions
from qdcc.ir.readout import OverlapTest
from qdcc.language.check.checked import CheckedTask, Text
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program, Task
from qdcc.support.diagnostics import Message, UsageError, did_you_mean, listed
from qdcc.support.keywords import checks_keywords, require_choice
from qdcc.views.drawing import views
from qdcc.views.drawing.picture import Picture, View

UNKNOWN_LABEL = Message("the task `{task}` has no circuit called `{label}`", help="it has {known}")
UNKNOWN_TEXT = Message(
    "`{file}` has no text called `{name}` that can be drawn",
    note="a text that only other texts call is drawn as part of them",
    help="it has {known}",
)
OTHER_VIEW = Message("{subject} has no view `{view}`", help="choose one of {known}")


@checks_keywords(CompileOptions)
def draw(
    program: ProgramLike,
    *,
    task: str | None = None,
    text: str | None = None,
    view: View | None = None,
    label: str | None = None,
    light_cone: bool = False,
    **options: Unpack[CompileOptions],
) -> Picture:
    """A picture of one task, by default the first, or of a text by itself.

    `light_cone` greys out what cannot reach a test. The other options are `compile`'s, for the view `circuit`.
    """
    require_choice("view", view or "text", View)
    require_choice("test", test := options.get("test", "inverse"), OverlapTest)
    if "tasks" in options:
        raise UsageError("a picture shows one task: name it with `task`")
    if light_cone and view == "circuit":
        raise UsageError("from -O1 a circuit has only its light cone, so grey out the view `text` or `sandwich`")
    if text is not None and (task is not None or label is not None or light_cone):
        raise UsageError("a text by itself has no task, label or light cone")
    program = load(program)
    if text is not None or (program.checked.unused and not program.tasks and task is label is None and not light_cone):
        lone = _text(program, text)
        _require_view(view, f"the text `{lone.name}`, without a task,", "text", "sandwich")
        return views.lone_text_view(program, lone, nested=view != "sandwich")

    chosen = one_task(program, task)
    own: View = "string" if isinstance(chosen, DiscourseTask) else "text"
    _require_view(view, f"the {chosen.kind} `{chosen.name}`", own, "sandwich", "circuit")
    labels = chosen.circuits if label is None else (normalize("NFC", label),)
    if labels[0] not in chosen.circuits:
        hint = did_you_mean(labels[0], chosen.circuits)
        raise UNKNOWN_LABEL.error(task=chosen.name, label=label, known=listed(chosen.circuits), hint=hint)
    if view in (None, own):
        return views.source_view(program, chosen, labels, light_cone)
    # The other labels need no work, unless their words take part in the numbering of parameters.
    if not isinstance(chosen, DiscourseTask) and not options.get("symbolic"):
        chosen = replace(chosen, others={labels[0]: chosen.others[labels[0]]})
    if view == "sandwich":
        return views.sandwich_view(program, chosen, labels[0], light_cone, test)
    from qdcc.api.compiling import compile

    return views.circuit_view(compile(replace(program, tasks={chosen.name: chosen}), **options)[chosen.name, labels[0]])


def one_task(program: Program, name: str | None) -> Task:
    """By default the first."""
    return program.select([] if name is None else [name])[0]


def _require_view(view: View | None, subject: str, *known: View) -> None:
    if view not in (None, *known):
        raise OTHER_VIEW.error(subject=subject, view=view, known=listed(known))


def _text(program: Program, name: str | None) -> Text:
    tasks = [task for task in program.checked.tasks if isinstance(task, CheckedTask) and task.kind != "scalar"]
    compared = [text for task in tasks if task.kind != "question" for text in task.labels.values() if text]
    known = {text.name: text for text in (*program.checked.unused, *(task.text for task in tasks), *compared)}
    name = next(iter(known)) if name is None else normalize("NFC", name)
    if name not in known:
        hint = did_you_mean(name, known)
        raise UNKNOWN_TEXT.error(file=program.name, name=name, known=listed(known) or "none", hint=hint)
    return known[name]
