"""From what a user asks for to one view of one task or text."""

from dataclasses import replace
from unicodedata import normalize

from qdcc.compiler.options import DEFAULT_TEST, CompileOptions
from qdcc.ir.readout import JOINT
from qdcc.language.check.checked import CheckedTask, Text
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program, Task
from qdcc.support.diagnostics import Message, did_you_mean, listed
from qdcc.views.drawing import views
from qdcc.views.drawing.picture import Picture, View
from qdcc.views.drawing.views import Outside

UNKNOWN_LABEL = Message("the task `{task}` has no circuit called `{label}`", help="it has {known}")
UNKNOWN_TEXT = Message(
    "`{file}` has no text called `{name}` that can be drawn",
    note="a text that only other texts call is drawn as part of them",
    help="it has {known}",
)
OTHER_VIEW = Message("{subject} has no view `{view}`", help="choose one of {known}")


def picture_of(
    program: Program,
    task: str | None,
    text: str | None,
    view: View | None,
    label: str | None,
    outside: Outside,
    options: CompileOptions,
) -> Picture:
    """The picture that `qdcc.draw` gives for these arguments. A program without tasks shows its first text."""
    asks_for_task = task is not None or label is not None or outside != "drawn"
    has_only_texts = program.checked.unused and not program.tasks
    if text is not None or (has_only_texts and not asks_for_task):
        lone = _text(program, text)
        _require_view(view, f"the text `{lone.name}`, without a task,", "text", "sandwich")
        return views.lone_text_view(program, lone, nested=view != "sandwich")
    return _task_picture(program, one_task(program, task), view, label, outside, options)


def one_task(program: Program, name: str | None) -> Task:
    """The task of that name, or with no name the first."""
    return program.select([] if name is None else [name])[0]


def _task_picture(
    program: Program, task: Task, view: View | None, label: str | None, outside: Outside, options: CompileOptions
) -> Picture:
    source_view: View = "string" if isinstance(task, DiscourseTask) else "text"
    _require_view(view, f"the {task.kind} `{task.name}`", source_view, "sandwich", "circuit")
    if view == "circuit" and options.get("test") == "joint" and label in (None, JOINT, *task.circuits):
        from qdcc.compiler.joint import joint_nouns

        if joint_nouns(program, task):  # all the labels share one circuit
            return _circuit_picture(program, task, JOINT, options)
    labels = task.circuits if label is None else (normalize("NFC", label),)
    first = labels[0]
    if first not in task.circuits:
        hint = did_you_mean(first, task.circuits)
        raise UNKNOWN_LABEL.error(task=task.name, label=label, known=listed(task.circuits), hint=hint)
    if view in (None, source_view):
        return views.source_view(program, task, labels, outside)
    # The other labels need no work, unless their words take part in the numbering of parameters.
    if not isinstance(task, DiscourseTask) and not options.get("symbolic"):
        task = replace(task, others={first: task.others[first]})
    if view == "sandwich":
        return views.sandwich_view(program, task, first, outside, options.get("test") or DEFAULT_TEST)
    return _circuit_picture(program, task, first, options)


def _circuit_picture(program: Program, task: Task, label: str, options: CompileOptions) -> Picture:
    from qdcc.compiler.job import Job  # only this view needs the compiler

    compilation = Job(replace(program, tasks={task.name: task}), **options).compile()
    return views.circuit_view(compilation[task.name, label])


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
