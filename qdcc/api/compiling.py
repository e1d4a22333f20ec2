"""Compiling a program's tasks to circuits."""

from typing import Unpack

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.compiled import Compilation
from qdcc.compiler.job import Job, JobWithoutAngles
from qdcc.compiler.options import CompileOptions, Pass
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Task
from qdcc.lower.write_out import statement_text
from qdcc.support.diagnostics import UsageError, spelled
from qdcc.support.keywords import checks_keywords, require_choice
from qdcc.support.parallel.workers import Workers
from qdcc.support.progress import Progress

_BEFORE_ANGLES = ("write-out", "sandwich", "lower", "rewire", "cancel", "light-cone")


@checks_keywords(CompileOptions)
def compile(
    program: ProgramLike,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[CompileOptions],
) -> Compilation:
    """One circuit for each label of each task. A long program is shared among `jobs` processes, or a Dask cluster."""
    workers = Workers(jobs, scheduler)
    return Job(load(program), **options).compile(progress, workers)


@checks_keywords(CompileOptions)
def ir_text(program: ProgramLike, after: Pass | None = None, **options: Unpack[CompileOptions]) -> str:
    """What `compile` has after one pass, by default the last, as text. The passes before `expand` need no weights."""
    require_choice("after", after or "native", Pass)
    is_early = after in _BEFORE_ANGLES
    job = JobWithoutAngles(load(program), **options) if is_early else Job(load(program), **options)
    if after in ("write-out", "sandwich"):
        return "\n".join(_passages(task, after) for task in job.tasks)
    sections = []
    for (task, label), diagram in job.diagrams.items():
        pipeline = job.pipeline
        stages = pipeline.diagram_stages(diagram) if is_early else job.stages(task, label)
        stage = next((result for name, result in stages if name == after), None) if after else [*stages][-1][1]
        if stage is None:
            raise UsageError(
                f"the pass `{after}` does not run at -O{pipeline.level} with this target and these options"
            )
        sections.append(f"# {spelled(task)}: {spelled(label)}\n{stage}\n")
    return "\n".join(sections)


def _passages(task: Task, after: Pass) -> str:
    if isinstance(task, DiscourseTask):
        return "".join(f"# {spelled(task.name)}: {spelled(part.name)}\n{part.text}\n" for part in task.parts)
    lines = []
    for passage in (task.text, *filter(None, task.others.values())):
        lines.append(f"# {spelled(task.name)}: {spelled(passage.name)}")
        lines += map(statement_text, passage.statements) if after == "write-out" else map(str, passage.actions)
    return "\n".join([*lines, ""])
