"""jobs.json, the record of what has been paid for. Nothing that a vendor accepted is ever taken out of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path

from qdcc.support.diagnostics import Message
from qdcc.support.files import json_bytes, read_json, write_files
from qdcc.support.locks import locked

LEDGER = "jobs.json"
_FORMAT = 2  # format 1 lacks the fields from `goal` on

Counts = Mapping[str, int]
"""Shots by their tested bits and then their outcome's, bit 0 first."""

ReadoutErrors = tuple[tuple[float, float], ...]
"""For each scored bit of a circuit, the chances that a 0 and that a 1 are misread."""

DAMAGED = Message(
    "`{path}` is not a record of jobs that qdcc wrote, so it is left alone",
    help="restore it, or move it away if none of its jobs matters",
)
BUSY = Message("another qdcc is submitting, collecting or cancelling in `{folder}`", help="wait for it to end")


@dataclass(frozen=True)
class DeviceJob:
    name: str
    """Unique, and saved before the job is sent, so that the vendor can be asked for a job whose id was lost."""
    device: str
    circuits: tuple[str, ...]
    """Their keys."""
    shots: int
    """Of each circuit."""
    id: str | None = None
    counts: tuple[Counts, ...] | None = None
    failure: str | None = None
    """A job that was stopped early has this and the counts of the shots that it took."""
    is_local: bool = False
    """Whether it was simulated on this computer."""
    goal: int | None = None
    """The shots that its command was bringing each circuit up to. Jobs with the same goal share that command's cap.

    It is 0 in a planned run, which has a budget instead.
    """
    estimate: float | None = None
    cap: float | None = None
    """The most that the vendor may bill."""
    spent: float | None = None
    """What the vendor billed, once it has said."""
    unit: str | None = None
    """Of the estimate, the cap and the bill."""
    payer: str | None = None
    """The account that is billed, as the quote named it."""
    instance: str | None = None
    """The vendor's own name for the payer, if its service files the job under that."""
    readout_errors: tuple[ReadoutErrors, ...] | None = None
    """For each circuit, by the calibration when the job was sent. Without them, its counts are scored as they are."""

    @property
    def is_pending(self) -> bool:
        return self.counts is None and self.failure is None

    @property
    def is_open(self) -> bool:
        """Whether the vendor has more to tell: its result or its bill. A finished job of format 1 awaits no bill."""
        return self.is_pending or (self.spent is None and self.cap is not None)

    def credited(self, retry: bool) -> dict[str, int]:
        """The shots of each circuit that need not be sent again. A failed job may have been billed in full."""
        shots: Counter[str] = Counter()
        for index, key in enumerate(self.circuits):  # a stitched circuit may stand in a job several times
            if not (retry and self.failure):
                shots[key] += self.shots
            elif self.counts:
                shots[key] += sum(self.counts[index].values())
        return shots

    @property
    def commitment(self) -> float:
        """What the job takes from a budget: its bill, or until then its cap. A rehearsal takes its estimate."""
        if self.is_local:
            return self.estimate or 0
        return (self.cap or 0) if self.spent is None else self.spent


class Ledger:
    """Each change is on disk when its method returns."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LEDGER
        self._jobs = {job.name: job for job in self._read()} if self.path.exists() else {}

    def __getitem__(self, name: str) -> DeviceJob:
        return self._jobs[name]

    def jobs(self, device: str | None = None) -> list[DeviceJob]:
        return [job for job in self._jobs.values() if device in (None, job.device)]

    def put(self, job: DeviceJob) -> None:
        self._jobs[job.name] = job
        self._write()

    def forget(self, job: DeviceJob) -> None:
        assert job.id is None or job.is_local
        del self._jobs[job.name]
        self._write()

    def _write(self) -> None:
        document = {"qdcc_jobs": _FORMAT, "jobs": [vars(job) for job in self._jobs.values()]}
        write_files([(self.path, json_bytes(document))])

    def _read(self) -> list[DeviceJob]:
        document = read_json(self.path)
        try:
            if document["qdcc_jobs"] not in (1, _FORMAT):
                raise ValueError
            return [_checked(DeviceJob(**fields)) for fields in document["jobs"]]
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            raise DAMAGED.error(path=self.path) from None


def _checked(job: DeviceJob) -> DeviceJob:
    """Give a job that was read from JSON its own types, and raise if a field makes no sense."""
    counts = None
    if job.counts is not None:
        parts = zip(job.counts, job.circuits, strict=True)
        counts = tuple({bits: int(n) for bits, n in part.items()} for part, _ in parts)
        if any(bits.strip("01") or n < 0 for part in counts for bits, n in part.items()):
            raise ValueError
    amounts = [amount for amount in (job.goal, job.estimate, job.cap, job.spent) if amount is not None]
    if not all(isfinite(amount) and amount >= 0 for amount in amounts):
        raise ValueError
    circuits = tuple(map(str, job.circuits))
    job = replace(job, name=str(job.name), device=str(job.device), circuits=circuits, shots=int(job.shots))
    return replace(job, counts=counts, readout_errors=_checked_errors(job))


def _checked_errors(job: DeviceJob) -> tuple[ReadoutErrors, ...] | None:
    if job.readout_errors is None:
        return None
    by_circuit = zip(job.readout_errors, job.circuits, strict=True)
    errors = tuple(tuple((float(of_zero), float(of_one)) for of_zero, of_one in bits) for bits, _ in by_circuit)
    if not all(0 <= chance <= 1 for bits in errors for pair in bits for chance in pair):
        raise ValueError
    return errors


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """One process at a time: two would each pay for the same shots, and overwrite the other's ids."""
    with locked(folder / f"{LEDGER}.lock", BUSY.error(folder=folder)):
        yield Ledger(folder)
