"""Running a folder of compiled circuits on a vendor's device, and scoring the counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any, Literal

from qdcc.api.running import require_share, require_shots
from qdcc.compiler.devices.quantinuum import quantinuum_name
from qdcc.experiments.records.counts import brought_tallies
from qdcc.experiments.records.folder import Entry, Folder, folder_at, read_folder
from qdcc.experiments.records.ledger import DeviceJob, Ledger, open_ledger
from qdcc.experiments.statistics.estimates import Estimates, estimates_of
from qdcc.experiments.statistics.intervals import CONFIDENCE, Tally
from qdcc.experiments.vendors import jobs, quotes
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, UsageError, counted, listed
from qdcc.support.files import StrPath
from qdcc.support.keywords import checks_keywords, require_choice
from qdcc.support.progress import Progress

BitOrder = Literal["qiskit", "pytket", "integer"]

_MOST_SHOTS = 10**8  # of one circuit, which is 10,000 jobs

NO_DEVICE = Message("`{path}` was compiled for no device", help="compile with `--target quantinuum` or `--target ibm`")
NO_JOBS = Message(
    "no job is on record for the circuits in `{path}`{on}",
    help="send them with `qdcc submit`, or bring counts of your own with `--counts FILE`",
)
NOTHING_TO_SCORE = Message("no task has counts for all of its labels")
UNSCORED = Message("left out for want of counts: {tasks}", severity="warning")
PENDING = Message("{jobs} not finished", help="collect again later", severity="warning")
REHEARSED = Message("these shots were simulated on this computer, as `{device}`, and no device ran", severity="warning")
SHARED = Message(
    "the job `{id}` was left to run, because it also holds circuits of other tasks",
    help="name those tasks too, or cancel every job by naming none",
    severity="warning",
)


@dataclass(frozen=True)
class Collection(Estimates):
    jobs: tuple[DeviceJob, ...] = ()
    """The jobs whose counts were pooled, with what each cost. There are none if the user brought the counts."""

    def to_json(self) -> dict[str, Any]:
        spent = jobs.spending(self.jobs)
        return {**super().to_json(), **({"spent": spent} if spent else {})}


@checks_keywords()
def submit(
    folder: StrPath,
    *,
    shots: int,
    max_cost: float | None = None,
    confirm: Callable[[quotes.Quote], bool] | None = None,
    device: Any = None,
    local: bool = False,
    project: str = "qdcc",
    instance: str | None = None,
    group: str | None = None,
    retry: bool = False,
    tasks: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> jobs.Submission:
    """Bring each circuit up to `shots` on a device, record the jobs in the folder, and return without waiting.

    Nothing is sent unless the jobs fit `max_cost`, or `confirm` is true of their quote; both, if both are given.
    `max_cost` also covers the jobs already sent towards the same `shots`. The IBM `instance` or Nexus `group` pays.
    `device` is the vendor's name for one, or a Qiskit backend. `local` runs on IBM's snapshot in this process,
    which is free and needs neither.
    """
    if (shots := require_shots(shots)) > _MOST_SHOTS:
        raise UsageError(f"a device can be asked for {_MOST_SHOTS:,} shots of a circuit at most")
    if max_cost is not None and not (isinstance(max_cost, Real) and isfinite(max_cost) and max_cost > 0):
        raise UsageError(f"`max_cost` must be a number above 0, not `{max_cost}`")
    with _opened(folder) as (compiled, ledger):
        entries = compiled.select(tasks)
        for entry in entries:
            compiled.content(entry)  # a changed file is refused before any vendor is called
        vendor = _vendor(compiled, compiled.target, device, local, project, instance, group)
        jobs.recover(ledger, vendor)
        # A retry has to know which jobs have failed by now, and what they cost.
        unfetched = jobs.fetch(jobs.jobs_for(entries, ledger, vendor.device), ledger, vendor) if retry else []
        earlier = jobs.jobs_for(entries, ledger, vendor.device)
        superseded = len(ledger.jobs(vendor.device)) - len(jobs.jobs_for(compiled.entries, ledger, vendor.device))
        quote = quotes.quote_for(entries, shots, earlier, retry, vendor, max_cost, superseded)
        sent = []
        if quote.orders:
            if not (confirm(quote) if confirm else max_cost is not None or quote.is_local):
                raise quotes.UNAPPROVED.error(quote=quote)
            for job in jobs.send(quote, shots, ledger, vendor):
                sent.append(job)
                if progress:
                    progress(len(sent), len(quote.orders))
    return jobs.Submission(quote, tuple(sent), tuple(earlier), tuple(unfetched))


@checks_keywords()
def collect(
    folder: StrPath,
    *,
    counts: StrPath | Mapping[str, Mapping[str, Mapping[Any, int]]] | None = None,
    bit_order: BitOrder | None = None,
    device: Any = None,
    confidence: float = CONFIDENCE,
    tasks: Iterable[str] | None = None,
) -> Collection:
    """Score a folder's finished jobs, or else `counts`: a JSON or CSV file, or shots by task, label and outcome.

    This does not wait. The result's `warnings` name the jobs that are pending or failed, and the unscored tasks.
    """
    require_share("confidence", confidence)
    if bit_order is not None:
        require_choice("bit_order", bit_order, BitOrder)
    if (bit_order if counts is None else device) is not None:
        raise UsageError("`bit_order` goes with `counts`, and `device` with submitted jobs")
    found: list[DeviceJob] = []
    warnings: list[Diagnostic] = []
    if counts is None:
        with _opened(folder) as (compiled, ledger):
            if entries := compiled.select(tasks):
                found, warnings = _fetched(compiled, entries, ledger, device)
        warnings += _warnings_of(found, warnings)
        tallies = _pooled(entries, found)
    else:
        compiled = read_folder(folder)
        entries = compiled.select(tasks)
        tallies = brought_tallies(compiled, counts, bit_order)
    if not entries:
        return Collection(**vars(estimates_of({}, compiled.expects, confidence)))

    lacking = dict.fromkeys(entry.task for entry in entries if entry not in tallies or not tallies[entry].shots)
    scored = {(entry.task, entry.label): tallies[entry] for entry in entries if entry.task not in lacking}
    if not scored:
        raise QdccError([*warnings, NOTHING_TO_SCORE.at(None)])
    if lacking:
        warnings.append(UNSCORED.at(None, tasks=listed(lacking)))
    estimates = estimates_of(scored, compiled.expects, confidence, compiled.discourses, warnings=warnings)
    return Collection(**vars(estimates), jobs=tuple(found))


@checks_keywords()
def cancel(folder: StrPath, *, device: Any = None, tasks: Iterable[str] | None = None) -> jobs.Cancellation:
    """Stop a folder's unfinished jobs, on every device or on one, and record their shots and their cost.

    Without `tasks`, this includes the jobs of circuits that have since been compiled again. If a vendor refuses to
    stop a job, the others are still stopped before the error is raised.
    """
    cancelled: list[DeviceJob] = []
    diagnostics: list[Diagnostic] = []
    with _opened(folder) as (compiled, ledger):
        entries = compiled.select(tasks)
        keys = {entry.key for entry in entries}

        def unfinished(name: str | None) -> list[DeviceJob]:
            chosen = ledger.jobs(name) if tasks is None else jobs.jobs_for(entries, ledger, name)
            return [job for job in chosen if job.is_pending]

        if (wanted := _recorded_name(compiled, ledger, device)) and not ledger.jobs(wanted):
            raise _no_jobs(compiled, wanted, ledger.jobs())
        for name in dict.fromkeys(job.device for job in unfinished(wanted)):
            # The folder may have been compiled for the other vendor since. Only IBM's names have an underscore.
            vendor = _vendor(compiled, "ibm" if "_" in name else "quantinuum", device or name)
            try:
                jobs.recover(ledger, vendor)
            except QdccError as error:
                diagnostics += error.diagnostics
            known = [job for job in unfinished(name) if job.id]
            shared = [job for job in known if tasks is not None and not keys.issuperset(job.circuits)]
            stopped, reported = jobs.cancel([job for job in known if job not in shared], ledger, vendor)
            cancelled += stopped
            diagnostics += [*reported, *(SHARED.at(None, id=job.id) for job in shared)]
    if any(diagnostic.is_error for diagnostic in diagnostics):
        raise QdccError(diagnostics)
    return jobs.Cancellation(tuple(cancelled), tuple(diagnostics))


@contextmanager
def _opened(folder: StrPath) -> Iterator[tuple[Folder, Ledger]]:
    """Read a folder under its ledger's lock. A compile takes the same lock, so it cannot replace what was read."""
    path = folder_at(folder)
    with open_ledger(path) as ledger:
        compiled = read_folder(path)
        jobs.close_local(ledger)
        yield compiled, ledger


def _fetched(
    folder: Folder, entries: Sequence[Entry], ledger: Ledger, device: Any
) -> tuple[list[DeviceJob], list[Diagnostic]]:
    """The jobs of one device, brought up to date. An emulator's shots must never be pooled with a machine's."""
    name = _recorded_name(folder, ledger, device)
    if not (found := jobs.jobs_for(entries, ledger, name)):
        raise _no_jobs(folder, name, jobs.jobs_for(entries, ledger))
    if len(devices := dict.fromkeys(job.device for job in found)) > 1:
        raise UsageError(f"there are jobs on {listed(devices)}, so choose one with `--device`")
    if not any(job.is_open for job in found):
        return found, []
    vendor = _vendor(folder, folder.target, device or found[0].device)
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


def _recorded_name(folder: Folder, ledger: Ledger, device: Any) -> str | None:
    """The name under which the jobs of a device, or of a Qiskit backend, are on record."""
    if isinstance(device, str):
        return device if ledger.jobs(device) else _vendors_name(folder.target, device)
    return None if device is None else str(device.name)


def _no_jobs(folder: Folder, device: str | None, elsewhere: Sequence[DeviceJob]) -> QdccError:
    others = listed(dict.fromkeys(job.device for job in elsewhere))
    hint = others and f"there are jobs on {others}"
    return NO_JOBS.error(path=folder.path, on=f" on `{device}`" if device else "", hint=hint)


def _pooled(entries: Sequence[Entry], found: Sequence[DeviceJob]) -> dict[Entry, Tally]:
    parts: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for job in found:
        for key, counts in zip(job.circuits, job.counts or (), strict=False):
            parts[key] += counts.items()
    return {entry: entry.tally(parts[entry.key]) for entry in entries}


def _vendors_name(target: str, name: str) -> str:
    """Jobs are recorded under this, so that two spellings of one device never pay twice."""
    if target == "quantinuum":
        return quantinuum_name(name)
    return name.lower() if "_" in name else f"ibm_{name.lower()}"


def _vendor(
    folder: Folder,
    target: str,
    device: Any,
    local: bool = False,
    project: str = "qdcc",
    instance: str | None = None,
    group: str | None = None,
) -> Vendor:
    for option, name in (("device", device), ("instance", instance), ("group", group)):
        if isinstance(name, str) and not name.strip():  # as from a shell variable that was not set
            raise UsageError(f"`{option}` is empty; give a name, or leave the option out for the default")
    if target == "quantinuum":
        from qdcc.experiments.vendors.nexus import Nexus

        if local:
            raise UsageError("only IBM has a local mode; `qdcc run --noise` simulates a Quantinuum device")
        if instance:
            raise UsageError("`instance` is for IBM; at Quantinuum, `group` chooses who pays")
        return Nexus(folder, _vendors_name(target, str(device or folder.device)), project, group)
    if target != "ibm":
        raise NO_DEVICE.error(path=folder.path)
    if group:
        raise UsageError("`group` is for Quantinuum; at IBM, `instance` chooses who pays")
    from qdcc.compiler.devices.ibm import ibm_device
    from qdcc.experiments.vendors.ibm_runtime import IbmRuntime

    if isinstance(device := device or folder.device, str):
        name = _vendors_name(target, device)
        device = ibm_device(device).backend if local or name.startswith("fake_") else name
    elif local:
        raise UsageError("`local` takes a snapshot's name; a Qiskit backend says by itself where it runs")
    elif instance:
        raise UsageError("`instance` goes with a device's name; a Qiskit backend belongs to an instance already")
    return IbmRuntime(folder, device, instance)
