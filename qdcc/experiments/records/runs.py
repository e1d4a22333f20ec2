"""Everything that a folder has on record: its own jobs, and its runs with their rounds.

manifest.json, jobs.json      the circuits, and the jobs that ran them one by one
run-1/run.json                the device, the circuits and what was approved
run-1/manifest.json           a copy, so that the run can be scored even after a later compile
run-1/round-1/round.json      the layout of the programs beside it
run-1/round-1/jobs.json       their jobs
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from qdcc.compiler.output_folder import MANIFEST
from qdcc.experiments.records.folder import Entry, Folder, read_folder
from qdcc.experiments.records.ledger import LEDGER, DeviceJob, Ledger
from qdcc.experiments.records.rounds import DAMAGED, Layout, read_round, write_round
from qdcc.support.files import json_bytes, read_json, write_files

if TYPE_CHECKING:
    from qdcc.experiments.stitching.programs import Programs

RUN = "run.json"
_FORMAT = 1


@dataclass(frozen=True)
class Dispatch:
    """Files that jobs are sent from, with the ledger of those jobs: a folder's own circuits, or a round's programs."""

    folder: Folder
    ledger: Ledger
    layout: Layout | None = None

    def unstitched(self, job: DeviceJob) -> DeviceJob:
        return self.layout.unstitched(job) if self.layout else job

    def jobs(self, device: str | None = None) -> list[DeviceJob]:
        """The jobs in terms of the compiled circuits. The ledger has them, by the same names, as they were sent."""
        return [self.unstitched(job) for job in self.ledger.jobs(device)]

    def jobs_for(self, entries: Sequence[Entry], device: str | None = None) -> list[DeviceJob]:
        keys = {entry.key for entry in entries}
        return [job for job in self.jobs(device) if not keys.isdisjoint(job.circuits)]

    def as_sent(self, jobs: Sequence[DeviceJob]) -> list[DeviceJob]:
        return [self.ledger[job.name] for job in jobs]

    def unsent(self) -> dict[Entry, int]:
        """The shots of a round's programs that no job was sent for, because qdcc stopped before it got to them."""
        assert self.layout
        return owed_shots(self.layout.shots, self.ledger.jobs(), retry=False)


@dataclass(frozen=True)
class Mandate:
    """What a run is for, and what its user has said."""

    device: str
    circuits: tuple[str, ...]
    """Their keys."""
    is_planned: bool
    """Whether shots are chosen from earlier counts. If not, the rounds are stitched programs for fixed shots."""
    budget: float = 0
    """The total that was last approved."""
    payer: str | None = None
    """Who that was to be billed to."""
    is_over: bool = False
    """Whether the planner, when it was last asked, wanted no further round."""
    is_cancelled: bool = False


@dataclass
class Run:
    """A run is on disk from its first `save`. Each change is on disk when its method returns."""

    path: Path
    mandate: Mandate
    circuits: Folder
    written: dict[Path, Dispatch] = field(default_factory=dict)

    @property
    def rounds(self) -> list[Dispatch]:
        """The rounds that have a job on record."""
        return [dispatch for dispatch in self.written.values() if dispatch.ledger.jobs()]

    def jobs(self) -> list[DeviceJob]:
        return [job for dispatch in self.rounds for job in dispatch.jobs()]

    def save(self, mandate: Mandate) -> None:
        files = [(self.path / RUN, json_bytes({"qdcc_run": _FORMAT, **vars(mandate)}))]
        if not (self.path / RUN).exists():
            files.insert(0, (self.path / MANIFEST, (self.circuits.path / MANIFEST).read_bytes()))
        write_files(files)
        self.mandate = mandate

    def add_round(self, programs: "Programs") -> Dispatch:
        """Write the next round. It takes the place of one that was written but never got a job."""
        self.save(self.mandate)
        paths = (self.path / f"round-{number}" for number in count(1))
        path = next(path for path in paths if not Ledger(path).jobs())
        for stale in path.glob("program-*"):
            stale.unlink()
        layout = write_round(path, programs, self.circuits)
        self.written[path] = Dispatch(layout.folder, Ledger(path), layout)
        return self.written[path]


@dataclass(frozen=True)
class Records:
    own: Dispatch
    runs: list[Run]

    @property
    def folder(self) -> Folder:
        return self.own.folder

    @property
    def dispatches(self) -> list[Dispatch]:
        return [self.own, *(dispatch for run in self.runs for dispatch in run.rounds)]

    def jobs(self, device: str | None = None) -> list[DeviceJob]:
        return [job for dispatch in self.dispatches for job in dispatch.jobs(device)]

    def jobs_for(self, entries: Sequence[Entry], device: str | None = None) -> list[DeviceJob]:
        return [job for dispatch in self.dispatches for job in dispatch.jobs_for(entries, device)]

    def run_for(self, entries: Sequence[Entry], device: str, is_planned: bool) -> Run:
        """The run of just these circuits on this device, which is a new one if there is none yet."""
        wanted = Mandate(device, tuple(sorted(entry.key for entry in entries)), is_planned)
        for run in self.runs:
            if Mandate(run.mandate.device, run.mandate.circuits, run.mandate.is_planned) == wanted:
                return run
        paths = (self.folder.path / f"run-{number}" for number in count(1))
        self.runs.append(run := Run(next(path for path in paths if not path.exists()), wanted, self.folder))
        return run


def is_run(path: Path) -> bool:
    return (path / RUN).is_file()


def read_records(path: Path, ledger: Ledger) -> Records:
    """Read a folder of circuits, or a run's own folder, whose lock is held."""
    circuits = read_folder(path)
    runs = [path] if is_run(path) else _numbered(path, "run", RUN)
    return Records(Dispatch(circuits, _without_lost_jobs(ledger)), [_read_run(run, circuits) for run in runs])


def owed_shots(wanted: Mapping[Entry, int], earlier: Sequence[DeviceJob], retry: bool) -> dict[Entry, int]:
    """The shots that each circuit lacks, after those of the `earlier` jobs."""
    ordered: Counter[str] = Counter()
    for job in earlier:
        ordered.update(job.credited(retry))
    return {entry: shots - ordered[entry.key] for entry, shots in wanted.items() if ordered[entry.key] < shots}


def has_jobs(path: Path) -> bool:
    """Whether any job is on record in a folder, or in one of its runs."""
    return any(Ledger(record.parent).jobs() for record in (path / LEDGER, *path.glob(f"run-*/round-*/{LEDGER}")))


def _numbered(path: Path, stem: str, record: str) -> list[Path]:
    """The subfolders `stem-1`, `stem-2`, … that hold a file of this name, in order."""
    found = [file.parent for file in path.glob(f"{stem}-*/{record}") if re.fullmatch(rf"{stem}-\d+", file.parent.name)]
    return sorted(found, key=lambda folder: int(folder.name.removeprefix(f"{stem}-")))


def _read_run(path: Path, circuits: Folder) -> Run:
    run = Run(path, _read_mandate(path / RUN), circuits)
    for folder in _numbered(path, "round", LEDGER):
        if (ledger := _without_lost_jobs(Ledger(folder))).jobs():
            layout = read_round(folder)
            if not all(key in layout.places for job in ledger.jobs() for key in job.circuits):
                raise DAMAGED.error(path=ledger.path)
            run.written[folder] = Dispatch(layout.folder, ledger, layout)
    return run


def _read_mandate(path: Path) -> Mandate:
    document = read_json(path)
    try:
        if document.pop("qdcc_run") != _FORMAT:
            raise ValueError
        mandate = Mandate(**document)
        return replace(mandate, circuits=tuple(map(str, mandate.circuits)), budget=float(mandate.budget))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise DAMAGED.error(path=path) from None


def _without_lost_jobs(ledger: Ledger) -> Ledger:
    """A local job is over before the lock is given up, so one that is not was lost with its process. It was free."""
    for job in ledger.jobs():
        if job.is_local and job.is_pending:
            ledger.forget(job)
    return ledger
