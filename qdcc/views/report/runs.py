"""What a report needs of a run, read from the JSON that `eval`, `run` and `collect` print."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from sys import float_info
from typing import Any, NamedTuple

from qdcc.exact.results import Results
from qdcc.support.diagnostics import Message, UsageError, counted, listed
from qdcc.support.files import StrPath, read_json

NOT_A_RUN = Message(
    "`{run}` is not the result of a run: {cause}",
    help="save what `qdcc eval`, `qdcc run` or `qdcc collect` prints with `--json`",
)
UNLABELLED = Message("`{run}` has no accuracy, since no task has a right answer", help="give the tasks `expects`")
TWO_UNITS = Message("`{run}` was billed in {units}, so it has no one cost")

RunLike = Results | Mapping[str, Any] | StrPath


class Stage(NamedTuple):
    """Where a run stood after a round."""

    spent: float | None
    right: int
    labelled: int
    called: int | None


class Run(NamedTuple):
    name: str
    expects: Mapping[str, str]
    """The right answer to each labelled task."""
    marks: Mapping[str, bool]
    """Whether each labelled task got that answer. One that has no scores did not."""
    stages: tuple[Stage, ...]
    """A planned run has one for each round, and any other run has one."""
    unit: str
    """It is empty if the run had no bill."""


def read_runs(runs: Sequence[RunLike], names: Sequence[str]) -> list[Run]:
    """Without `names`, a file goes by its own name, and any other run by its number."""
    if not runs:
        raise UsageError("a report needs at least one run")
    if names and len(names) != len(runs):
        raise UsageError(f"give one name for each run, not {counted(len(names), 'name')} for {len(runs):,}")
    if len(set(names)) < len(names):
        raise UsageError("two runs have the same name")
    return [_read(run, name) for run, name in zip(runs, names or _default_names(runs), strict=True)]


def _default_names(runs: Sequence[RunLike]) -> list[str]:
    paths = [Path(run) if isinstance(run, str | os.PathLike) else None for run in runs]
    stems = [path.stem if path else f"run {number}" for number, path in enumerate(paths, 1)]
    names = [str(path) if path and stems.count(stem) > 1 else stem for path, stem in zip(paths, stems, strict=True)]
    if len(set(names)) < len(names):
        raise UsageError("the same file is given twice")
    return names


def _read(run: RunLike, name: str) -> Run:
    if isinstance(run, str | os.PathLike):
        return _Reader(os.fspath(run)).run(read_json(run), name)
    return _Reader(name).run(run.to_json() if isinstance(run, Results) else run, name)


class _Reader(NamedTuple):
    """It checks each part of a document that it takes."""

    source: str

    def require(self, condition: bool, cause: str) -> None:
        if not condition:
            raise NOT_A_RUN.error(run=self.source, cause=cause)

    def run(self, document: Any, name: str) -> Run:
        self.require(isinstance(document, Mapping) and isinstance(document.get("tasks"), Mapping), "it has no `tasks`")
        tasks = document["tasks"]
        for task, entry in tasks.items():
            self.require(isinstance(entry, Mapping) and "answer" in entry, f"the task `{task}` has no `answer`")
        expects = {task: entry["expects"] for task, entry in tasks.items() if entry.get("expects") is not None}
        if not expects:
            raise UNLABELLED.error(run=self.source)
        marks = {task: tasks[task]["answer"] == label for task, label in expects.items()}
        spent, unit = self.bill(document)
        history = document.get("history") or []
        self.require(isinstance(history, list), "its `history` is not a list")
        if history and unit:
            return Run(name, expects, marks, tuple(map(self.stage, history)), unit)
        closeness = [entry["too_close"] for entry in tasks.values() if "too_close" in entry]
        called = closeness.count(False) if closeness else None
        return Run(name, expects, marks, (Stage(spent, sum(marks.values()), len(marks), called),), unit)

    def bill(self, document: Mapping[str, Any]) -> tuple[float | None, str]:
        """`run` gives an amount beside its unit, and `collect` the amounts by unit."""
        spent, unit = document.get("spent"), document.get("unit")
        if isinstance(spent, Mapping):
            if len(spent) > 1:
                raise TWO_UNITS.error(run=self.source, units=listed(spent))
            unit, spent = next(iter(spent.items()), (None, None))
        if spent is None or not unit:
            return None, ""
        self.require(_is_amount(spent) and isinstance(unit, str), "`spent` and `unit` are not an amount and its unit")
        return spent, unit

    def stage(self, entry: Any) -> Stage:
        self.require(isinstance(entry, Mapping), "a round of its `history` is not an object")
        spent, right, labelled, called = map(entry.get, Stage._fields)
        self.require(_is_amount(spent), "a round of its `history` has no amount `spent`")
        are_counts = all(_is_amount(count) and isinstance(count, int) for count in (right, labelled, called))
        cause = "a round of its `history` has no possible counts `right`, `labelled` and `called`"
        self.require(are_counts and right <= labelled and labelled > 0, cause)
        return Stage(spent, right, labelled, called)


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= float_info.max
