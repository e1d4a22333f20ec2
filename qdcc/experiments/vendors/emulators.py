"""Rehearsals on Quantinuum's own emulators, which run on this computer without noise: PECOS and Selene."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.vendors.orders import Load
from qdcc.experiments.vendors.quantinuum import (
    TERMS,
    QirProgram,
    ScoredBits,
    pytket_counts,
    pytket_program,
    require_helios_qir,
)
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message

NO_EMULATOR = Message(
    "{machine} is rehearsed on Quantinuum's emulator {library}, which is not installed",
    note="PECOS and Selene cannot share an environment, and `qdcc run` simulates either device without them",
    help="in qdcc's checkout, run `pip install '.[{extra}]'`",
)
TOO_WIDE = Message(
    "nothing was rehearsed, because `{file}` has {qubits} qubits, and {library} is given {most} at most",
    help="compile with `--max-qubits {most}`, or simulate the program with `qdcc run`",
)

_MOST_QUBITS = 26  # whose state vector takes 1 GB


class Emulator(Vendor):
    """Jobs are recorded under a name such as `H2-2-pecos`, which no device of Nexus has."""

    terms = TERMS
    is_local = True
    modules: tuple[str, ...]
    """Those that its extra installs."""

    def __init__(self, folder: Folder, machine: str) -> None:
        if not all(map(find_spec, self.modules)):
            raise NO_EMULATOR.error(machine=machine, library=self.library, extra=self.library.lower())
        self._folder, self._machine = folder, machine
        self.device = self.name_for(machine)
        self._programs: dict[Entry, Any] = {}
        self._started: dict[str, Entry] = {}

    @classmethod
    def name_for(cls, machine: str) -> str:
        return f"{machine}-{cls.library.lower()}"

    @abstractmethod
    def _read(self, entry: Entry) -> tuple[Any, int]:
        """Return the program as Nexus would be sent it, and the number of its qubits."""

    @abstractmethod
    def _run(self, entry: Entry, shots: int) -> dict[str, int]:
        """Return the counts of the scored bits."""

    def prepare(self, entries: Sequence[Entry]) -> dict[Entry, Load]:
        for entry in entries:
            self._programs[entry], qubits = self._read(entry)
            if qubits > _MOST_QUBITS:
                raise TOO_WIDE.error(file=entry.file, qubits=qubits, library=self.library, most=_MOST_QUBITS)
        return {entry: Load(entry.price_per_shot) for entry in entries}

    def start(self, name: str, entries: Sequence[Entry], shots: int, cap: float) -> str:
        (self._started[name],) = entries
        return name

    def find(self, job: DeviceJob) -> str | None:
        return job.name if job.name in self._started else None

    def poll(self, job: DeviceJob) -> DeviceJob:
        """The shots are taken here. If the emulator fails, the job stays pending, and the next call forgets it."""
        return replace(job, counts=(self._run(self._started.pop(job.name), job.shots),))

    def bill(self, job: DeviceJob) -> float | None:
        return 0

    def cancel(self, job: DeviceJob) -> None:
        self._started.pop(job.name, None)

    @property
    def advice(self) -> str:
        return "`qdcc run` simulates the program without this emulator"


class Pecos(Emulator):
    """H2's emulator."""

    library = "PECOS"
    modules = ("pytket_pecos",)

    def _read(self, entry: Entry) -> tuple[Any, int]:
        circuit = pytket_program(self._folder, entry)
        return circuit, circuit.n_qubits

    def build(self, entries: Sequence[Entry]) -> None:
        from pytket.extensions.quantinuum.backends.api_wrappers import QuantinuumAPIOffline
        from pytket.extensions.quantinuum.backends.quantinuum import QuantinuumBackend

        offline: Any = QuantinuumAPIOffline()  # the parameter's annotation names only its subclass
        self._backend = QuantinuumBackend(f"{self._machine}LE", api_handler=offline)
        for entry in entries:
            for predicate in self._backend.required_predicates:
                if not predicate.verify(self._programs[entry]):
                    raise ValueError(f"`{entry.file}` fails {self._machine}'s {predicate}")

    def _run(self, entry: Entry, shots: int) -> dict[str, int]:
        return pytket_counts(self._backend.run_circuit(self._programs[entry], n_shots=shots))


class Selene(Emulator):
    """Helios's emulator, behind qir-qis, which is Helios's own validator and compiler of QIR."""

    library = "Selene"
    modules = ("selene_sim", "qir_qis")

    def _read(self, entry: Entry) -> tuple[Any, int]:
        require_helios_qir(self._folder)
        program = QirProgram.of(self._folder, entry)
        return program, program.qubits

    def build(self, entries: Sequence[Entry]) -> None:
        from qir_qis import validate_qir

        for entry in entries:
            validate_qir(self._programs[entry].bitcode)

    def _run(self, entry: Entry, shots: int) -> dict[str, int]:
        from qir_qis import qir_to_qis
        from selene_sim import BitcodeString, Quest, build

        program = self._programs[entry]
        with TemporaryDirectory(prefix="qdcc-") as scratch:
            runner = build(BitcodeString(qir_to_qis(program.bitcode, target="native")), build_dir=Path(scratch))
            return ScoredBits.of(entry).counts(runner.run_shots(Quest(), n_qubits=program.qubits, n_shots=shots))
