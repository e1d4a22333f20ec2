"""Running a folder of compiled circuits on a vendor's device, and scoring the counts."""

from collections.abc import Callable, Iterable
from typing import Any

from qdcc.experiments.statistics.intervals import CONFIDENCE
from qdcc.experiments.vendors.cancelling import cancel_folder
from qdcc.experiments.vendors.collecting import BitOrder, BroughtCounts, Collection, collect_folder
from qdcc.experiments.vendors.jobs import Cancellation, Submission
from qdcc.experiments.vendors.quotes import Quote
from qdcc.experiments.vendors.registry import Account
from qdcc.experiments.vendors.submitting import Approval, submit_folder
from qdcc.support.files import StrPath
from qdcc.support.keywords import checks_keywords
from qdcc.support.progress import Progress


@checks_keywords()
def submit(
    folder: StrPath,
    *,
    shots: int,
    max_cost: float | None = None,
    confirm: Callable[[Quote], bool] | None = None,
    device: Any = None,
    local: bool = False,
    project: str = "qdcc",
    instance: str | None = None,
    group: str | None = None,
    retry: bool = False,
    tasks: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Submission:
    """Bring each circuit up to `shots` on a device, record the jobs in the folder, and return without waiting.

    Nothing is sent unless the jobs fit `max_cost`, or `confirm` is true of their quote; both, if both are given.
    `max_cost` also covers the jobs already sent towards the same `shots`. The `instance` or the `group` pays.
    `device` is the vendor's name for one, or a Qiskit backend. `local` runs on its snapshot in this process,
    which is free and needs neither.
    """
    account = Account(local, project, instance, group)
    return submit_folder(folder, shots, Approval(max_cost, confirm), device, account, retry, tasks, progress)


@checks_keywords()
def collect(
    folder: StrPath,
    *,
    counts: BroughtCounts | None = None,
    bit_order: BitOrder | None = None,
    device: Any = None,
    confidence: float = CONFIDENCE,
    tasks: Iterable[str] | None = None,
) -> Collection:
    """Score a folder's finished jobs, or else `counts`: a JSON or CSV file, or shots by task, label and outcome.

    This does not wait. The result's `warnings` name the jobs that are pending or failed, and the unscored tasks.
    """
    return collect_folder(folder, counts, bit_order, device, confidence, tasks)


@checks_keywords()
def cancel(folder: StrPath, *, device: Any = None, tasks: Iterable[str] | None = None) -> Cancellation:
    """Stop a folder's unfinished jobs, on every device or on one, and record their shots and their cost.

    Without `tasks`, this includes the jobs of circuits that have since been compiled again. If a vendor refuses to
    stop a job, the others are still stopped before the error is raised.
    """
    return cancel_folder(folder, device, tasks)
