"""Dividing shots among jobs, so that none is too large for its vendor."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, inf
from typing import NamedTuple

from qdcc.experiments.records.folder import Entry
from qdcc.support.diagnostics import Message

TOO_LARGE = Message(
    "nothing was sent, because `{file}` is too large for one job",
    note="{cause}",
    help="{advice}, or leave the task `{task}` out by naming the others with `--task`",
)


class Load(NamedTuple):
    """What one circuit, or several together, asks of a job."""

    per_shot: float
    """The estimated cost of one shot of each circuit."""
    broadcasts: int = 0
    """The measured bits that are sent to conditional gates."""
    gates: int = 0
    circuits: int = 1

    def plus(self, other: "Load") -> "Load":
        return Load(
            self.per_shot + other.per_shot,
            self.broadcasts + other.broadcasts,
            self.gates + other.gates,
            self.circuits + other.circuits,
        )


class Order(NamedTuple):
    """A job that is yet to be sent."""

    entries: tuple[Entry, ...]
    shots: int
    cost: float
    """The estimate."""
    cap: float
    """The most that the vendor may bill."""


@dataclass(frozen=True)
class Terms:
    """How a vendor bills a job, and the most that one job may hold."""

    unit: str
    per_job: float
    margin: float
    """The share by which a job's cap exceeds its estimate."""
    most_shots: int
    most_circuits: int
    most_broadcasts: float = inf
    most_gates: float = inf
    highest_cap: float = inf
    has_whole_caps: bool = False
    """Whether caps, and so estimates, are whole numbers."""
    loses_capped_jobs: bool = False
    """Whether a job that reaches its cap is billed and returns nothing."""

    def rounded_up(self, amount: float) -> float:
        return ceil(amount) if self.has_whole_caps else amount

    def rounded_down(self, amount: float) -> float:
        return floor(amount) if self.has_whole_caps else amount

    def shots_that_fit(self, load: Load) -> int:
        """The most shots with which a job's estimate, and the margin on top, stay within the highest cap."""
        if not load.per_shot:
            return self.most_shots
        for_shots = self.rounded_down(self.highest_cap / (1 + self.margin)) - self.per_job
        return max(0, floor(min(self.most_shots, for_shots / load.per_shot)))

    def holds(self, load: Load, shots: int) -> bool:
        return (
            load.circuits <= self.most_circuits
            and load.broadcasts <= self.most_broadcasts
            and load.gates <= self.most_gates
            and shots <= self.shots_that_fit(load)
        )

    def order(self, entries: Sequence[Entry], load: Load, shots: int) -> Order:
        cost = self.rounded_up(self.per_job + shots * load.per_shot)
        return Order(tuple(entries), shots, cost, min(self.rounded_up(cost * (1 + self.margin)), self.highest_cap))


def orders_for(loads: Mapping[Entry, Load], shots: int, terms: Terms) -> Iterator[Order]:
    """Yield the jobs that take so many shots of each circuit. A circuit too slow for one job has its shots divided."""
    for entry, load in loads.items():
        _require_fit(entry, load, terms)
    for entries, load in _batches(loads, min(shots, terms.most_shots), terms):
        most = terms.shots_that_fit(load)
        for taken in range(0, shots, most):
            yield terms.order(entries, load, min(most, shots - taken))


def levelled(by_shots: Mapping[int, Mapping[Entry, Load]], terms: Terms) -> Mapping[int, Mapping[Entry, Load]]:
    """All circuits of a job have the same shots. So give a group more, where that costs less than a job of its own."""
    if terms.most_circuits == 1:
        return by_shots
    groups: dict[int, dict[Entry, Load]] = {}
    for shots, group in sorted(by_shots.items(), reverse=True):
        above = min(groups, default=shots)
        surplus = (above - shots) * sum(load.per_shot for load in group.values())
        groups.setdefault(above if surplus < terms.per_job else shots, {}).update(group)
    return groups


def _batches(loads: Mapping[Entry, Load], shots: int, terms: Terms) -> Iterator[tuple[list[Entry], Load]]:
    """Group neighbouring circuits while one job holds them. A task's labels then mostly run side by side."""
    empty = Load(0.0, circuits=0)
    batch: list[Entry] = []
    total = empty
    for entry, load in loads.items():
        if batch and not terms.holds(total.plus(load), shots):
            yield batch, total
            batch, total = [], empty
        batch.append(entry)
        total = total.plus(load)
    yield batch, total


def _require_fit(entry: Entry, load: Load, terms: Terms) -> None:
    if terms.holds(load, shots=1):
        return
    advice = "shorten its text"
    if load.broadcasts > terms.most_broadcasts:
        cause = f"it has {load.broadcasts:,} conditional gates, and a job may have {terms.most_broadcasts:,}"
        advice = "compile with `--feed-forward off`"
    elif load.gates > terms.most_gates:
        cause = f"it has {load.gates:,} gates, and a job may have {terms.most_gates:,}"
    else:
        cause = (
            f"one shot, with a margin of {terms.margin:.0%}, takes more than a job's {terms.highest_cap:,} {terms.unit}"
        )
    raise TOO_LARGE.error(file=entry.file, task=entry.task, cause=cause, advice=advice)
