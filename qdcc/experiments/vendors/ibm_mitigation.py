"""IBM's means against noise: which of them a job can have, and the readout errors that are left."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from qdcc.compiler.devices.calibration import Calibrated
from qdcc.compiler.formats.qasm import is_conditional
from qdcc.experiments.records.ledger import ReadoutErrors
from qdcc.ir.circuit import Circuit

_RANDOMISATIONS = range(16, 65)  # around the sampler's own 32
_FRACTIONAL = frozenset({"rzz", "rx"})
_MOST_TWIRLED = 300  # two-qubit gates, so that twirling adds little to a shot beside the delay between shots


class Mitigation(NamedTuple):
    """The sampler takes these for a whole job."""

    decouples: bool = False
    twirls_measurements: bool = False
    twirls_gates: bool = False

    @staticmethod
    def of(circuits: Iterable[Circuit]) -> "Mitigation":
        """All that the sampler can do for every one of these circuits.

        It refuses to decouple a circuit with feed-forward, and its twirling can fail on a qubit that is used after it
        is measured.
        """
        circuits = list(circuits)
        if any(is_conditional(gate) for circuit in circuits for gate in circuit.gates):
            return Mitigation()
        measures_last = all(map(_measures_last, circuits))
        return Mitigation(True, measures_last, measures_last and all(map(_suits_gate_twirling, circuits)))

    def sampler_options(self, shots: int) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.decouples:
            options["dynamical_decoupling"] = {"enable": True, "skip_reset_qubits": True}
        if self.twirls_measurements:
            randomisations, shots_of_each = twirled_shots(shots)
            options["twirling"] = {
                "enable_measure": True,
                "enable_gates": self.twirls_gates,
                "strategy": "active",  # the others put gates on waiting qubits, and make every layer wait for all
                "num_randomizations": randomisations,
                "shots_per_randomization": shots_of_each,
            }
        return options


def _measures_last(circuit: Circuit) -> bool:
    measured: set[int] = set()
    for gate in circuit.gates:
        if not measured.isdisjoint(gate.qubits):
            return False
        if gate.name == "measure":
            measured.update(gate.qubits)
    return True


def _suits_gate_twirling(circuit: Circuit) -> bool:
    """Fractional gates cannot be twirled, and twirling runs the rest in layers, which takes longer.

    With resets it makes each layer wait for them, and can keep the library busy for minutes.
    """
    if any(gate.name == "reset" or gate.name in _FRACTIONAL for gate in circuit.gates):
        return False
    return sum(len(gate.qubits) == 2 for gate in circuit.gates) <= _MOST_TWIRLED


def twirled_shots(shots: int) -> tuple[int, int]:
    """The number of randomisations and the shots of each, whose product exceeds `shots` by as little as it can.

    Left alone, the sampler rounds up to a multiple of 64 or more, and bills those shots.
    """
    if shots < _RANDOMISATIONS.start:
        return shots, 1
    randomisations = min(reversed(_RANDOMISATIONS), key=lambda count: -shots % count)
    return randomisations, -(-shots // randomisations)


def with_quick_instructions(built: Any, circuit: Circuit, device: Calibrated, target: Any) -> Any:
    """A copy of the circuit's Qiskit form, in which each gate has the instruction that the device runs it by."""
    quick = built.copy()
    for index, gate in enumerate(circuit.gates):
        if (name := device.instruction_for(gate, circuit.scored)) != gate.name:
            quick.data[index] = quick.data[index].replace(operation=target.operation_from_name(name))
    return quick


def readout_errors_of(circuit: Circuit, device: Calibrated, properties: Any, is_twirled: bool) -> ReadoutErrors:
    """The errors of the qubit that each scored bit is read from. Without `properties`, a 0 and a 1 have the same."""
    errors = [(0.0, 0.0)] * circuit.scored  # with nothing to test, a bit is never measured and stays 0
    for gate in circuit.gates:
        if gate.name != "measure" or gate.bit is None or gate.bit >= circuit.scored:
            continue
        figures = properties.qubit_property(*gate.qubits) if properties else {}
        if {"prob_meas1_prep0", "prob_meas0_prep1"} <= figures.keys():
            of_zero, of_one = figures["prob_meas1_prep0"][0], figures["prob_meas0_prep1"][0]
        else:
            of_zero = of_one = device.error(gate)
        if is_twirled:  # half the shots are flipped before they are read, and flipped back afterwards
            of_zero = of_one = (of_zero + of_one) / 2
        errors[gate.bit] = float(of_zero), float(of_one)
    return tuple(errors)
