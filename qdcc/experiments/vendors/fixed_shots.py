"""Bringing a folder's circuits up to a number of shots on a device, once the cost is approved."""

from dataclasses import replace
from pathlib import Path

from qdcc.experiments.records.runs import owed_shots
from qdcc.experiments.vendors import jobs, quotes
from qdcc.experiments.vendors.refreshing import recover, refresh
from qdcc.experiments.vendors.requests import Request
from qdcc.experiments.vendors.stitching import stitcher_for


def send_shots(path: Path, shots: int, request: Request) -> jobs.Submission:
    """Shots count however they were sent, so turning stitching on or off never pays for any twice."""
    with jobs.opened(path) as records:
        folder, entries = records.folder, request.entries(records.folder)
        vendor = request.vendor(folder)
        name, unfetched = vendor.device, []
        if not request.is_dry_run:
            recover(records.dispatches, name, request.device)
            if request.retry:  # which has to know the jobs that have failed by now, and what they cost
                unfetched = refresh(records.dispatches, entries, name, request.device)
        earlier = records.jobs_for(entries, name)
        owed = owed_shots(dict.fromkeys(entries, shots), earlier, request.retry)
        committed = quotes.committed_towards(shots, entries, earlier, vendor) if owed else 0
        terms = quotes.after_overruns(vendor.terms, owed, earlier)

        dispatch = records.own
        if request.stitch and owed:
            stitcher = stitcher_for(folder, list(owed), request, stitch=True)
            programs = stitcher.programs({(entry.task, entry.label): lacking for entry, lacking in owed.items()})
            dispatch = records.run_for(entries, name, is_planned=False).add_round(programs)
            vendor, owed = request.vendor(dispatch.folder), dispatch.unsent()
        quote = replace(
            quotes.quote_for(owed, vendor, terms, may_add_shots=bool(request.stitch)),
            shots_needed=quotes.shots_needed(entries, shots),
            committed=committed,
            superseded=len(records.jobs(name)) - len(records.jobs_for(folder.entries, name)),
        )
        if quote.orders and request.approval.max_cost is not None:
            quote = quotes.sharing(quote, request.approval.max_cost, terms)

        sent = []
        if quote.orders and not request.is_dry_run:
            request.approval.require(quote)
            for job in jobs.send(quote, shots, dispatch.ledger, vendor):
                sent.append(job)
                if request.progress:
                    request.progress(len(sent), len(quote.orders))
    return jobs.Submission(path, quote, tuple(sent), tuple(earlier), tuple(unfetched))


def with_results(submission: jobs.Submission, request: Request) -> tuple[jobs.Submission, bool]:
    """Ask once after a submission's jobs. Return it with what they have come to, and whether any is still pending."""
    with jobs.opened(submission.folder) as records:
        entries, name = records.folder.select(request.tasks), submission.quote.device
        unfetched = refresh(records.dispatches, entries, name, request.device)
        latest = {job.name: job for dispatch in records.dispatches for job in dispatch.ledger.jobs(name)}
        is_pending = any(job.is_pending for job in records.jobs_for(entries, name))
    sent = tuple(latest.get(job.name, job) for job in submission.sent)
    return replace(submission, sent=sent, unfetched=tuple(unfetched)), is_pending
