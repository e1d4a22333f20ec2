"""The result of compiling: circuits with their costs, in any format."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from qdcc.compiler.cost import Baseline, Cost
from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.qasm import parameters_of, qasm2, qasm3
from qdcc.compiler.formats.registers import Registers
from qdcc.compiler.output_folder import MANIFEST as MANIFEST
from qdcc.compiler.output_folder import write_folder
from qdcc.exact.results import NOTEBOOK_ROWS, html_table
from qdcc.ir.circuit import Circuit
from qdcc.ir.scoring import Scoring
from qdcc.support.diagnostics import UsageError, counted
from qdcc.support.files import StrPath, json_bytes
from qdcc.support.options import Format

if TYPE_CHECKING:
    import pytket
    import qiskit

SUFFIXES = {"qasm": "qasm", "qasm2": "qasm", "qasm3": "qasm", "pytket": "tket.json", "qpy": "qpy", "qir": "ll"}


@dataclass(frozen=True)
class CompiledCircuit:
    """The circuit for one label of one task."""

    task: str
    label: str
    stem: str
    """A safe file name, without its suffix."""
    circuit: Circuit
    device: Device | None
    cost: Cost
    unoptimised: Baseline
    symbolic: bool = False
    pass_chance: float | None = None
    """For a discourse, the chance that a shot counts, if it was quick to work out."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"<CompiledCircuit for {self.label!r} of {self.task!r}: {self.cost}>")

    def _repr_svg_(self) -> str | None:
        from qdcc.views.drawing.views import notebook_svg

        return notebook_svg(self)

    def qasm(self, version: Literal[2, 3] | None = None) -> str:
        """By default OpenQASM 3 for IBM and for symbolic angles, and otherwise OpenQASM 2."""
        is_ibm = self.device is not None and self.device.target == "ibm"
        if version == 3 or (version is None and (is_ibm or self.symbolic)):
            return qasm3(self.circuit, self.device)
        if self.symbolic:
            raise UsageError("OpenQASM 2 has no parameters, so symbolic angles need OpenQASM 3")
        return qasm2(self.circuit, self.device)

    def to_pytket(self) -> pytket.Circuit:
        from qdcc.compiler.formats.tket import to_pytket

        return to_pytket(self.circuit, self.device)

    def to_qiskit(self) -> qiskit.QuantumCircuit:
        from qdcc.compiler.formats.qpy import to_qiskit

        return to_qiskit(self.circuit, self.device)

    @property
    def default_format(self) -> Format:
        return self.device.default_format if self.device else "qasm"

    def to_bytes(self, format: Format | None = None) -> bytes:
        """The circuit's file. By default it is in a format that the device takes: QIR for Helios, and else OpenQASM."""
        match format := format or self.default_format:
            case "qasm" | "qasm2" | "qasm3":
                return self.qasm(None if format == "qasm" else 2 if format == "qasm2" else 3).encode()
            case "pytket":
                return json_bytes(self.to_pytket().to_dict())
            case "qpy":
                from qdcc.compiler.formats.qpy import qpy_bytes

                return qpy_bytes(self.circuit, self.device)
            case "qir" if self.symbolic or (self.device and self.device.target == "ibm"):
                raise UsageError("QIR needs numeric angles, and the target `quantinuum` or `logical`")
            case "qir":
                from qdcc.compiler.formats.tket import qir

                return qir(self.circuit, self.device).encode()
        raise UsageError(f"there is no format `{format}`")

    def describe(self) -> dict[str, Any]:
        """This circuit's entry in the manifest."""
        readout = self.circuit.readout
        registers = Registers(self.circuit, self.device)
        sizes = {name: registers.sizes[name] for name in registers.scored}
        return {
            "task": self.task,
            "label": self.label,
            **{name: value for name, value in asdict(self.cost).items() if value is not None},
            **({"hqc_1000_shots": hqc} if (hqc := self.cost.hqc(1000)) else {}),
            "unoptimised": self.unoptimised._asdict(),
            "readout": {"kind": readout.value, "registers": registers.tested, "sizes": sizes, "score": readout.rule},
            **({"pass_chance": chance, "shots_per_pass": 1 / chance} if (chance := self.pass_chance) else {}),
            **({"parameters": [f"p{index}" for index in parameters_of(self.circuit)]} if self.symbolic else {}),
        }


@dataclass(frozen=True)
class Compilation:
    """Iterate over it, or look a circuit up by `[task, label]`."""

    circuits: tuple[CompiledCircuit, ...]
    options: Mapping[str, object]
    expects: Mapping[str, str]
    """The expected label of each task that has one."""
    parameters: Sequence[tuple[str, int]] = ()
    """The symbolic parameter `p{i}` is the angle `parameters[i]`: a word's key and an index, as in a weights file."""
    scorings: Mapping[str, Scoring] = field(default_factory=dict)
    """For each discourse, bag and `resolve`, how its circuits' outcomes become its scores."""

    def __iter__(self) -> Iterator[CompiledCircuit]:
        return iter(self.circuits)

    def __len__(self) -> int:
        return len(self.circuits)

    def __getitem__(self, key: tuple[str, str]) -> CompiledCircuit:
        for compiled in self.circuits:
            if (compiled.task, compiled.label) == key:
                return compiled
        raise KeyError(key)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"<Compilation of {counted(len(self), 'circuit')}>")

    def _repr_html_(self) -> str:
        return self.costs_html(NOTEBOOK_ROWS)

    def costs_html(self, most: int) -> str:
        """A table of the first circuits' costs, with the columns that the target has."""
        shown = self.circuits[:most]
        columns: dict[str, tuple[str, list[float | None]]] = {
            "qubits": (",", [c.cost.qubits for c in shown]),
            "2q gates": (",", [c.cost.two_qubit_gates for c in shown]),
            "2q depth": (",", [c.cost.two_qubit_depth for c in shown]),
            "HQC/1000 shots": (",.1f", [c.cost.hqc(1000) for c in shown]),
            "fidelity": (".3f", [c.cost.fidelity for c in shown]),
            "pass chance": (".3g", [c.pass_chance for c in shown]),
            "unoptimised qubits": (",", [c.unoptimised.qubits for c in shown]),
            "unoptimised 2q gates": (",", [c.unoptimised.two_qubit_gates for c in shown]),
        }
        cells = {
            name: ["" if value is None else format(value, form) for value in values]
            for name, (form, values) in columns.items()
            if any(value is not None for value in values)
        }
        rows = [[c.task, c.label, *own] for c, *own in zip(shown, *cells.values(), strict=True)]
        return html_table(["task", "label", *cells], rows + [[f"and {len(self) - most:,} more"]] * (len(self) > most))

    def manifest(self) -> dict[str, Any]:
        """The manifest, without the files that `write` adds to it."""
        parameters = {f"p{i}": {"word": key, "index": index} for i, (key, index) in enumerate(self.parameters)}
        return {
            "qdcc_manifest": 1,
            **self.options,
            **({"parameters": parameters} if parameters else {}),
            "circuits": [compiled.describe() for compiled in self.circuits],
            "expects": dict(self.expects),
            **({"scoring": {task: own._asdict() for task, own in self.scorings.items()}} if self.scorings else {}),
        }

    def write(self, folder: StrPath, format: Format | None = None) -> dict[str, Any]:
        """Write a file for each circuit and then the manifest, which is returned. A failure changes no old file.

        If device jobs were sent for circuits that these replace, those are kept in the subfolder `manifest["earlier"]`.
        """
        format = format or (self.circuits[0].default_format if self.circuits else "qasm")
        manifest = self.manifest()
        manifest["format"] = format
        files = []
        for compiled, entry in zip(self.circuits, manifest["circuits"], strict=True):
            content = compiled.to_bytes(format)
            entry |= {"file": f"{compiled.stem}.{SUFFIXES[format]}", "sha256": sha256(content).hexdigest()}
            files.append((Path(folder, entry["file"]), content))
        return dict(write_folder(Path(folder), files, manifest))
