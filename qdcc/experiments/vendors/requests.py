"""What a user asks of `submit`, checked before any work is done."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

from qdcc.experiments.checks import require_share, require_shots
from qdcc.experiments.planning.planner import Goal
from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.vendors.quotes import BudgetQuote, Quote
from qdcc.experiments.vendors.registry import Account, vendor_for
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message, UsageError
from qdcc.support.progress import Progress

UNAPPROVED = Message("nothing was sent, because the cost was not approved", note="{quote}", help="{advice}")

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

    def require(self, quote: Quote) -> None:
        """Raise unless a quote, which is within any cap already, may go ahead. A local run is free."""
        if self.confirm(quote) if self.confirm else self.max_cost is not None or quote.is_local or quote.is_approved:
            return
        advice = "state a cap with `--max-cost`, or accept the estimate and its margin with `--yes`"
        if isinstance(quote, BudgetQuote):
            advice = "approve the whole budget with `--yes`"
        raise UNAPPROVED.error(quote=quote, advice=advice)


@dataclass(frozen=True)
class Request:
    """Everything about a submission but its circuits and its amount of shots."""

    device: Any
    account: Account
    approval: Approval
    tasks: Iterable[str] | None
    stitch: bool | None
    """None means yes for a planned run, and no for fixed shots."""
    retry: bool
    is_dry_run: bool
    progress: Progress | None

    def entries(self, folder: Folder) -> Sequence[Entry]:
        """The chosen circuits. A changed file is refused before any vendor is called."""
        entries = folder.select(self.tasks)
        for entry in entries:
            folder.content(entry)
        return entries

    def vendor(self, folder: Folder) -> Vendor:
        return vendor_for(folder, self.device, self.account)


def amount_of(
    shots: int | None, budget: float | None, until_called: bool, confidence: float | None, rounds: int | None
) -> int | Goal:
    """The fixed shots of each circuit, or the goal of a planned run."""
    if budget is None and not until_called:
        if shots is None:
            raise UsageError("say how much to run: give `--budget COST`, or `--shots N` for each circuit")
        if confidence is not None or rounds is not None:
            raise UsageError("`confidence` and `rounds` steer a planned run, so they go with `budget` and not `shots`")
        if (shots := require_shots(shots)) > _MOST_SHOTS:
            raise UsageError(f"a device can be asked for {_MOST_SHOTS:,} shots of a circuit at most")
        return shots
    if shots is not None:
        raise UsageError("a planned run chooses its own shots, so give `shots` without `budget` and `until_called`")
    confidence = Goal.confidence if confidence is None else require_share("confidence", confidence)
    return Goal(budget, until_called, confidence, Goal.rounds if rounds is None else rounds)
