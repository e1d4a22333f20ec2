"""Stopping the jobs of a folder that have not finished."""

from collections.abc import Iterable
from typing import Any

from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.registry import recorded_name, vendor_of_jobs
from qdcc.support.diagnostics import Diagnostic, Message, QdccError
from qdcc.support.files import StrPath

SHARED = Message(
    "the job `{id}` was left to run, because it also holds circuits of other tasks",
    help="name those tasks too, or cancel every job by naming none",
    severity="warning",
)


def cancel_folder(path: StrPath, device: Any, tasks: Iterable[str] | None) -> jobs.Cancellation:
    cancelled: list[DeviceJob] = []
    diagnostics: list[Diagnostic] = []
    with jobs.opened(path) as (folder, ledger):
        entries = folder.select(tasks)
        keys = {entry.key for entry in entries}

        def unfinished(name: str | None) -> list[DeviceJob]:
            chosen = ledger.jobs(name) if tasks is None else jobs.jobs_for(entries, ledger, name)
            return [job for job in chosen if job.is_pending]

        if (wanted := recorded_name(folder, ledger, device)) and not ledger.jobs(wanted):
            raise jobs.no_jobs(folder, wanted, ledger.jobs())
        for name in dict.fromkeys(job.device for job in unfinished(wanted)):
            vendor = vendor_of_jobs(folder, name, device)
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
