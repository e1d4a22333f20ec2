"""What differs from one device to another in the way that a circuit is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

PYTKET_REGISTER_WIDTH = 32
"""The widest register that pytket reads by default."""

NodeName = tuple[str, tuple[int, ...]]
"""The register and the index by which pytket names a qubit."""


@dataclass(frozen=True)
class Qasm2Library:
    """A vendor's own include file for OpenQASM 2. It has all the device's gates, and lets a gate depend on one bit."""

    file: str
    names: Mapping[str, str]
    """Its name for each gate that it spells differently."""


@dataclass(frozen=True)
class QirRuntime:
    """What a device's runtime takes of QIR."""

    has_native_gates: bool = False
    """Whether it takes the device's own gates. Otherwise they are rewritten in a few that every runtime has."""
    has_phased_x: bool = True
    names: Mapping[str, str] = field(default_factory=dict)
    """Its name for each function that it spells differently."""


@dataclass(frozen=True)
class Dialect:
    """The defaults suit a device on which any two qubits can meet."""

    qasm_version: Literal[2, 3] = 2
    """The version to write when none is asked for, if it can hold the circuit."""
    qasm2_library: Qasm2Library | None = None
    """None stands for the standard `qelib1.inc`."""
    physical_qubits: bool = False
    """Whether qubit 3 is the device's own: `$3` in OpenQASM 3, and a node in pytket."""
    register_width: int | None = PYTKET_REGISTER_WIDTH
    """The most tested bits in one register, or None if they all go into one."""
    qir: QirRuntime | None = field(default_factory=QirRuntime)
    """None if the device takes no QIR."""
    pytket_nodes: tuple[NodeName, ...] = ()
    """The name of each qubit in pytket, if the device has names of its own."""
    pytket_has_one_register: bool = False
    """Whether a pytket circuit must keep all its bits in `c`."""
    qiskit_gates: Mapping[str, Any] = field(default_factory=dict)
    """A Qiskit backend's own operations that Qiskit's library lacks, by name."""


STANDARD = Dialect()
ON_A_LATTICE = Dialect(qasm_version=3, physical_qubits=True, register_width=None, qir=None)


class Destination(Protocol):
    """All that a writer knows of a device."""

    @property
    def dialect(self) -> Dialect: ...


def dialect_of(device: Destination | None) -> Dialect:
    return STANDARD if device is None else device.dialect
