"""A device whose qubits meet only along couplers, so that a circuit must be placed and routed on it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from statistics import median

from qdcc.compiler.devices.basis import Basis, Pair
from qdcc.compiler.devices.calibration import ANY_PAIR, DEAD, Calibrated, Calibration
from qdcc.compiler.devices.device import Device, TimePrice
from qdcc.compiler.formats.dialect import ON_A_LATTICE, Dialect
from qdcc.compiler.routing.graph import Graph, Site
from qdcc.ir.gates import Gate, placed
from qdcc.support.diagnostics import UsageError, counted


class Lattice(Calibrated):
    couplers: Mapping[Pair, float]
    """The error of a CZ on each directed coupler in the largest working part of the lattice."""
    time_price = TimePrice()
    """How its time is billed, if it is timed and has no `price`."""

    def __init__(
        self,
        calibration: Calibration,
        basis: Basis | None = None,
        dialect: Dialect = ON_A_LATTICE,
        target: str = Device.target,
    ) -> None:
        super().__init__(calibration, basis, dialect, target)
        if not any(len(on) != 1 for _, on in self._errors):
            raise UsageError(f"`{self.name}` has no two-qubit gate to use, so choose another device")
        self._cz_gates = self._largest_part(self._working_cz_gates())
        self.couplers = {pair: self._error_on(name, pair) for pair, name in self._cz_gates.items()}
        if not self.couplers:
            raise UsageError(
                f"`{self.name}` has no coupler that works: its calibration gives each of them, or one of its qubits, "
                f"an error of {DEAD:.0%} or more; choose another device"
            )
        self.qubits = len({q for pair in self.couplers for q in pair})
        # Synthesis for `rzz` costs twice the gates on a coupler that must make it from CZs.
        with_rotation = sum(self.rotation_on(pair) is not None for pair in self.couplers)
        self.entangler = "rzz" if 2 * with_rotation > len(self.couplers) else "cz"

    @property
    def capacity(self) -> str:
        if self.qubits == self.size:
            return super().capacity
        return f"{self.name} has {self.qubits} that work and are connected, of {counted(self.size, 'qubit')}"

    @cached_property
    def graph(self) -> Graph:
        """The working part, as the routers read it."""

        def typical(*names: str) -> float:
            return median([self.duration(Gate(*place)) for place in self._errors if place[0] in names] or [0.0])

        layer = typical(*self._cz_gates.values()) + 2 * typical(*self.basis.pulse_names)
        sites = {
            q: Site(self._error_on("measure", (q,)), self.idle_error(q, layer), self._error_on("reset", (q,)))
            for pair in self.couplers
            for q in pair
        }
        return Graph(self.couplers, sites, round(typical("reset") / layer) if layer else 0)

    def has_x(self, qubit: int) -> bool:
        return self.works("x", (qubit,))

    def cz_on(self, pair: Pair) -> tuple[str, Pair]:
        pair = pair if pair in self.couplers else pair[::-1]
        return self._cz_gates[pair], pair

    def rotation_on(self, pair: Pair) -> Pair | None:
        """A rotation is not used where it is dead, or does worse than two CZs."""
        if (name := self.basis.rotation) is None:
            return None
        two_czs = 2 * self.couplers[self.cz_on(pair)[1]]
        ways = (way for way in (pair, pair[::-1]) if self.works(name, way) and self._error_on(name, way) <= two_czs)
        return next(ways, None)

    def _error_on(self, name: str, qubits: tuple[int, ...]) -> float:
        return self.error(Gate(name, qubits))

    def _working_cz_gates(self) -> dict[Pair, str]:
        """The gate that makes a CZ on each directed coupler: its best fixed one, or for want of any its rotation."""
        recipes, rotation = self.basis.cz_recipes, self.basis.rotation
        needed = (*self.basis.pulse_names, "measure")
        working = {q for q in range(self.size) if all(self.works(name, (q,)) for name in needed)}
        pairs = {on for name, on in self._errors if name in recipes and working.issuperset(on)}
        if ANY_PAIR in pairs:
            pairs = set(permutations(working, 2))
        joint = {name: [gate for gate in recipe if len(gate.qubits) == 2] for name, recipe in recipes.items()}

        def runs_on(name: str, pair: Pair) -> bool:
            return all(self.works(gate.name, gate.qubits) for gate in placed(joint[name], pair))

        def fixed_gates(pair: Pair) -> list[str]:
            return [name for name in recipes if name != rotation and runs_on(name, pair)]

        gates = {}
        for pair in sorted(pairs):
            if errors := {name: self._error_on(name, pair) for name in fixed_gates(pair)}:
                gates[pair] = min(errors, key=errors.__getitem__)
            elif rotation and self.works(rotation, pair) and not fixed_gates(pair[::-1]):
                gates[pair] = rotation
        return gates

    def _largest_part(self, gates: dict[Pair, str]) -> dict[Pair, str]:
        from rustworkx import PyGraph, connected_components

        graph = PyGraph()
        graph.add_nodes_from(range(self.size))
        graph.add_edges_from_no_data([(a, b) for a, b in gates])
        largest = max(connected_components(graph), key=lambda part: (len(part), -min(part)))
        return {pair: name for pair, name in gates.items() if pair[0] in largest}


def calibrated_device(calibration: Calibration, basis: Basis, dialect: Dialect, target: str) -> Calibrated:
    """A backend as a device. It is a lattice unless all its qubits and pairs can do the same."""
    has_pairs = any(len(on) != 1 for _, on in calibration.errors)
    if has_pairs and (device := Calibrated(calibration, basis, dialect, target)).is_uniform:
        return device
    return Lattice(calibration, basis, on_a_lattice(dialect), target)


def on_a_lattice(dialect: Dialect) -> Dialect:
    """The dialect, with the device's own qubits in place of a register."""
    if dialect.qasm2_library:
        return replace(dialect, physical_qubits=True, qir=None)
    return replace(dialect, qasm_version=3, physical_qubits=True, qir=None)
