"""Programs for a device that charges a fee for each: circuits in turn, with resets between."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import fsum

from qdcc.compiler.compiled import CompiledCircuit
from qdcc.compiler.cost import cost_of
from qdcc.compiler.devices.device import Device, Price
from qdcc.compiler.formats.registers import bit_count
from qdcc.experiments.stitching.joining import joined
from qdcc.experiments.stitching.packing import Item, Layout, Packer
from qdcc.experiments.stitching.programs import Job, Part, Programs, StitchedProgram, portions

_UNLIMITED = 1 << 53  # shots; a float holds every whole number up to this

_GATES_WORTH_A_FEE = 8_000  # a program that is shorter by so many gates is worth one more fee in further shots


class InTurn:
    """Circuits are named by their index. Without a price list, each shot costs 1 and there is no fee."""

    def __init__(self, circuits: Sequence[CompiledCircuit]) -> None:
        self._device = circuits[0].device if circuits else None
        self._circuits = [_without_idle_qubits(compiled) for compiled in circuits]
        self._prices = [compiled.cost.price or Price("shots", 1) for compiled in self._circuits]
        self.unit = self._prices[0].unit if circuits else "shots"
        self.fee = min((price.per_job for price in self._prices), default=0)

    def per_shot(self, is_stitched: bool) -> list[float]:
        return [price.per_shot for price in self._prices]

    def apart(self, wanted: Mapping[int, int]) -> Programs:
        jobs = []
        for index, count in wanted.items():
            price, parts = self._prices[index], (Part(self._circuits[index]),)
            for shots, times in portions(count, price.most_shots):
                jobs.append(Job((StitchedProgram(parts, shots, price.of(shots)),), times))
        return Programs(jobs)

    def stitched(self, wanted: Mapping[int, int]) -> Programs | None:
        """None if the device cannot reset a qubit, or has no price to save on."""
        device = self._device
        if not (device and device.can_reset and self._circuits[0].cost.price):
            return None
        layouts = self._packer.layouts(wanted)
        return Programs(Job((self._program(layout, device),), layout.times) for layout in layouts)

    @cached_property
    def _packer(self) -> Packer:
        assert self._device
        items, scratch = [], 0
        for compiled, price in zip(self._circuits, self._prices, strict=True):
            circuit = compiled.circuit
            resets = compiled.cost.qubits
            items.append(Item(max(1, circuit.scored), max(1, len(circuit.gates) + resets), price.per_shot))
            scratch = max(scratch, bit_count(circuit) - circuit.scored)
        most_shots = min(price.most_shots or _UNLIMITED for price in self._prices)
        most_bits = max(1, self._device.most_bits - scratch)
        return Packer(items, most_bits, self._device.most_gates, most_shots, self.fee, self.fee / _GATES_WORTH_A_FEE)

    def _program(self, layout: Layout, device: Device) -> StitchedProgram:
        repeats = sorted(layout.repeats.items())
        parts = tuple(Part(self._circuits[index], count) for index, count in repeats)
        if device.has_additive_price:
            per_shot = fsum(self._prices[index].per_shot * count for index, count in repeats)
            return StitchedProgram(parts, layout.shots, self.fee + layout.shots * per_shot)
        # Any other price list may depend on anything, so it is shown the whole circuit.
        circuits = [part.compiled.circuit for part in parts for _ in range(part.repeats)]
        price = device.price(joined(circuits) if len(circuits) > 1 else circuits[0])
        assert price
        return StitchedProgram(parts, layout.shots, price.of(layout.shots))


def _without_idle_qubits(compiled: CompiledCircuit) -> CompiledCircuit:
    """An idle qubit is billed, but would not be reset between circuits, and so their prices would not add up."""
    device = compiled.device
    if not (device and device.has_additive_price) or device.couplers or compiled.cost.qubits == compiled.circuit.qubits:
        return compiled
    circuit = compiled.circuit.compacted()
    return replace(compiled, circuit=circuit, cost=cost_of(circuit, device))
