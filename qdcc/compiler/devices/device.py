"""What the pipeline needs to know of a device."""

from abc import ABC, abstractmethod

from qdcc.compiler.formats.dialect import STANDARD, Dialect
from qdcc.compiler.options import Format, Target
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Entangler, Gate


class Device(ABC):
    target: Target
    name: str
    qubits: int
    """How many a circuit can use."""
    entangler: Entangler
    can_reset: bool
    can_feed_forward: bool
    reuses_freely: bool
    """Whether a reset is so cheap that qubits are reused even in a circuit that fits."""

    @property
    def dialect(self) -> Dialect:
        return STANDARD

    @property
    def default_format(self) -> Format:
        """A format that the vendor takes for this device."""
        return "qasm"

    @property
    def capacity(self) -> str:
        """How many qubits the device has, as a clause for a message."""
        return f"{self.name} has {self.qubits}"

    @abstractmethod
    def native(self, circuit: Circuit) -> Circuit:
        """A circuit of one-qubit gates and `entangler`, in the device's own gates."""

    @abstractmethod
    def error(self, gate: Gate) -> float:
        """The published error rate of a native gate, a measurement or a reset."""

    @abstractmethod
    def duration(self, gate: Gate) -> float:
        """In the unit that `idle_error` takes."""

    @abstractmethod
    def idle_error(self, qubit: int, time: float) -> float: ...

    def hqc_per_shot(self, circuit: Circuit) -> float | None:
        return None
