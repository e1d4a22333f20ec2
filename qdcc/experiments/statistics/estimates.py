"""Scores from shots, with what the shots leave in doubt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from qdcc.exact.results import PartResult, Results, TaskResult
from qdcc.exact.rounding import LEAST_FLOAT
from qdcc.experiments.planning.passing import LEAST_ACCEPTED, MOST_SIMULATED, shots_to_retry
from qdcc.experiments.statistics.acceptance import likely_pass_chance, score_bounds, shares, weights_of
from qdcc.experiments.statistics.intervals import Tally
from qdcc.ir.scoring import Scoring
from qdcc.support.diagnostics import Diagnostic, Message, counted, listed
from qdcc.support.tables import Table

TOO_FEW = Message(
    "too few shots were accepted to score {tasks}",
    note="the circuit for `{part}` of `{task}` had {accepted:,} accepted in {shots}, and a score needs {least:,}",
    help="that takes {shots_needed} shots of each circuit{remark}",
    severity="warning",
)
UNSIMULATED = Message("{count} could not be simulated: {tasks}", note="{cause}", severity="warning")


class Guarantee(NamedTuple):
    """What chose the shots."""

    epsilon: float
    delta: float
    paper_shots: Mapping[str, int]
    """For each label of a task on texts, by the paper's bound."""
    accepted: Mapping[str, int]
    """The least for each part of a task on discourses."""


class Discourse(NamedTuple):
    """What is known of a discourse, bag or `resolve` before any shot. The mappings are by part, and may lack some."""

    scoring: Scoring
    pass_chances: Mapping[str, float | None]
    """Without noise."""
    texts: Mapping[str, str]


class Shortfall(NamedTuple):
    """Why a task has no scores: the part that is furthest from the least accepted shots."""

    shots_needed: int
    is_floor: bool
    """Whether none passed and nothing else tells the chance, so that far more may be needed."""
    part: str
    least: int


@dataclass(frozen=True)
class Estimates(Results):
    """A task in `shortfalls` or `unsimulated` is left out of `scores`, `intervals` and `too_close`."""

    tallies: Mapping[str, Mapping[str, Tally]]
    """By task, and then by label or part."""
    confidence: float
    scorings: Mapping[str, Scoring]
    shortfalls: Mapping[str, Shortfall]
    guarantee: Guarantee | None = None
    warnings: tuple[Diagnostic, ...] = ()
    unsimulated: Mapping[str, str] = field(default_factory=dict)
    """Why no shots were taken for each of these tasks. They have no `tallies`."""

    @property
    def simulated(self) -> Results:
        """The results without the tasks in `unsimulated`, which `accuracy` counts as not correct."""
        return Results({task: result for task, result in self.tasks.items() if task not in self.unsimulated})

    @cached_property
    def scores(self) -> Mapping[str, Mapping[str, float]]:
        return {task: result.scores for task, result in self.simulated.tasks.items() if task not in self.shortfalls}

    @cached_property
    def intervals(self) -> Mapping[str, Mapping[str, tuple[float, float]]]:
        """Each holds its true score with a chance of at least `confidence`."""
        return {task: self._bounds(task, (1 - self.confidence) / 2) for task in self.scores}

    @cached_property
    def too_close(self) -> Mapping[str, bool]:
        """Whether each task's answer is too close to call.

        An answer is called if its lower bound is above every other label's upper bound. To call a wrong one, the best
        label's upper bound or another's lower bound must fail, so the k labels share the chance 1 - `confidence`.
        """

        def is_close(task: str) -> bool:
            bounds = self._bounds(task, (1 - self.confidence) / len(self.scores[task]))
            low, _ = bounds.pop(self[task].answer or "")
            return any(high >= low for _, high in bounds.values())

        return {task: is_close(task) for task in self.scores}

    def _bounds(self, task: str, tail: float) -> dict[str, tuple[float, float]]:
        tallies = self.tallies[task]
        if scoring := self.scorings.get(task):
            return score_bounds(scoring, [tallies[part] for part in scoring.parts], tail)
        return {label: tally.bounds(tail) for label, tally in tallies.items()}

    def to_json(self) -> dict[str, Any]:
        document = super().to_json()
        for task, entry in document["tasks"].items():
            entry["intervals"] = {label: list(pair) for label, pair in self.intervals.get(task, {}).items()} or None
            entry["too_close"] = self.too_close.get(task)
            if task in self.unsimulated:
                entry |= {"shots": None, "unsimulated": self.unsimulated[task]}
                continue
            entry["shots"] = {label: tally.shots for label, tally in self.tallies[task].items()}
            if task in self.scorings:
                entry["accepted"] = {part: tally.successes for part, tally in self.tallies[task].items()}
                entry["parts"] = [part | {"outcomes": part["outcomes"] or None} for part in entry["parts"]]
            elif self.guarantee:
                entry["paper_shots"] = self.guarantee.paper_shots[task]
            if task in self.shortfalls:
                entry["shots_needed"] = self.shortfalls[task].shots_needed
        chosen_by = {"epsilon": self.guarantee.epsilon, "delta": self.guarantee.delta} if self.guarantee else {}
        if self.unsimulated:
            document |= {"unsimulated": list(self.unsimulated), "accuracy_of_simulated": self.simulated.accuracy}
        return {**document, "confidence": self.confidence, **chosen_by}

    def table(self, most: int) -> Table:
        """The table of exact results, with each answer's interval, and its shots or the least passing part's."""
        exact = self.simulated.table(most)
        header, rows = list(exact.header), [list(row) for row in exact.rows]
        paper = self.guarantee.paper_shots if self.guarantee else {}
        header += [f"{100 * self.confidence:g}% interval", "shots"]
        header += [*["accepted"] * bool(self.scorings), *["paper's shots"] * bool(paper), ""]
        for row in rows[:most]:
            task, answer = row[:2]
            tallies, has_parts = self.tallies[task], task in self.scorings
            tally = min(tallies.values(), key=lambda part: part.score) if has_parts else tallies[answer]
            interval = "{:.4f} to {:.4f}".format(*self.intervals[task][answer]) if task in self.scores else ""
            row += [interval, f"{tally.shots:,}"]
            row += [f"{tally.successes:,}" if has_parts else ""] * bool(self.scorings)
            row += [f"{paper[task]:,}" if task in paper else ""] * bool(paper)
            row += ["too few accepted"] if task in self.shortfalls else ["too close to call"] * self.too_close[task]
        if self.unsimulated:
            rows.append([f"and {len(self.unsimulated):,} not simulated"])
        return Table(header, rows)


def estimates_of(
    tallies: Mapping[tuple[str, str], Tally],
    expects: Mapping[str, str],
    confidence: float,
    discourses: Mapping[str, Discourse] | None = None,
    guarantee: Guarantee | None = None,
    warnings: Iterable[Diagnostic] = (),
) -> Estimates:
    by_task: dict[str, dict[str, Tally]] = {}
    for (task, label), tally in tallies.items():
        by_task.setdefault(task, {})[label] = tally
    results, scorings, shortfalls = {}, {}, {}
    for task, own in by_task.items():
        if not discourses or task not in discourses:
            results[task] = TaskResult({label: tally.score for label, tally in own.items()}, expects.get(task))
            continue
        discourse, least = discourses[task], guarantee.accepted[task] if guarantee else LEAST_ACCEPTED
        scorings[task] = scoring = discourse.scoring
        if shortfall := _shortfall(discourse, own, least):
            shortfalls[task] = shortfall
        scores = {} if shortfall else scoring.scores([shares(own[part]) for part in scoring.parts])
        results[task] = TaskResult(scores, expects.get(task), _parts(discourse, own))
    warnings = (*warnings, *([_too_few(shortfalls, by_task)] if shortfalls else ()))
    return Estimates(results, by_task, confidence, scorings, shortfalls, guarantee, warnings)


def with_unsimulated(
    estimates: Estimates, refusals: Mapping[str, Diagnostic], expects: Mapping[str, str | None]
) -> Estimates:
    """Add the tasks that the simulator refused. `expects` has every task, in the program's order.

    They are the longest stories, so an accuracy that left them out would flatter.
    """
    if not refusals:
        return estimates
    tasks = {task: TaskResult({}, label) if task in refusals else estimates[task] for task, label in expects.items()}
    causes = {task: f"{refusals[task].title}: {refusals[task].note}" for task in tasks if task in refusals}
    first = next(iter(causes))
    warning = UNSIMULATED.at(
        None,
        count=counted(len(causes), "task"),
        tasks=listed(causes, most=len(causes)),
        cause=causes[first],
        hint=refusals[first].help,
    )
    return replace(estimates, tasks=tasks, unsimulated=causes, warnings=(*estimates.warnings, warning))


def _parts(discourse: Discourse, tallies: Mapping[str, Tally]) -> tuple[PartResult, ...]:
    scoring, parts = discourse.scoring, []
    for part, weight in zip(scoring.parts, scoring.weights or [None] * len(scoring.parts), strict=True):
        outcomes = shares(tallies[part]) if tallies[part].successes >= LEAST_ACCEPTED else ()
        parts.append(PartResult(part, discourse.texts.get(part), weight, tallies[part].score, outcomes))
    return tuple(parts)


def _shortfall(discourse: Discourse, tallies: Mapping[str, Tally], least: int) -> Shortfall | None:
    """One part is enough to leave a task unscored: a mean of the others would lean to those that pass easily."""
    lacking = []
    for part, weight in zip(discourse.scoring.parts, weights_of(discourse.scoring), strict=True):
        tally = tallies[part]
        if weight and tally.successes < least:
            chance, is_bound = likely_pass_chance(tally, discourse.pass_chances.get(part))
            lacking.append(Shortfall(shots_to_retry(least, chance, tally.shots), is_bound, part, least))
    return max(lacking, default=None)


def _too_few(shortfalls: Mapping[str, Shortfall], tallies: Mapping[str, Mapping[str, Tally]]) -> Diagnostic:
    task = max(shortfalls, key=shortfalls.__getitem__)
    needed, is_floor, part, least = shortfalls[task]
    tally, is_beyond = tallies[task][part], needed > MOST_SIMULATED
    is_bound = is_floor or needed > 1 / LEAST_FLOAT  # a chance below that was rounded up
    remark = "; its tests may never pass" * is_floor + "; `qdcc eval` needs no shots" * (is_floor or is_beyond)
    return TOO_FEW.at(
        None,
        tasks=listed(shortfalls),
        task=task,
        part=part,
        accepted=tally.successes,
        shots=counted(tally.shots, "shot"),
        least=least,
        shots_needed=("at least " if is_bound else "about ") + (f"{needed:.1e}" if is_beyond else f"{needed:,}"),
        remark=remark,
    )
