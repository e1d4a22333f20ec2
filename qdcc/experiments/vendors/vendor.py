"""What submitting and collecting need from a vendor's service."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from qdcc.experiments.records.folder import Entry
from qdcc.experiments.records.ledger import DeviceJob, ReadoutErrors
from qdcc.experiments.vendors.orders import Load, Terms
from qdcc.support.diagnostics import Message, QdccError, UsageError

VENDOR_ERROR = Message(
    "{cause}",
    note="every job that was sent is recorded in jobs.json, and the same command carries on from there",
    help="{advice}",
)


class Vendor(ABC):
    """Credentials stay with the vendor's library: nothing here reads, asks for or stores them."""

    device: str
    library: str
    login: str
    terms: Terms
    payer: str | None = None
    """Who is billed, in words. It is known after `prepare`."""
    instance: str | None = None
    """The vendor's own name for the payer, if it needs that to find a job."""
    is_local = False
    """Whether jobs run in this process, and so are lost with it."""

    @abstractmethod
    def prepare(self, entries: Sequence[Entry]) -> dict[Entry, Load]:
        """Measure the circuits for a quote, and raise if the device cannot run one. This is quick, and free."""

    @abstractmethod
    def build(self, entries: Sequence[Entry]) -> None:
        """Make the library's own form of every prepared circuit to be sent, so that a bad one stops them all."""

    @abstractmethod
    def start(self, name: str, entries: Sequence[Entry], shots: int, cap: float) -> str:
        """Send one job, and return its id without waiting."""

    @abstractmethod
    def find(self, job: DeviceJob) -> str | None:
        """Look a job up by its name, and return its id if the vendor has it."""

    @abstractmethod
    def poll(self, job: DeviceJob) -> DeviceJob:
        """Return the job with its counts or its failure, or unchanged if it is not over."""

    @abstractmethod
    def bill(self, job: DeviceJob) -> float | None:
        """Return what a job that is over has cost, or None if the vendor has not worked that out yet."""

    @abstractmethod
    def cancel(self, job: DeviceJob) -> None:
        """Ask the vendor to stop a job, without waiting."""

    def readout_errors(self, entries: Sequence[Entry]) -> tuple[ReadoutErrors, ...] | None:
        """Return today's errors of reading each prepared circuit's scored bits, or None if none are to be corrected."""
        return None

    @property
    def advice(self) -> str:
        return f"if you are not logged in, {self.login}"

    def account_of(self, error: Exception) -> str:
        return f"{self.library} reports {type(error).__name__}: {error}"

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """The libraries let errors of any class through, from their HTTP clients too."""
        try:
            yield
        except (QdccError, UsageError):
            raise
        except Exception as error:
            raise VENDOR_ERROR.error(cause=self.account_of(error), advice=self.advice) from error
