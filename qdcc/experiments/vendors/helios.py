"""Helios and its hosted emulators, through Nexus. They take QIR, and give each register as an integer."""

import json
from collections.abc import Sequence
from typing import Any

from qdcc.experiments.records.folder import Entry
from qdcc.experiments.vendors.nexus import Nexus
from qdcc.experiments.vendors.quantinuum import QirProgram, ScoredBits, require_helios_qir

_INTEGER_OUTPUT = "USER:INT:"  # what a raw result puts before a register's name, as against the runtime's metrics


class NexusHelios(Nexus):
    """A job's description holds the number of its scored bits, so it can be read after its folder has changed."""

    def _require_format(self) -> None:
        require_helios_qir(self._folder)

    def build(self, entries: Sequence[Entry]) -> None:
        self._programs = {entry: QirProgram.of(self._folder, entry) for entry in entries}

    def _upload(self, entry: Entry) -> Any:
        return self._qnexus.qir.upload(qir=self._programs[entry].bitcode, name=entry.file, project=self._project)

    def _settings(self, entry: Entry) -> dict[str, Any]:
        settings: dict[str, Any] = {"description": json.dumps(ScoredBits.of(entry)._asdict())}
        emulator = None
        if self.device.endswith(("E", "E-lite")):
            emulator = self._qnexus.models.HeliosEmulatorConfig()
            settings["n_qubits"] = [self._programs[entry].qubits]
        settings["backend_config"] = self._qnexus.HeliosConfig(system_name=self.device, emulator_config=emulator)
        return settings

    def _counts(self, remote: Any, item: Any) -> dict[str, int]:
        # In the default version, qnexus repeats the earlier chunks of a long result.
        result = item.download_result(version=self._qnexus.models.references.ResultVersions.RAW)
        scored = ScoredBits(**json.loads(remote.annotations.description))
        counts = scored.counts((shot.entries for shot in result.results), _INTEGER_OUTPUT)
        if result.results and not counts and remote.last_status.value == "COMPLETED":
            # These shots were paid for, so the job must stay open and not count as failed.
            raise ValueError("no shot of the result holds every scored register")
        return counts
