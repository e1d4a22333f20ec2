"""Offline backends of many kinds, and each library's own check of a circuit."""

from math import pi

from pytket import OpType, predicates
from pytket.architecture import Architecture
from pytket.backends import Backend
from pytket.backends.backendinfo import BackendInfo
from pytket.circuit import Node
from pytket.passes import AutoRebase
from qiskit import QuantumCircuit
from qiskit.circuit import Gate, IfElseOp, Measure, Parameter, Reset
from qiskit.circuit.library import RXGate, RXXGate, get_standard_gate_name_mapping
from qiskit.providers import BackendV2, Options
from qiskit.transpiler import InstructionProperties, Target

GRID = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (4, 1), (5, 2)]
EVERY_PAIR = [(a, b) for a in range(6) for b in range(6) if a != b]
QUARTER_TURNS = [RXGate(pi / 2), RXXGate(pi / 2)]


class QiskitBackend(BackendV2):
    """Six qubits. `pairs` of None gives a simulator's target, which lists no qubits."""

    def __init__(self, gates, pairs, error=None, reset=False, conditionals=False):
        super().__init__(name="offline")
        self._target = Target(num_qubits=6)
        for gate in [*gates, Measure(), *([Reset()] if reset else [])]:
            gate = get_standard_gate_name_mapping()[gate] if isinstance(gate, str) else gate
            places = pairs if gate.num_qubits == 2 else [(q,) for q in range(6)]
            own = error and InstructionProperties(1e-7, error * gate.num_qubits)
            self._target.add_instruction(gate, None if pairs is None else dict.fromkeys(places, own))
        if conditionals:
            self._target.add_instruction(IfElseOp, name="if_else")

    target = property(lambda self: self._target)
    max_circuits = None

    @classmethod
    def _default_options(cls):
        return Options()

    def run(self, run_input, **options):
        raise NotImplementedError


class Twist(Gate):
    """A provider's own gate, whose angle is in turns."""

    def __init__(self, turns):
        super().__init__("twist", 2, [turns])

    def _define(self):
        self.definition = QuantumCircuit(2)
        self.definition.rzx(2 * pi * self.params[0], 0, 1)


def registered_twist():
    """The gate, with the rule that a provider would register for it."""
    from qiskit.circuit.equivalence_library import SessionEquivalenceLibrary
    from qiskit.circuit.library import CZGate

    cz = QuantumCircuit(2)
    cz.h(1)
    cz.append(Twist(0.25), [0, 1])
    cz.h(1)
    cz.sdg([0, 1])
    SessionEquivalenceLibrary.add_equivalence(CZGate(), cz)
    return Twist(Parameter("turns"))


class PytketBackend(Backend):
    """The grid, on nodes that `name` names."""

    def __init__(self, gates, name, *required, directed=False, **info):
        self._gates = {*gates, OpType.Measure}
        self._architecture = Architecture([(name(a), name(b)) for a, b in GRID])
        joined = predicates.DirectednessPredicate if directed else predicates.ConnectivityPredicate
        self._required = [predicates.GateSetPredicate(self._gates), joined(self._architecture), *required]
        self._info = BackendInfo("PytketBackend", "offline", "1", self._architecture, self._gates, **info)

    backend_info = property(lambda self: self._info)
    required_predicates = property(lambda self: self._required)

    def rebase_pass(self):
        return AutoRebase(self._gates)

    default_compilation_pass = process_circuits = circuit_status = _result_id_type = None


def on_a_grid(q):
    return Node("grid", *divmod(q, 3), 0)


def with_gaps(q):
    return Node("QB", 10 * (q // 3) + q + 1)


def noisy_aer():
    """pytket-qiskit takes the couplers from the noise model."""
    from pytket.extensions.qiskit import AerBackend
    from qiskit_aer.noise import NoiseModel, ReadoutError, depolarizing_error

    model = NoiseModel()
    for pair in GRID:
        model.add_quantum_error(depolarizing_error(0.01, 2), "cx", pair)
    for q in range(6):
        model.add_readout_error(ReadoutError([[0.99, 0.01], [0.03, 0.97]]), [q])
    return AerBackend(model)


def accepts(backend, compiled):
    if isinstance(backend, Backend):
        return backend.valid_circuit(compiled.to_pytket())
    circuit = compiled.to_qiskit()
    return _supported(backend.target, circuit, range(circuit.num_qubits))


def _supported(target, circuit, numbers):
    for step in circuit.data:
        on = tuple(numbers[circuit.find_bit(qubit).index] for qubit in step.qubits)
        if step.name == "if_else":
            if "if_else" not in target or not _supported(target, step.operation.blocks[0], on):
                return False
        elif not target.instruction_supported(step.name, on, parameters=step.params):
            return False
    return True
