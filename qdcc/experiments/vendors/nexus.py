"""Quantinuum's H2 devices and their emulators, through Nexus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from typing import Any

from qdcc.compiler.devices.quantinuum import HQC_PER_JOB, MOST_SHOTS, UNIT
from qdcc.experiments.records.folder import Entry, Folder, register_rank
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.vendors.orders import Load, Terms
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message

NO_QNEXUS = Message(
    "Quantinuum's devices are reached through qnexus", help="in qdcc's checkout, run `pip install '.[nexus]'`"
)
HELIOS = Message(
    "qdcc cannot submit to {device}, which takes only QIR or HUGR",
    help="run the folder's QIR files with qnexus, and score the result with `qdcc collect --counts`",
)

_FAILED = ("CANCELLED", "DEPLETED", "ERROR", "TERMINATED")


class Nexus(Vendor):
    library = "qnexus"
    login = "run `qnx login`"
    terms = Terms(
        unit=UNIT,
        per_job=HQC_PER_JOB,
        margin=0.1,  # the estimate is Quantinuum's own formula
        most_shots=MOST_SHOTS,
        most_circuits=1,  # Nexus bills and caps each circuit by itself, and so one failure spoils no others
    )

    def __init__(self, folder: Folder, device: str, project: str, group: str | None) -> None:
        if device.lower().startswith("helios"):
            raise HELIOS.error(device=device)
        try:
            import qnexus
        except ImportError:
            raise NO_QNEXUS.error() from None
        self._qnexus = qnexus
        self._folder, self.device, self._project_name = folder, device, project
        self._group = group
        # qnexus has no call that lists a user's groups, or that says which is the default.
        self.payer = f"the Nexus group `{group}`" if group else "your default Nexus group"
        self._circuits: dict[Entry, Any] = {}
        self._uploaded: dict[Entry, Any] = {}

    @cached_property
    def _project(self) -> Any:
        return self._qnexus.projects.get_or_create(name=self._project_name)

    def prepare(self, entries: Sequence[Entry]) -> dict[Entry, Load]:
        self._folder.require_format("qasm", "qasm2", "pytket")
        return {entry: Load(entry.price_per_shot) for entry in entries}

    def build(self, entries: Sequence[Entry]) -> None:
        self._circuits = {entry: self._folder.pytket_circuit(entry) for entry in entries}

    def start(self, name: str, entries: Sequence[Entry], shots: int, cap: float) -> str:
        (entry,), qnexus = entries, self._qnexus
        if entry not in self._uploaded:
            self._uploaded[entry] = qnexus.circuits.upload(self._circuits[entry], self._project, name=entry.file)
        job = qnexus.start_execute_job(
            programs=[self._uploaded[entry]],
            n_shots=[shots],
            backend_config=qnexus.QuantinuumConfig(device_name=self.device),
            name=name,
            project=self._project,
            user_group=self._group,
            max_cost=[cap],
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
            counts = _counts(item.download_result())
        except self._qnexus.exceptions.ResourceFetchFailed as error:
            # Only these answers say that there is no result. After any other, the shots may yet be fetched.
            if status not in _FAILED or error.status_code not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise
            counts = {}
        if not (taken := sum(counts.values())):
            return replace(job, failure=cause)
        failure = f"{cause}, after {taken:,} of its {job.shots:,} shots, which are kept"
        return replace(job, counts=(counts,), failure=failure if taken < job.shots else None)

    def bill(self, job: DeviceJob) -> float | None:
        """qnexus gives 0 for a cost that it does not know, and only emulators take shots for nothing."""
        cost = float(self._qnexus.jobs.cost(self._qnexus.jobs.get(id=job.id)))
        is_machine = self.device[-1].isdigit()
        return None if not cost and job.counts and is_machine else cost

    def cancel(self, job: DeviceJob) -> None:
        self._qnexus.jobs.cancel(self._qnexus.jobs.get(id=job.id))


def _counts(result: Any) -> dict[str, int]:
    if not result.contains_measured_results:
        return {}
    scored = [bit for bit in result.c_bits if bit.reg_name.startswith(("c", "out"))]
    scored.sort(key=lambda bit: (register_rank(bit.reg_name), bit.index[0]))
    return {"".join(map(str, bits)): int(n) for bits, n in result.get_counts(scored).items()}
