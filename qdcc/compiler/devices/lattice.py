"""IBM's superconducting devices, or any Qiskit backend like them: a lattice of qubits with its calibration."""

from __future__ import annotations

from functools import cached_property
from math import exp, pi
from statistics import median
from typing import Any

from qdcc.compiler.devices.calibration import (
    Calibration,
    Place,
    of_backend,
    snapshot_backend,
)
from qdcc.compiler.devices.device import Device
from qdcc.compiler.formats.dialect import ON_A_LATTICE
from qdcc.compiler.passes.rebase import rebase
from qdcc.compiler.routing.graph import Graph, Pair, Site
from qdcc.compiler.synthesis.one_qubit import NEGLIGIBLE, wrapped
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed
from qdcc.support.diagnostics import UsageError, counted, listed

_DEAD = 0.25  # a part that fails this often is broken; calibrations give a dead coupler the error 1

# A CZ from each native two-qubit gate, up to phase.
_CZ = {
    "cz": (Gate("cz", (0, 1)),),
    "cx": (Gate("h", (1,)), Gate("cx", (0, 1)), Gate("h", (1,))),
    "ecr": (
        Gate("sdg", (0,)),
        Gate("sdg", (1,)),
        Gate("h", (1,)),
        Gate("ecr", (0, 1)),
        Gate("x", (0,)),
        Gate("h", (1,)),
    ),
    "rzz": (Gate("sdg", (0,)), Gate("sdg", (1,)), Gate("rzz", (0, 1), (pi / 2,))),
}
_FIXED = ("cz", "cx", "ecr")  # the two-qubit gates that have no angle


class Lattice(Device):
    target = "ibm"
    reuses_freely = False
    dialect = ON_A_LATTICE

    def __init__(self, calibration: Calibration, backend: Any = None) -> None:
        self.name, names, errors, self._durations, self.coherence = calibration
        self._errors = errors | _reset_errors(errors)
        self._backend = backend
        _require_gates(self.name, names)
        self.can_reset, self.can_feed_forward = "reset" in names, "if_else" in names
        self.size = len(self.coherence)
        self._cz_gates = self._largest_part(self._working_cz_gates())
        self.couplers = {pair: self._errors[name, pair] for pair, name in self._cz_gates.items()}
        """The error of a CZ on each directed coupler in the largest working part of the lattice."""
        if not self.couplers:
            raise UsageError(
                f"`{self.name}` has no coupler that works: its calibration gives each of them, or one of its qubits, "
                f"an error of {_DEAD:.0%} or more; choose another device"
            )
        self.qubits = len({q for pair in self.couplers for q in pair})
        # Synthesis for `rzz` costs twice the gates on a coupler that must make it from CZs.
        with_rzz = sum(self._direction_of_rzz(pair) is not None for pair in self.couplers)
        self.entangler = "rzz" if 2 * with_rzz > len(self.couplers) else "cz"

    @staticmethod
    def of(backend: Any) -> Lattice:
        return Lattice(of_backend(backend), backend)

    @cached_property
    def backend(self) -> Any:
        """The Qiskit backend, which for a snapshot is loaded only now."""
        return snapshot_backend(self.name) if self._backend is None else self._backend

    @property
    def capacity(self) -> str:
        if self.qubits == self.size:
            return super().capacity
        return f"{self.name} has {self.qubits} that work and are connected, of {counted(self.size, 'qubit')}"

    @cached_property
    def graph(self) -> Graph:
        def typical(*names: str) -> float:
            return median([time for (gate, _), time in self._durations.items() if gate in names] or [0.0])

        layer = typical(*self._cz_gates.values()) + 2 * typical("sx")
        sites = {
            q: Site(self._errors["measure", (q,)], self.idle_error(q, layer), self.error(Gate("reset", (q,))))
            for pair in self.couplers
            for q in pair
        }
        return Graph(self.couplers, sites, round(typical("reset") / layer) if layer else 0)

    def works(self, name: str, qubits: tuple[int, ...]) -> bool:
        """Whether the device has this gate on these qubits, and it is not dead."""
        return self._errors.get((name, qubits), 1.0) < _DEAD

    def _working_cz_gates(self) -> dict[Pair, str]:
        """The gate that makes a CZ on each directed coupler: its best fixed one, or for want of any its `rzz`."""
        working = {q for q in range(self.size) if self.works("sx", (q,)) and self.works("measure", (q,))}
        pairs = sorted({on for name, on in self._errors if name in _CZ and working.issuperset(on)})
        gates = {}
        for pair in pairs:
            if errors := {name: self._errors[name, pair] for name in _FIXED if self.works(name, pair)}:
                gates[pair] = min(errors, key=errors.__getitem__)
            elif self.works("rzz", pair) and not any(self.works(name, pair[::-1]) for name in _FIXED):
                gates[pair] = "rzz"
        return gates

    def _largest_part(self, gates: dict[Pair, str]) -> dict[Pair, str]:
        from rustworkx import PyGraph, connected_components

        graph = PyGraph()
        graph.add_nodes_from(range(self.size))
        graph.add_edges_from_no_data([(a, b) for a, b in gates])
        largest = max(connected_components(graph), key=lambda part: (len(part), -min(part)))
        return {pair: name for pair, name in gates.items() if pair[0] in largest}

    def _direction_of_cz(self, pair: Pair) -> Pair:
        return pair if pair in self.couplers else pair[::-1]

    def _direction_of_rzz(self, pair: Pair) -> Pair | None:
        """The order of qubits in which to run `rzz`, or None if it is dead or does worse than two CZs."""
        two_czs = 2 * self.couplers[self._direction_of_cz(pair)]
        ways = (way for way in (pair, pair[::-1]) if self.works("rzz", way) and self._errors["rzz", way] <= two_czs)
        return next(ways, None)

    def native(self, circuit: Circuit) -> Circuit:
        gates: list[Gate] = []
        for gate in circuit.gates:
            if gate.name == "cz":
                gates += self._cz(gate.qubits)
            elif gate.name == "rzz":
                gates += self._rzz(gate)
            else:
                gates.append(gate)
        return rebase(circuit.with_gates(gates), self._pulses)

    def _cz(self, pair: Pair) -> list[Gate]:
        pair = self._direction_of_cz(pair)
        return placed(_CZ[self._cz_gates[pair]], pair)

    def _rzz(self, gate: Gate) -> list[Gate]:
        if way := self._direction_of_rzz(gate.qubits):
            return [gate.on(way)]
        cz, second = self._cz(gate.qubits), gate.qubits[1:]
        angle = float(gate.angles[0])
        if abs(abs(angle) - pi / 2) < NEGLIGIBLE:
            return [*cz, *(Gate("rz", (q,), (angle,)) for q in gate.qubits)]
        return [Gate("h", second), *cz, Gate("rx", second, gate.angles), *cz, Gate("h", second)]

    def _pulses(self, qubit: int, theta: float, lam: float | None) -> tuple[list[Gate], float]:
        def rz(angle: float | None) -> list[Gate]:
            return [Gate("rz", (qubit,), (turn,))] if angle and abs(turn := wrapped(angle)) > NEGLIGIBLE else []

        sx = Gate("sx", (qubit,))
        if theta == pi and self.works("x", (qubit,)):
            return [*rz(lam), Gate("x", (qubit,))], pi
        if abs(theta - pi / 2) < NEGLIGIBLE:
            return [*rz(None if lam is None else lam - pi / 2), sx], -pi / 2
        return [*rz(lam), sx, *rz(theta + pi), sx], pi

    def error(self, gate: Gate) -> float:
        return self._errors.get((gate.name, gate.qubits), 0.0)

    def duration(self, gate: Gate) -> float:
        return self._durations.get((gate.name, gate.qubits), 0.0)

    def idle_error(self, qubit: int, time: float) -> float:
        """The average infidelity of relaxation and dephasing."""
        t1, t2 = (exp(-time / lifetime) if lifetime else 1.0 for lifetime in self.coherence[qubit])
        return (3 - t1 - 2 * t2) / 6


def _reset_errors(errors: dict[Place, float]) -> dict[Place, float]:
    """IBM publishes no error for a reset. It is a measurement and a conditional X, so it gets the errors of both."""
    return {
        (name, on): min(1.0, errors.get(("measure", on), 0.0) + errors.get(("x", on), 0.0))
        for (name, on), error in errors.items()
        if name == "reset" and not error
    }


def _require_gates(device: str, names: frozenset[str]) -> None:
    needs = "qdcc needs rz, sx, measure, and one of cz, cx and ecr"
    if lacking := [name for name in ("rz", "sx", "measure") if name not in names]:
        cause = "has IBM's retired gates u1, u2 and u3, and no" if "u3" in names else "has no"
        raise UsageError(f"`{device}` {cause} {listed(lacking)}; {needs}, so choose another device")
    if names.isdisjoint(_FIXED):
        raise UsageError(f"`{device}` has no two-qubit gate to use; {needs}, so choose another device")
