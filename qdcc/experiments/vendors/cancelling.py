"""Stopping the jobs of a folder that have not finished."""

from collections.abc import Iterable, Set
from dataclasses import replace
from typing import Any

from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.records.runs import Dispatch, Run
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.refreshing import name_on_record
from qdcc.experiments.vendors.registry import vendor_of_jobs
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Diagnostic, Message, QdccError
from qdcc.support.files import StrPath

SHARED = Message(
    "the job `{id}` was left to run, because it also holds circuits of other tasks",
    help="name those tasks too, or cancel every job by naming none",
    severity="warning",
)
SHARED_RUN = Message(
    "the planned run in `{path}` was left to go on, because it also has other tasks",
    help="name those tasks too, or stop every run by naming none",
    severity="warning",
)


def cancel_folder(path: StrPath, device: Any, tasks: Iterable[str] | None) -> jobs.Cancellation:
    cancelled: list[DeviceJob] = []
    diagnostics: list[Diagnostic] = []
    with jobs.opened(path) as records:
        keys = None if tasks is None else {entry.key for entry in records.folder.select(tasks)}
        if (wanted := name_on_record(records, device)) and not records.jobs(wanted):
            raise jobs.no_jobs(records, wanted, records.jobs())
        runs = [run for run in records.runs if _is_under_way(run) and wanted in (None, run.mandate.device)]
        stopping = [run for run in runs if keys is None or keys.issuperset(run.mandate.circuits)]
        for run in stopping:  # first, so that no call sends another round even if this one is killed
            run.save(replace(run.mandate, is_cancelled=True))
        for run in runs:
            if keys and run not in stopping and not keys.isdisjoint(run.mandate.circuits):
                diagnostics.append(SHARED_RUN.at(None, path=run.path))
        for dispatch in records.dispatches:
            for name in dict.fromkeys(job.device for job in _unfinished(dispatch, wanted, keys)):
                stopped, reported = _cancel(dispatch, name, vendor_of_jobs(dispatch.folder, name, device), keys)
                cancelled += stopped
                diagnostics += reported
    if any(diagnostic.is_error for diagnostic in diagnostics):
        raise QdccError(diagnostics)
    return jobs.Cancellation(tuple(cancelled), tuple(diagnostics), len(stopping))


def _is_under_way(run: Run) -> bool:
    return run.mandate.is_planned and bool(run.rounds) and not (run.mandate.is_over or run.mandate.is_cancelled)


def _unfinished(dispatch: Dispatch, device: str | None, keys: Set[str] | None) -> list[DeviceJob]:
    """The pending jobs that hold one of these circuits. None stands for any device, or any circuit."""
    return [
        job for job in dispatch.jobs(device) if job.is_pending and (keys is None or not keys.isdisjoint(job.circuits))
    ]


def _cancel(
    dispatch: Dispatch, device: str, vendor: Vendor, keys: Set[str] | None
) -> tuple[list[DeviceJob], list[Diagnostic]]:
    diagnostics: list[Diagnostic] = []
    try:
        jobs.recover(dispatch.ledger, vendor)
    except QdccError as error:
        diagnostics += error.diagnostics
    known = [job for job in _unfinished(dispatch, device, keys) if job.id]
    shared = [job for job in known if keys is not None and not keys >= set(job.circuits)]
    stopped, reported = jobs.cancel(
        dispatch.as_sent([job for job in known if job not in shared]), dispatch.ledger, vendor
    )
    return stopped, [*diagnostics, *reported, *(SHARED.at(None, id=job.id) for job in shared)]
