"""Quantinuum's trapped-ion devices: every pair of qubits interacts, by any angle, and reset is cheap."""

from collections import Counter
from dataclasses import dataclass
from math import pi

from qdcc.compiler.devices.calibration import snapshot_name, snapshots
from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.dialect import Dialect, Qasm2Library, QirRuntime
from qdcc.compiler.options import Format
from qdcc.compiler.passes.rebase import rebase
from qdcc.compiler.synthesis.one_qubit import wrapped
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import UsageError, listed

HQC_PER_JOB = 5
MOST_SHOTS = 10_000

_HQSLIB = Qasm2Library("hqslib1.inc", {"phased_x": "U1q", "rzz": "RZZ"})
_H2 = Dialect(qasm2_library=_HQSLIB, qir=QirRuntime(has_native_gates=True))
# Helios's runtime lacks PhasedX, and has the newer name for reading a result.
_NEWER_NAMES = {"__quantum__qis__read_result__body": "__quantum__rt__read_result"}
_HELIOS = Dialect(qasm2_library=_HQSLIB, qir=QirRuntime(has_native_gates=True, has_phased_x=False, names=_NEWER_NAMES))


@dataclass(frozen=True)
class Quantinuum(Device):
    name: str
    qubits: int
    one_qubit_error: float
    two_qubit_error: float
    spam_error: float
    """Of preparing and then measuring a qubit."""
    memory_error: float
    """Of one qubit, for each layer of two-qubit gates that it waits through."""

    target = "quantinuum"
    entangler = "rzz"
    can_reset = True
    can_feed_forward = True
    reuses_freely = True

    @property
    def dialect(self) -> Dialect:
        return _HELIOS if self.name.startswith("Helios") else _H2

    @property
    def default_format(self) -> Format:
        return "qir" if self.name.startswith("Helios") else "qasm"  # Helios takes no OpenQASM

    def native(self, circuit: Circuit) -> Circuit:
        return rebase(circuit, _phased_x)

    def error(self, gate: Gate) -> float:
        if len(gate.qubits) == 2:
            return self.two_qubit_error
        return self.one_qubit_error if gate.name == "phased_x" else self.spam_error * (gate.name == "measure")

    def duration(self, gate: Gate) -> float:
        return len(gate.qubits) - 1  # moving ions into pairs takes far longer than any gate

    def idle_error(self, qubit: int, time: float) -> float:
        return 1 - float((1 - self.memory_error) ** time)

    def hqc_per_shot(self, circuit: Circuit) -> float:
        counts = Counter([gate.name for gate in circuit.gates])
        spam = circuit.qubits + counts["measure"] + counts["reset"]
        return (counts["phased_x"] + 10 * counts["rzz"] + 5 * spam) / 5000


def _phased_x(qubit: int, theta: float, lam: float | None) -> tuple[list[Gate], float]:
    """PhasedX(θ, φ) is Rz(φ - π/2) Ry(θ) Rz(π/2 - φ)."""
    lam = lam or 0.0
    return [Gate("phased_x", (qubit,), (theta, wrapped(pi / 2 - lam)))], -lam


# H2: the noise specifications in pytket-quantinuum's offline API. Helios: arXiv:2511.05465, table II.
_DEVICES = (
    Quantinuum("H2-1", 56, 1.89e-5, 1.05e-3, 9.95e-4, 2.03e-4),
    Quantinuum("H2-2", 56, 2.8e-5, 8.3e-4, 9.35e-4, 1.2e-4),
    Quantinuum("Helios-1", 98, 2.5e-5, 7.9e-4, 4.8e-4, 5e-4),
)


def quantinuum_name(name: str) -> str:
    """As Quantinuum spells it. A name that is not known here, such as an emulator's, is left alone."""
    known = {"h2": "H2-2", "helios": "Helios-1"} | {device.name.lower(): device.name for device in _DEVICES}
    return known.get(name.lower(), name)


def quantinuum_device(name: str = "H2-2") -> Quantinuum:
    for device in _DEVICES:
        if device.name == quantinuum_name(name):
            return device
    if snapshot_name(name) in snapshots():
        raise UsageError(f"`{name}` is one of IBM's devices, so it needs `--target ibm`")
    raise UsageError(f"Quantinuum has no device `{name}`; it has {listed(device.name for device in _DEVICES)}")
