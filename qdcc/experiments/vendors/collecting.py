"""Scoring a folder from the counts of its jobs, or from counts that the user brings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from qdcc.experiments.checks import require_share
from qdcc.experiments.records.counts import brought_tallies
from qdcc.experiments.records.folder import Entry, read_folder
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.records.runs import Records, Run
from qdcc.experiments.records.tallies import batches_of, tallies_of
from qdcc.experiments.statistics.estimates import Estimates, estimates_of, estimates_of_rounds
from qdcc.experiments.statistics.readout import corrected
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.refreshing import name_on_record, refresh
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, UsageError, counted, listed
from qdcc.support.files import StrPath
from qdcc.support.keywords import require_choice

BitOrder = Literal["qiskit", "pytket", "integer"]
BroughtCounts = StrPath | Mapping[str, Mapping[str, Mapping[Any, int]]]
"""A JSON or CSV file, or shots by task, label and outcome."""

NOTHING_TO_SCORE = Message("no task has counts for all of its labels")
UNSCORED = Message("left out for want of counts: {tasks}", severity="warning")
PENDING = Message("{jobs} not finished", help="collect again later", severity="warning")
UNFINISHED = Message(
    "the planned run has not ended, so these are its scores so far",
    help="give the same `qdcc submit` command again to go on",
    severity="warning",
)
REHEARSED = Message("these shots were simulated on this computer, as `{device}`, and no device ran", severity="warning")


@dataclass(frozen=True)
class Collection(Estimates):
    jobs: tuple[DeviceJob, ...] = ()
    """The jobs whose counts were pooled, with what each cost. There are none if the user brought the counts."""
    rounds: int | None = None
    """How many rounds were sent, if the shots were planned."""

    @property
    def spent(self) -> dict[str, float]:
        """What the vendor has billed so far, by unit. For a planned rehearsal, it is what a device would have."""
        if self._is_planned_rehearsal:
            return {str(self.jobs[0].unit): sum(job.commitment for job in self.jobs)}
        return jobs.spending(self.jobs)

    @property
    def bill(self) -> str:
        """The rounds and the cost in a sentence or two, or "" if there is nothing to say."""
        sentences = [f"Sent {counted(self.rounds, 'round')}."] if self.rounds else []
        if self._is_planned_rehearsal:
            sentences += [f"A device would have billed about {cost:,.2f} {unit}." for unit, cost in self.spent.items()]
        elif billed := jobs.bill_text(self.jobs):
            sentences.append(billed)
        return " ".join(sentences)

    @property
    def _is_planned_rehearsal(self) -> bool:
        return bool(self.rounds) and self.jobs[0].is_local

    def to_json(self) -> dict[str, Any]:
        if self.rounds:
            return {**super().to_json(), "spent": self.spent, "rounds": self.rounds}
        return {**super().to_json(), **({"spent": self.spent} if self.spent else {})}


def collect_folder(
    path: StrPath,
    counts: BroughtCounts | None,
    bit_order: BitOrder | None,
    device: Any,
    confidence: float,
    tasks: Iterable[str] | None,
) -> Collection:
    require_share("confidence", confidence)
    if bit_order is not None:
        require_choice("bit_order", bit_order, BitOrder)
    if (counts is None and bit_order is not None) or (counts is not None and device is not None):
        raise UsageError("`bit_order` goes with `counts`, and `device` with submitted jobs")
    found: list[DeviceJob] = []
    warnings: list[Diagnostic] = []
    runs: list[Run] = []
    if counts is None:
        with jobs.opened(path) as records:
            folder = records.folder
            if entries := folder.select(tasks):
                found, warnings = _fetched(records, entries, device)
        runs = _planned_runs(records, found)
        warnings += _warnings_of(found, warnings, runs)
        tallies = tallies_of(entries, found)
    else:
        folder = read_folder(path)
        entries = folder.select(tasks)
        brought = brought_tallies(folder, counts, bit_order)
        tallies = {(entry.task, entry.label): tally for entry, tally in brought.items() if tally.shots}
    if not entries:
        return Collection(**vars(estimates_of({}, folder.expects, confidence)))

    lacking = dict.fromkeys(entry.task for entry in entries if (entry.task, entry.label) not in tallies)
    scored = [(entry.task, entry.label) for entry in entries if entry.task not in lacking]
    if not scored:
        raise QdccError([*warnings, NOTHING_TO_SCORE.at(None)])
    if lacking:
        warnings.append(UNSCORED.at(None, tasks=listed(lacking)))
    rounds = [own for run in runs for dispatch in run.rounds if (own := dispatch.jobs_for(entries))]
    if rounds:
        # Fixed shots, if there are any beside the planned ones, are one more look at the counts.
        fixed = [job for job in found if job.goal != jobs.PLANNED]
        looks = [look for look in (*rounds, fixed) if any(job.counts for job in look)]
        shots = [tallies_of(entries, look) for look in looks]
        estimates = estimates_of_rounds(shots, scored, folder.expects, confidence, folder.discourses, warnings)
    else:
        looks, pooled = [found], {key: tallies[key] for key in scored}
        estimates = estimates_of(pooled, folder.expects, confidence, folder.discourses, warnings=warnings)
    estimates = corrected(estimates, [batches_of(entries, look) for look in looks])
    return Collection(**vars(estimates), jobs=tuple(found), rounds=len(rounds) or None)


def _fetched(records: Records, entries: Sequence[Entry], device: Any) -> tuple[list[DeviceJob], list[Diagnostic]]:
    """The jobs of one device, brought up to date. An emulator's shots must never be pooled with a machine's."""
    name = name_on_record(records, device)
    if not (found := records.jobs_for(entries, name)):
        raise jobs.no_jobs(records, name, records.jobs_for(entries))
    if len(devices := dict.fromkeys(job.device for job in found)) > 1:
        raise UsageError(f"there are jobs on {listed(devices)}, so choose one with `--device`")
    warnings = refresh(records.dispatches, entries, found[0].device, device or found[0].device)
    return records.jobs_for(entries, name), warnings


def _planned_runs(records: Records, found: Sequence[DeviceJob]) -> list[Run]:
    """The planned runs that these jobs belong to."""
    names = {job.name for job in found if job.goal == jobs.PLANNED}
    return [run for run in records.runs if any(job.name in names for own in run.rounds for job in own.ledger.jobs())]


def _warnings_of(found: Sequence[DeviceJob], reported: Sequence[Diagnostic], runs: Sequence[Run]) -> list[Diagnostic]:
    """Warn of failed, rehearsed and pending jobs. One that is `reported` as not fetched may well have finished."""
    warnings = jobs.failures(found)
    if any(job.is_local for job in found):
        warnings.append(REHEARSED.at(None, device=found[0].device))
    unfetched = sum(each.kind is jobs.UNFETCHED for each in reported)
    if pending := sum(job.is_pending for job in found) - unfetched:
        warnings.append(PENDING.at(None, jobs=counted(pending, "job") + (" is" if pending == 1 else " are")))
    if not all(run.mandate.is_over or run.mandate.is_cancelled for run in runs):
        warnings.append(UNFINISHED.at(None))
    return warnings
