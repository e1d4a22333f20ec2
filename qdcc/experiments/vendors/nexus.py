"""Quantinuum's service Nexus, and the H2 devices and emulators that it reaches."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from typing import Any

from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.vendors.orders import Load
from qdcc.experiments.vendors.quantinuum import TERMS, pytket_counts, pytket_program
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message

NO_QNEXUS = Message(
    "Quantinuum's devices are reached through qnexus", help="in qdcc's checkout, run `pip install '.[nexus]'`"
)

_FAILED = ("CANCELLED", "DEPLETED", "ERROR", "TERMINATED")

# Quantinuum recommends pulses for qubits that wait over 0.03 s, which is a tenth of its default.
_DECOUPLING = {"apply_DD": True, "DD_threshold_times": [0.03]}
_HAS_DECOUPLING = re.compile(r"H2-\d+E?")  # the machines, and the emulators that share their compiler


class Nexus(Vendor):
    """Jobs, bills and cancelling are the same for every device. Programs, settings and results are not."""

    library = "qnexus"
    login = "run `qnx login`"
    terms = TERMS

    def __init__(self, folder: Folder, device: str, project: str, group: str | None, mitigate: bool) -> None:
        try:
            import qnexus
        except ImportError:
            raise NO_QNEXUS.error() from None
        self._qnexus = qnexus
        self._folder, self.device, self._project_name = folder, device, project
        self._group, self._mitigate = group, mitigate
        # qnexus has no call that lists a user's groups, or that says which is the default.
        self.payer = f"the Nexus group `{group}`" if group else "your default Nexus group"
        self._programs: dict[Entry, Any] = {}
        self._uploaded: dict[Entry, Any] = {}

    @cached_property
    def _project(self) -> Any:
        return self._qnexus.projects.get_or_create(name=self._project_name)

    @abstractmethod
    def _require_format(self) -> None:
        """Raise if the device does not take the folder's files."""

    @abstractmethod
    def _upload(self, entry: Entry) -> Any:
        """Upload a program that was built, and return Nexus's reference to it."""

    @abstractmethod
    def _settings(self, entry: Entry) -> dict[str, Any]:
        """Return the arguments of `start_execute_job` that depend on the device."""

    @abstractmethod
    def _counts(self, remote: Any, item: Any) -> dict[str, int]:
        """Download the result of a job's one item, and count its scored bits."""

    def prepare(self, entries: Sequence[Entry]) -> dict[Entry, Load]:
        self._require_format()
        return {entry: Load(entry.price_per_shot) for entry in entries}

    def start(self, name: str, entries: Sequence[Entry], shots: int, cap: float) -> str:
        (entry,) = entries
        if entry not in self._uploaded:
            self._uploaded[entry] = self._upload(entry)
        job = self._qnexus.start_execute_job(
            programs=[self._uploaded[entry]],
            n_shots=[shots],
            name=name,
            project=self._project,
            user_group=self._group,
            max_cost=[cap],
            **self._settings(entry),
        )
        return str(job.id)

    def find(self, job: DeviceJob) -> str | None:
        try:
            return str(self._qnexus.jobs.get(name=job.name).id)
        except self._qnexus.exceptions.ZeroMatches:
            return None

    def poll(self, job: DeviceJob) -> DeviceJob:
        """A job that was stopped, or that ended in an error, may still have shots that were paid for."""
        remote = self._qnexus.jobs.get(id=job.id)
        if (status := remote.last_status.value) not in ("COMPLETED", *_FAILED):
            return job
        (item,) = self._qnexus.jobs.results(remote, allow_incomplete=True)
        cause = f"{status}: {remote.last_message}" if status in _FAILED else "it ended early"
        if item.type == "IncompleteJobItemRef":
            return replace(
                job, failure=cause if status in _FAILED else f"{item.last_status.value}: {item.last_message}"
            )
        try:
            counts = self._counts(remote, item)
        except Exception as error:
            if status not in _FAILED or not self._means_no_result(error):  # the shots may yet be fetched
                raise
            counts = {}
        if not (taken := sum(counts.values())):
            return replace(job, failure=cause)
        failure = f"{cause}, after {taken:,} of its {job.shots:,} shots, which are kept"
        return replace(job, counts=(counts,), failure=failure if taken < job.shots else None)

    def _means_no_result(self, error: Exception) -> bool:
        """Whether Nexus answered 404 or 410. For Helios's results, qnexus has a class of error for each of these."""
        errors = self._qnexus.exceptions
        if isinstance(error, errors.ResourceFetchFailed):
            return error.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        return isinstance(error, errors.ZeroMatches | errors.DataGone)

    def bill(self, job: DeviceJob) -> float | None:
        """qnexus gives 0 for a cost that it does not know, and only emulators take shots for nothing."""
        cost = float(self._qnexus.jobs.cost(self._qnexus.jobs.get(id=job.id)))
        is_machine = self.device[-1].isdigit()
        return None if not cost and job.counts and is_machine else cost

    def cancel(self, job: DeviceJob) -> None:
        self._qnexus.jobs.cancel(self._qnexus.jobs.get(id=job.id))


class NexusH2(Nexus):
    def _require_format(self) -> None:
        self._folder.require_format("qasm", "qasm2", "pytket")

    def build(self, entries: Sequence[Entry]) -> None:
        self._programs = {entry: pytket_program(self._folder, entry) for entry in entries}

    def _upload(self, entry: Entry) -> Any:
        return self._qnexus.circuits.upload(self._programs[entry], self._project, name=entry.file)

    def _settings(self, entry: Entry) -> dict[str, Any]:
        options = _DECOUPLING if self._mitigate and _HAS_DECOUPLING.fullmatch(self.device) else None
        return {"backend_config": self._qnexus.QuantinuumConfig(device_name=self.device, compiler_options=options)}

    def _counts(self, remote: Any, item: Any) -> dict[str, int]:
        return pytket_counts(item.download_result())
