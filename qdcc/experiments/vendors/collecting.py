"""Scoring a folder from the counts of its jobs, or from counts that the user brings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from qdcc.experiments.checks import require_share
from qdcc.experiments.records.counts import brought_tallies
from qdcc.experiments.records.folder import Entry, Folder, read_folder
from qdcc.experiments.records.ledger import DeviceJob, Ledger
from qdcc.experiments.statistics.estimates import Estimates, estimates_of
from qdcc.experiments.statistics.intervals import Tally
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.registry import recorded_name, vendor_for
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, UsageError, counted, listed
from qdcc.support.files import StrPath
from qdcc.support.keywords import require_choice

BitOrder = Literal["qiskit", "pytket", "integer"]
BroughtCounts = StrPath | Mapping[str, Mapping[str, Mapping[Any, int]]]
"""A JSON or CSV file, or shots by task, label and outcome."""

NOTHING_TO_SCORE = Message("no task has counts for all of its labels")
UNSCORED = Message("left out for want of counts: {tasks}", severity="warning")
PENDING = Message("{jobs} not finished", help="collect again later", severity="warning")
REHEARSED = Message("these shots were simulated on this computer, as `{device}`, and no device ran", severity="warning")


@dataclass(frozen=True)
class Collection(Estimates):
    jobs: tuple[DeviceJob, ...] = ()
    """The jobs whose counts were pooled, with what each cost. There are none if the user brought the counts."""

    def to_json(self) -> dict[str, Any]:
        spent = jobs.spending(self.jobs)
        return {**super().to_json(), **({"spent": spent} if spent else {})}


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
    if counts is None:
        with jobs.opened(path) as (folder, ledger):
            if entries := folder.select(tasks):
                found, warnings = _fetched(folder, entries, ledger, device)
        warnings += _warnings_of(found, warnings)
        tallies = _pooled(entries, found)
    else:
        folder = read_folder(path)
        entries = folder.select(tasks)
        tallies = brought_tallies(folder, counts, bit_order)
    if not entries:
        return Collection(**vars(estimates_of({}, folder.expects, confidence)))

    lacking = dict.fromkeys(entry.task for entry in entries if entry not in tallies or not tallies[entry].shots)
    scored = {(entry.task, entry.label): tallies[entry] for entry in entries if entry.task not in lacking}
    if not scored:
        raise QdccError([*warnings, NOTHING_TO_SCORE.at(None)])
    if lacking:
        warnings.append(UNSCORED.at(None, tasks=listed(lacking)))
    estimates = estimates_of(scored, folder.expects, confidence, folder.discourses, warnings=warnings)
    return Collection(**vars(estimates), jobs=tuple(found))


def _fetched(
    folder: Folder, entries: Sequence[Entry], ledger: Ledger, device: Any
) -> tuple[list[DeviceJob], list[Diagnostic]]:
    """The jobs of one device, brought up to date. An emulator's shots must never be pooled with a machine's."""
    name = recorded_name(folder, ledger, device)
    if not (found := jobs.jobs_for(entries, ledger, name)):
        raise jobs.no_jobs(folder, name, jobs.jobs_for(entries, ledger))
    if len(devices := dict.fromkeys(job.device for job in found)) > 1:
        raise UsageError(f"there are jobs on {listed(devices)}, so choose one with `--device`")
    if not any(job.is_open for job in found):
        return found, []
    vendor = vendor_for(folder, device or found[0].device)
    jobs.recover(ledger, vendor)
    warnings = jobs.fetch(jobs.jobs_for(entries, ledger, name), ledger, vendor)
    return jobs.jobs_for(entries, ledger, name), warnings


def _warnings_of(found: Sequence[DeviceJob], reported: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Warn of failed, rehearsed and pending jobs. One that is `reported` as not fetched may well have finished."""
    warnings = jobs.failures(found)
    if any(job.is_local for job in found):
        warnings.append(REHEARSED.at(None, device=found[0].device))
    unfetched = sum(each.kind is jobs.UNFETCHED for each in reported)
    if pending := sum(job.is_pending for job in found) - unfetched:
        warnings.append(PENDING.at(None, jobs=counted(pending, "job") + (" is" if pending == 1 else " are")))
    return warnings


def _pooled(entries: Sequence[Entry], found: Sequence[DeviceJob]) -> dict[Entry, Tally]:
    parts: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for job in found:
        for key, counts in zip(job.circuits, job.counts or (), strict=False):
            parts[key] += counts.items()
    return {entry: entry.tally(parts[entry.key]) for entry in entries}
