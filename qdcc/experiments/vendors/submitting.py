"""Bringing a folder's circuits up to a number of shots on a device, once the cost is approved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

from qdcc.experiments.checks import require_shots
from qdcc.experiments.vendors import jobs
from qdcc.experiments.vendors.quotes import UNAPPROVED, Quote, quote_for
from qdcc.experiments.vendors.registry import Account, vendor_for
from qdcc.support.diagnostics import UsageError
from qdcc.support.files import StrPath
from qdcc.support.progress import Progress

_MOST_SHOTS = 10**8  # of one circuit, which is 10,000 jobs


@dataclass(frozen=True)
class Approval:
    """What lets jobs be sent: a cap on their cost, a function that accepts their quote, or both."""

    max_cost: float | None
    confirm: Callable[[Quote], bool] | None

    def __post_init__(self) -> None:
        cap = self.max_cost
        if cap is not None and not (isinstance(cap, Real) and isfinite(cap) and cap > 0):
            raise UsageError(f"`max_cost` must be a number above 0, not `{cap}`")

    def covers(self, quote: Quote) -> bool:
        """Whether a quote, which is within any cap already, may go ahead. A local run is free."""
        if self.confirm:
            return self.confirm(quote)
        return self.max_cost is not None or quote.is_local


def submit_folder(
    path: StrPath,
    shots: int,
    approval: Approval,
    device: Any,
    account: Account,
    retry: bool,
    tasks: Iterable[str] | None,
    progress: Progress | None,
) -> jobs.Submission:
    if (shots := require_shots(shots)) > _MOST_SHOTS:
        raise UsageError(f"a device can be asked for {_MOST_SHOTS:,} shots of a circuit at most")
    with jobs.opened(path) as (folder, ledger):
        entries = folder.select(tasks)
        for entry in entries:
            folder.content(entry)  # a changed file is refused before any vendor is called
        vendor = vendor_for(folder, device, account)
        jobs.recover(ledger, vendor)
        # A retry has to know which jobs have failed by now, and what they cost.
        unfetched = jobs.fetch(jobs.jobs_for(entries, ledger, vendor.device), ledger, vendor) if retry else []
        earlier = jobs.jobs_for(entries, ledger, vendor.device)
        superseded = len(ledger.jobs(vendor.device)) - len(jobs.jobs_for(folder.entries, ledger, vendor.device))
        quote = quote_for(entries, shots, earlier, retry, vendor, approval.max_cost, superseded)
        sent = []
        if quote.orders:
            if not approval.covers(quote):
                raise UNAPPROVED.error(quote=quote)
            for job in jobs.send(quote, shots, ledger, vendor):
                sent.append(job)
                if progress:
                    progress(len(sent), len(quote.orders))
    return jobs.Submission(quote, tuple(sent), tuple(earlier), tuple(unfetched))
