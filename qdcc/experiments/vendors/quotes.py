"""What the shots that are still owed will cost, and the cap that each job is given."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

from qdcc.experiments.records.folder import Entry
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.statistics.passing import LEAST_ACCEPTED, shots_to_accept
from qdcc.experiments.vendors.orders import Load, Order, Terms, orders_for
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message, counted

UNAPPROVED = Message(
    "nothing was sent, because the cost was not approved",
    note="{quote}",
    help="state a cap with `--max-cost`, or accept the estimate and its margin with `--yes`",
)
OVER_CAP = Message(
    "nothing was sent, because {needed} is above the cap of {cap:,.10g} {unit}",
    note="{quote}",
    help="give `--max-cost {least}` or more, or ask for fewer shots or tasks{advice}",
)

_ROUNDING = 1e-12  # the relative error of a sum of shares


@dataclass(frozen=True)
class Quote:
    """What a submission would send, beyond the jobs already on record."""

    device: str
    unit: str
    orders: tuple[Order, ...]
    shots_needed: int | None = None
    """For each circuit, if a discourse is likely to have too few accepted shots with those asked for."""
    is_local: bool = False
    payer: str | None = None
    """The account that is billed, in words."""
    committed: float = 0
    """What the earlier jobs towards the same shots were billed or, until they are, the sum of their caps."""
    superseded: int = 0
    """The jobs on this device whose circuits are no longer in the folder."""

    @property
    def cost(self) -> float:
        return sum(order.cost for order in self.orders)

    @property
    def cap(self) -> float:
        """The most that the vendor may bill for these orders."""
        return sum(order.cap for order in self.orders)

    @property
    def shots(self) -> int:
        return sum(order.shots * len(order.entries) for order in self.orders)

    def __str__(self) -> str:
        work = f"{counted(self.shots, 'shot')} in {counted(len(self.orders), 'job')} on {self.device}"
        if not self.orders:
            sentences = [f"No shots are owed on {self.device}"]
        elif self.is_local:
            sentences = [f"{work} will be simulated here for free, in place of about {self.cost:,} s"]
        else:
            sentences = [
                f"{work} will cost about {self.cost:,.2f} {self.unit}, billed to {self.payer}",
                f"With a margin of {self.cap / self.cost - 1:,.0%}, the cap is {self.cap:,.2f} {self.unit}",
            ]
            if self.committed:
                sentences.append(f"Earlier jobs towards these shots account for {self.committed:,.2f} {self.unit} more")
            if self.superseded:
                replaced = counted(self.superseded, "earlier job")
                sentences.append(f"This leaves out {replaced}, for circuits that a later compile replaced")
        if self.shots_needed:
            figure = format(self.shots_needed, "," if self.shots_needed < 1e9 else ".1e")
            needed = f"that takes about {figure} of each"
            sentences.append(f"Too few may be accepted to score a discourse: {needed}")
        return ". ".join(sentences)


def quote_for(
    entries: Sequence[Entry],
    shots: int,
    earlier: Sequence[DeviceJob],
    retry: bool,
    vendor: Vendor,
    max_cost: float | None,
    superseded: int,
) -> Quote:
    """Bring every circuit up to `shots`, counting those of the `earlier` jobs. Raise if that exceeds `max_cost`."""
    needs = (shots_to_accept(LEAST_ACCEPTED, entry.pass_chance) for entry in entries if entry.pass_chance)
    needed = max((n for n in needs if n > shots), default=None)
    quote = Quote(vendor.device, vendor.terms.unit, (), needed, vendor.is_local, superseded=superseded)
    if not (owed := _owed(entries, shots, earlier, retry)):
        return quote

    # Format 1 recorded neither a goal nor an estimate, so its unfinished jobs all count, and are priced again.
    counting = [job for job in earlier if job.goal == shots or (job.goal is None and job.is_pending)]
    unpriced = {key for job in counting if job.cap is None for key in job.circuits}
    with vendor.reporting():
        loads = vendor.prepare([entry for entry in entries if entry in owed or entry.key in unpriced])
    terms = _after_overruns(vendor.terms, owed, earlier)
    by_shots: defaultdict[int, dict[Entry, Load]] = defaultdict(dict)
    for entry, lacking in owed.items():
        by_shots[lacking][entry] = loads[entry]
    orders = tuple(order for lacking, group in by_shots.items() for order in orders_for(group, lacking, terms))
    prices = {entry.key: load.per_shot for entry, load in loads.items()}
    committed = sum(_commitment(job, prices, terms) for job in counting)
    quote = replace(quote, orders=orders, payer=vendor.payer, committed=committed)
    return quote if max_cost is None else _sharing(quote, max_cost, terms)


def _owed(entries: Sequence[Entry], shots: int, earlier: Sequence[DeviceJob], retry: bool) -> dict[Entry, int]:
    ordered: Counter[str] = Counter()
    for job in earlier:
        ordered.update(job.credited(retry))
    return {entry: shots - ordered[entry.key] for entry in entries if ordered[entry.key] < shots}


def _commitment(job: DeviceJob, prices: Mapping[str, float], terms: Terms) -> float:
    if job.spent is not None:
        return job.spent
    if job.cap is not None:
        return job.cap
    return terms.per_job + job.shots * sum(prices.get(key, 0) for key in job.circuits)


def _after_overruns(terms: Terms, owed: Mapping[Entry, int], earlier: Sequence[DeviceJob]) -> Terms:
    """Widen the margin by as much as a failed job overran its estimate, or a retry would fail in the same way."""
    keys = {entry.key for entry in owed}
    failed = (job for job in earlier if job.failure and not keys.isdisjoint(job.circuits))
    overrun = max((job.spent / job.estimate for job in failed if job.spent and job.estimate), default=1)
    return replace(terms, margin=(1 + terms.margin) * overrun - 1) if overrun > 1 else terms


def _sharing(quote: Quote, max_cost: float, terms: Terms) -> Quote:
    """Share what is left of `max_cost` among the jobs, in proportion to the least cap that each can be sent with."""
    least_caps = [order.cap if terms.loses_capped_jobs else order.cost for order in quote.orders]
    if (least := quote.committed + sum(least_caps)) > max_cost * (1 + _ROUNDING):
        needed = "the estimate with its margin" if terms.loses_capped_jobs else "the estimate"
        advice = ""
        if quote.committed:
            needed += ", added to the earlier jobs,"
            advice = "; an earlier job counts at its cap until `qdcc collect` has fetched its bill"
        enough = f"{ceil(100 * least) / 100:.2f}".removesuffix(".00")
        raise OVER_CAP.error(needed=needed, cap=max_cost, unit=quote.unit, quote=quote, least=enough, advice=advice)
    slack = max(1.0, (max_cost - quote.committed) / sum(least_caps))
    caps = (terms.rounded_down(min(least * slack, terms.highest_cap)) for least in least_caps)
    return replace(quote, orders=tuple(order._replace(cap=cap) for order, cap in zip(quote.orders, caps, strict=True)))
