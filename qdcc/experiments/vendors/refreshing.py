"""Bringing the record of a folder's jobs up to date, whether they ran its own circuits or a round's programs."""

from collections.abc import Iterable, Sequence
from typing import Any

from qdcc.experiments.records.folder import Entry
from qdcc.experiments.records.runs import Dispatch, Records
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.registry import recorded_name, vendor_for
from qdcc.support.diagnostics import Diagnostic


def name_on_record(records: Records, device: Any) -> str | None:
    """The name under which the jobs of a device, or of a Qiskit backend, are on record."""
    if isinstance(device, str) and records.jobs(device):
        return device
    return recorded_name(records.folder, records.own.ledger, device)


def recover(dispatches: Iterable[Dispatch], name: str, device: Any) -> None:
    """Settle each job that was being sent when qdcc stopped. `name` is the one that `device` has on record."""
    for dispatch in dispatches:
        if any(job.id is None for job in dispatch.ledger.jobs(name)):
            jobs.recover(dispatch.ledger, vendor_for(dispatch.folder, device))


def refresh(dispatches: Sequence[Dispatch], entries: Sequence[Entry], name: str, device: Any) -> list[Diagnostic]:
    """Fetch what the vendor has to tell of these circuits' jobs, and warn of those that it would not hand over."""
    warnings = []
    for dispatch in dispatches:
        if any(job.is_open for job in dispatch.jobs_for(entries, name)):
            vendor = vendor_for(dispatch.folder, device)
            jobs.recover(dispatch.ledger, vendor)
            warnings += jobs.fetch(dispatch.as_sent(dispatch.jobs_for(entries, name)), dispatch.ledger, vendor)
    return warnings
