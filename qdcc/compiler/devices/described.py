"""A user's own `Device` with couplers, as a lattice that the routers can read."""

from qdcc.compiler.devices.calibration import Calibration, errors_at
from qdcc.compiler.devices.device import Decay, Device, Price
from qdcc.compiler.devices.lattice import Lattice, on_a_lattice
from qdcc.compiler.options import Format
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate


class DescribedLattice(Lattice):
    """It adds the graph, and leaves all else to its description, whose methods the user may have overridden."""

    def __init__(self, description: Device) -> None:
        self._description = description
        pairs = [tuple(pair) for pair in description.couplers or ()]
        if not description.directed:
            pairs += [pair[::-1] for pair in pairs]
        errors = errors_at(description.basis, range(description.qubits), pairs, description.error)
        unknown_lifetimes: list[tuple[float | None, float | None]] = [(None, None)] * description.qubits
        calibration = Calibration(description.name, frozenset({"measure"}), errors, {}, unknown_lifetimes)
        super().__init__(calibration, description.basis, on_a_lattice(description.dialect), description.target)
        self.can_reset, self.can_feed_forward = description.can_reset, description.can_feed_forward
        self.entangler, self.is_timed = description.entangler, description.is_timed

    @property
    def default_format(self) -> Format:
        return self._description.default_format

    def native(self, circuit: Circuit) -> Circuit:
        return self._description.native(circuit)

    def error(self, gate: Gate) -> float:
        return self._description.error(gate)

    def duration(self, gate: Gate) -> float:
        return self._description.duration(gate)

    def idle_error(self, qubit: int, time: float) -> float:
        return self._description.idle_error(qubit, time)

    def decay(self, qubit: int, time: float) -> Decay:
        return self._description.decay(qubit, time)

    def price(self, circuit: Circuit) -> Price | None:
        return self._description.price(circuit)
