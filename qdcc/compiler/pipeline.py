"""The passes, in order, for each level and kind of device."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.lattice import Lattice
from qdcc.compiler.options import DEFAULT_LEVEL, FeedForward, Reuse
from qdcc.compiler.passes.chains import chains
from qdcc.compiler.passes.channels import fit_that_pays, synthesise_channels
from qdcc.compiler.passes.expand import expand
from qdcc.compiler.passes.feed_forward import feed_forward, recycle_bits
from qdcc.compiler.passes.fold import fold
from qdcc.compiler.passes.fuse import fuse
from qdcc.compiler.passes.gate_cone import gate_cone
from qdcc.compiler.passes.group import group
from qdcc.compiler.passes.narrow import narrow
from qdcc.compiler.passes.synthesise import as_blocks, separate, synthesise
from qdcc.compiler.passes.untangle import untangle
from qdcc.compiler.routing.blocks import pays_on_a_line, route_blocks
from qdcc.compiler.routing.sabre import sabre
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.compiler.width import WidthPolicy, is_better
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.rewrites.cancel import cancel
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.ir.rewrites.rewire import rewire
from qdcc.support.diagnostics import QdccError, UsageError

Stage = tuple[str, Diagram | Circuit]
Stages = Generator[Stage, None, Circuit]


@dataclass(frozen=True)
class Pipeline:
    embedding: Embedding
    device: Device | None
    """None for the target `logical`."""
    level: int = DEFAULT_LEVEL
    reuse: Reuse = "auto"
    max_qubits: int | None = None
    feed_forward: FeedForward = "auto"

    def __post_init__(self) -> None:
        if self.feed_forward != "on":
            return
        if not (self.device and self.device.can_feed_forward):
            lacking = f"`{self.device.name}` has none" if self.device else "the target `logical` has no device"
            raise UsageError(f"feed-forward needs a device with conditional gates, and {lacking}")
        if self.level < 2:
            raise UsageError("feed-forward needs -O2 or above")

    @property
    def _width(self) -> WidthPolicy:
        return WidthPolicy(self.device, self.level, self.reuse, self.max_qubits)

    def _hardware(self, device: Device) -> Hardware:
        return Hardware(device.entangler, feed_forward=not isinstance(device, Lattice) and self.feed_forward != "off")

    def run(self, diagram: Diagram, what: str = "the circuit") -> Circuit:
        return _last(self.stages(diagram, what))

    def diagram_stages(self, diagram: Diagram) -> Generator[Stage, None, Diagram]:
        """The first of `stages`, which need no angles."""
        yield "lower", diagram
        if self.level:
            yield "rewire", (diagram := rewire(diagram))
            yield "cancel", (diagram := cancel(diagram))
            yield "light-cone", (diagram := light_cone(diagram))
        return diagram

    def stages(self, diagram: Diagram, what: str) -> Iterator[Stage]:
        """Each pass's name and result. `what` names the circuit in errors."""
        diagram = yield from self.diagram_stages(diagram)
        yield "expand", (circuit := expand(diagram, self.embedding))
        if self.level:  # `logical` keeps the ansatz's gates, even its swaps
            yield "gate-cone", (circuit := gate_cone(untangle(circuit) if self.device else circuit))

        if self.device is None:
            yield "allocate", (circuit := self._width.fitted(circuit, what))
            yield "native", circuit.flattened()
        elif self.max_qubits:
            yield from self._best_within(self.max_qubits, circuit, self.device, what)
        else:
            yield from self._for_device(circuit, self.device, what)

    def _best_within(self, limit: int, circuit: Circuit, device: Device, what: str) -> list[Stage]:
        """A limit does not always steer the searches well, so the usual circuit stays if it fits and is as good."""
        limited = list(self._for_device(circuit, device, what))
        usual = list(replace(self, max_qubits=None)._for_device(circuit, device, what))
        if len(_last(usual).used_qubits()) > limit or is_better(_last(limited), _last(usual), device):
            return limited
        return usual

    def _for_device(self, circuit: Circuit, device: Device, what: str) -> Iterator[Stage]:
        if self.level >= 3:
            yield "fold", (circuit := self._folded(circuit, device))
        yield from self._on_device(circuit, device, what)

    def _folded(self, circuit: Circuit, device: Device) -> Circuit:
        """A folded piece can be harder to route or to fit than its boxes, so the outcome decides."""

        def entanglers(candidate: Circuit) -> float:
            try:
                return sum(len(gate.qubits) == 2 for gate in _last(self._on_device(candidate, device, "")).gates)
            except QdccError:
                return inf

        return min(circuit, gate_cone(fold(circuit, self._hardware(device))), key=entanglers)

    def _on_device(self, circuit: Circuit, device: Device, what: str) -> Iterator[Stage]:
        if self.level < 2:
            yield "native", device.native((yield from self._by_unitaries(circuit, device, what)))
        elif isinstance(device, Lattice):
            yield "native", device.native((yield from self._on_a_lattice(circuit, device, what)))
        else:
            yield from self._all_to_all(circuit, device, what)

    def _by_unitaries(self, circuit: Circuit, device: Device, what: str) -> Stages:
        if self.level:
            yield "fuse", (circuit := fuse(circuit))
        else:
            circuit = separate(circuit)
        yield "allocate", (circuit := self._width.fitted(circuit, what))
        if isinstance(device, Lattice):
            sites = circuit.qubits if self.reuse == "narrowest" else self._width.limit(device.qubits)
            circuit = sabre(circuit, device.graph.region(sites).couplers, device.size)
            yield "route", (circuit := fuse(circuit) if self.level else circuit)
        yield "synthesise", (circuit := synthesise(circuit, device.entangler))
        return circuit

    def _all_to_all(self, circuit: Circuit, device: Device, what: str) -> Iterator[Stage]:
        hardware = self._hardware(device)
        yield "fuse", (circuit := group(circuit, lambda channel: fit_that_pays(channel, hardware) is not None))
        yield "synthesise", (circuit := synthesise_channels(circuit, hardware))
        if hardware.feed_forward:
            yield "feed-forward", (circuit := feed_forward(circuit))
        yield "native", (circuit := device.native(circuit))
        yield "allocate", recycle_bits(self._width.fitted(circuit, what))

    def _on_a_lattice(self, circuit: Circuit, device: Lattice, what: str) -> Stages:
        """The router allocates and synthesises too, since each of the three depends on the others."""
        width, entangler = self._width, device.entangler
        sites, may_reset = width.limit(device.qubits), not width.obstacle
        if may_reset and self.reuse == "narrowest":
            sites = width.narrowed(fuse(circuit), what)[1]
        elif len(circuit.used_qubits()) > sites:
            width.narrowed(fuse(circuit), what)  # refuses a circuit that is too wide, before any time goes on fits
        pays = partial(pays_on_a_line, entangler=entangler)
        grouped = group(chains(circuit, entangler), pays)
        if (simpler := untangle(grouped)) is not grouped:  # fused boxes may undo each other
            grouped = group(gate_cone(simpler), pays)
        yield "fuse", grouped
        region = device.graph.region(sites)  # it has at least two sites, and the search would use both
        if sites > 1 and (routed := route_blocks(narrow(grouped), region, device.size, entangler, may_reset)):
            yield "route", routed
        else:  # SABRE needs no spare room
            pairs = as_blocks(synthesise_channels(fuse(circuit), self._hardware(device)))
            routed = yield from self._by_unitaries(pairs, device, what)
        if self.feed_forward == "on":
            yield "feed-forward", (routed := recycle_bits(feed_forward(routed)))
        return routed


def _last(stages: Iterable[Stage]) -> Circuit:
    *_, (_, circuit) = stages
    assert isinstance(circuit, Circuit)
    return circuit
