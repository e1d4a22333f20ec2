"""Classical wires, each from a measurement to the gates that its bit conditions.

A wire runs in a lane below the qubit that was measured, so it passes between the gates and never through one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qdcc.ir.gates import Gate


class ClassicalWire(NamedTuple):
    """Gates go by their indices in the circuit."""

    bit: int
    qubit: int
    measurement: int
    readers: tuple[int, ...]


def wires_of(gates: Sequence[Gate]) -> list[ClassicalWire]:
    """A wire for each measurement that some gate waits for. A bit that is measured into again starts a new wire."""
    latest: dict[int, int] = {}
    readers: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, gate in enumerate(gates):
        if gate.bit is None:
            continue
        if gate.name == "measure":
            latest[gate.bit] = index
        elif gate.bit in latest:
            readers[latest[gate.bit], gate.bit].append(index)
    return [
        ClassicalWire(bit, gates[measurement].qubits[0], measurement, tuple(own))
        for (measurement, bit), own in sorted(readers.items())
    ]


def lanes_of(wires: Iterable[ClassicalWire], column_of: Sequence[int]) -> dict[ClassicalWire, int]:
    """Give each wire, in order of measurement, the first lane below its qubit that is free by then."""
    ends: defaultdict[int, list[int]] = defaultdict(list)  # by qubit, the last column of each lane
    lanes = {}
    for wire in wires:
        own, start, end = ends[wire.qubit], column_of[wire.measurement], column_of[wire.readers[-1]]
        lanes[wire] = lane = next((lane for lane, last in enumerate(own) if last < start), len(own))
        own[lane : lane + 1] = [end]
    return lanes
