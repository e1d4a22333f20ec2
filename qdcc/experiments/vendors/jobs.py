"""Sending jobs, fetching their counts and bills, and cancelling them. Each step goes on record as it happens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple
from uuid import uuid4

from qdcc.experiments.records.folder import folder_at
from qdcc.experiments.records.ledger import DeviceJob, Ledger, open_ledger
from qdcc.experiments.records.runs import Records, is_run, read_records
from qdcc.experiments.vendors.quotes import Quote
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, counted, listed
from qdcc.support.files import StrPath

FAILED = Message(
    "the job `{id}` failed: {cause}", help="`qdcc submit --retry` orders what it lacks again", severity="warning"
)
UNFETCHED = Message("the job `{id}` could not be fetched: {cause}", help="{advice}", severity="warning")
UNBILLED = Message("the cost of the job `{id}` could not be fetched: {cause}", help="{advice}", severity="warning")
UNCANCELLED = Message("the job `{id}` could not be cancelled, and may still be billed: {cause}", help="{advice}")
FAILED_IN_A_RUN = Message(
    "the job `{id}` failed: {cause}", note="its run counts what it returned and what it cost", severity="warning"
)
NO_JOBS = Message(
    "no job is on record for the circuits in `{path}`{on}",
    help="send them with `qdcc submit`, or bring counts of your own with `--counts FILE`",
)

PLANNED = 0
"""The `goal` of a job in a planned run."""

_MOST_UNFETCHED = 10  # in a row, after which the fault is hardly the jobs' own


class RunStatus(NamedTuple):
    """Where a planned run stands."""

    state: Literal["unsent", "running", "over", "cancelled", "failing"]
    rounds: int
    """How many have been sent."""
    committed: float
    """What its jobs were billed or, until they are, their caps. For a rehearsal, it is the sum of their estimates."""
    budget: float


@dataclass(frozen=True)
class Submission:
    folder: Path
    quote: Quote
    sent: tuple[DeviceJob, ...]
    earlier: tuple[DeviceJob, ...]
    """The jobs for these circuits that were on record already."""
    unfetched: tuple[Diagnostic, ...] = ()
    """The earlier jobs that could not be asked after."""
    run: RunStatus | None = None

    @property
    def warnings(self) -> list[Diagnostic]:
        """The failures of the jobs just sent, and of earlier ones if they have stopped a planned run."""
        earlier = self.earlier if self.run and self.run.state == "failing" else ()
        return [*self.unfetched, *failures([*earlier, *self.sent])]

    def to_json(self) -> dict[str, object]:
        return {
            "folder": str(self.folder),
            **(self.run._asdict() if self.run else {}),
            "device": self.quote.device,
            "payer": self.quote.payer,
            "shots": self.quote.shots,
            "cost": self.quote.cost,
            "cap": self.quote.cap,
            "unit": self.quote.unit,
            **({"shots_needed": self.quote.shots_needed} if self.quote.shots_needed else {}),
            "sent": [job.id for job in self.sent],
            "earlier": [job.id for job in self.earlier],
            "failed": [job.id for job in (*self.earlier, *self.sent) if job.failure],
        }


@dataclass(frozen=True)
class Cancellation:
    cancelled: tuple[DeviceJob, ...]
    """The jobs that their vendor was asked to stop. One that is still pending has not stopped yet."""
    warnings: tuple[Diagnostic, ...]
    runs: int = 0
    """How many planned runs were stopped."""

    def to_json(self) -> dict[str, object]:
        return {
            "cancelled": [job.id for job in self.cancelled],
            "stopping": [job.id for job in self.cancelled if job.is_pending],
            "spent": spending(self.cancelled),
            **({"runs": self.runs} if self.runs else {}),
        }


@contextmanager
def opened(folder: StrPath) -> Iterator[Records]:
    """Read a folder under its ledger's lock. A compile takes the same lock, so it cannot replace what was read.

    A run's own folder may be given too, and the lock is then that of the folder around it.
    """
    path = folder_at(folder)
    with open_ledger(path.resolve().parent if is_run(path) else path) as ledger:
        yield read_records(path, Ledger(path) if is_run(path) else ledger)


def no_jobs(records: Records, device: str | None, elsewhere: Sequence[DeviceJob]) -> QdccError:
    folder, others = records.folder, listed(dict.fromkeys(job.device for job in elsewhere))
    hint = others and f"there are jobs on {others}"
    if not hint and (runs := listed(str(run.path) for run in records.runs if run.rounds)):
        hint = f"the runs of other or earlier circuits can be collected from their own folders: {runs}"
    return NO_JOBS.error(path=folder.path, on=f" on `{device}`" if device else "", hint=hint)


def spending(jobs: Sequence[DeviceJob]) -> dict[str, float]:
    """Add up, by unit, what the vendors have billed for these jobs so far."""
    totals: dict[str, float] = {}
    for job in jobs:
        if job.spent is not None and job.unit and not job.is_local:
            totals[job.unit] = totals.get(job.unit, 0) + job.spent
    return totals


def bill_text(jobs: Sequence[DeviceJob]) -> str:
    """Say in a sentence what these jobs have cost, or return "" if no vendor has billed any."""
    if not (totals := spending(jobs)):
        return ""
    amounts = " and ".join(f"{amount:,.2f} {unit}" for unit, amount in totals.items())
    unbilled = sum(job.spent is None for job in jobs)
    return f"Spent {amounts}" + (f", with no bill for {counted(unbilled, 'job')}." if unbilled else ".")


def failures(jobs: Sequence[DeviceJob]) -> list[Diagnostic]:
    return [
        (FAILED_IN_A_RUN if job.goal == PLANNED else FAILED).at(None, id=job.id, cause=job.failure)
        for job in jobs
        if job.failure
    ]


def recover(ledger: Ledger, vendor: Vendor) -> None:
    """A job without an id was being sent when qdcc stopped. Only the vendor knows whether it arrived."""
    for job in ledger.jobs(vendor.device):
        if job.id is None:
            with vendor.reporting():
                found = vendor.find(job)
            if found:
                ledger.put(replace(job, id=found))
            else:
                ledger.forget(job)


def send(quote: Quote, goal: int, ledger: Ledger, vendor: Vendor) -> Iterator[DeviceJob]:
    """Send the orders of an approved quote. Each job is on record before the vendor hears of it."""
    with vendor.reporting():
        vendor.build(list(dict.fromkeys(entry for order in quote.orders for entry in order.entries)))
    for order in quote.orders:
        job = DeviceJob(
            name=f"qdcc-{uuid4().hex}",
            device=vendor.device,
            circuits=tuple(entry.key for entry in order.entries),
            shots=order.shots,
            is_local=vendor.is_local,
            goal=goal,
            estimate=order.cost,
            cap=order.cap,
            unit=quote.unit,
            payer=vendor.payer,
            instance=vendor.instance,
            readout_errors=vendor.readout_errors(order.entries),
        )
        ledger.put(job)
        with vendor.reporting():
            ledger.put(job := replace(job, id=vendor.start(job.name, order.entries, order.shots, order.cap)))
            if vendor.is_local:
                ledger.put(job := replace(vendor.poll(job), spent=0))
        yield job


def fetch(jobs: Sequence[DeviceJob], ledger: Ledger, vendor: Vendor) -> list[Diagnostic]:
    """Ask once after each job that is open. Counts are kept, so no result is downloaded twice.

    A job that the vendor will not hand over stays open, with a warning, and does not hold up the others.
    """
    warnings, in_a_row = [], 0
    for job in jobs:
        if job.is_open and in_a_row < _MOST_UNFETCHED:
            if warning := _update(job, ledger, vendor):
                warnings.append(warning)
            in_a_row = in_a_row + 1 if warning else 0
    return warnings


def _update(job: DeviceJob, ledger: Ledger, vendor: Vendor) -> Diagnostic | None:
    """Record a job's result and then its bill, so that a bill that cannot be had costs no shots."""
    latest, warning = job, None
    try:
        if latest.is_pending:
            latest = vendor.poll(latest)
        if not latest.is_pending:
            latest = replace(latest, spent=vendor.bill(latest), unit=vendor.terms.unit)
    except Exception as error:  # of any class, as in `Vendor.reporting`
        message = UNFETCHED if latest.is_pending else UNBILLED
        warning = message.at(None, id=job.id, cause=vendor.account_of(error), advice=vendor.advice)
    if latest != job:
        ledger.put(latest)
    return warning


def cancel(jobs: Sequence[DeviceJob], ledger: Ledger, vendor: Vendor) -> tuple[list[DeviceJob], list[Diagnostic]]:
    """Stop these pending jobs, and then record whatever shots they took and what they cost.

    Every job is asked to stop before any result is downloaded, since the others go on spending meanwhile. One that
    turns out to have finished is not among the cancelled jobs that are returned.
    """
    refusals = {}
    for job in reversed(jobs):  # from the end of the queue, or each would make way for the next to start
        try:
            vendor.cancel(job)
        except Exception as error:  # of any class, as in `Vendor.reporting`
            refusals[job.name] = vendor.account_of(error)
    diagnostics, cancelled = fetch(jobs, ledger, vendor), []
    for job in (ledger[job.name] for job in jobs):
        if job.name in refusals:
            if job.is_pending:
                diagnostics.append(UNCANCELLED.at(None, id=job.id, cause=refusals[job.name], advice=vendor.advice))
        elif job.is_pending or job.failure:
            cancelled.append(job)
    return cancelled, diagnostics
