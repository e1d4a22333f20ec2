"""Taking in the result of a foreign pass: pytket's, or a user's.

Such a pass may return any gates. Its result is checked, and brought to the form that the next pass takes.
"""

from qdcc.compiler.context import Context
from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.lattice import Lattice
from qdcc.compiler.formats.qasm import is_conditional
from qdcc.compiler.passes.conditions import only_turns_conditional
from qdcc.compiler.passes.defer import defer_measurements
from qdcc.compiler.passes.expand import expand
from qdcc.compiler.passes.fuse import fuse
from qdcc.compiler.passes.synthesise import as_blocks, separate
from qdcc.compiler.pipeline import Form
from qdcc.compiler.standard_passes import grouped
from qdcc.compiler.synthesis.bare import in_bare_gates
from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.compiler.synthesis.two_qubit import two_qubit_gates
from qdcc.compiler.well_formed import MalformedError, checked_circuit, checked_diagram
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.matrices import matrix_of
from qdcc.ir.gates import Body, Entangler, Gate, flatten, placed
from qdcc.support.diagnostics import Message

BAD_RESULT = Message("the pass `{name}` gave a result that cannot be used, for {subject}", note="{fault}")
OFF_THE_COUPLERS = Message(
    "the pass `{name}` joined qubits {pair[0]} and {pair[1]} of {subject}, but no coupler of {device} does",
    help="put the pass before `route`; or, if it is pytket's and has the option, give it `allow_swaps=False`",
)
CANNOT_RUN = Message("the changed pipeline leaves {subject} unable to run: {fault}")

_BEFORE_REUSE = (Form.BLOCKS, Form.GROUPS, Form.PAIRS)
_ON_SITES = (Form.ROUTED, Form.GATES, Form.NATIVE)


def adopted(
    name: str, given: Diagram | Circuit, result: object, forms: tuple[Form, Form], context: Context
) -> Diagram | Circuit:
    """What the next pass gets, now that the pass `name` has made `result`. `forms` are what it takes and gives."""
    takes, gives = forms
    try:
        wanted = Diagram if gives is Form.DIAGRAM else Circuit
        if not isinstance(result, wanted):
            raise MalformedError(f"it must return a `{wanted.__name__}`, but returned `{type(result).__name__}`")
        if takes is gives and result == given:
            return given
        if isinstance(result, Diagram):
            if not isinstance(given, Diagram):
                raise MalformedError("a circuit cannot become a diagram again")
            return checked_diagram(result, given, context.embedding)
        assert isinstance(result, Circuit)
        before = expand(given, context.embedding) if isinstance(given, Diagram) else given
        circuit = checked_circuit(result, before, context.embedding)
        if takes is gives is Form.NATIVE and context.device and _has_only_gates_of(circuit, before):
            return circuit
        return _in_form(name, only_turns_conditional(circuit), gives, context)
    except MalformedError as fault:
        raise BAD_RESULT.error(name=name, subject=context.subject, fault=fault) from None


def runnable(circuit: Circuit, context: Context) -> Circuit:
    """The last circuit of a changed pipeline, if the device can run it. Its couplers are checked already."""
    device, fault = context.device, _excess(circuit, context)
    if device and not device.can_reset and any(gate.name == "reset" for gate in circuit.gates):
        fault = f"it has a reset, and {device.name} has none"
    if device and not device.can_feed_forward and any(map(is_conditional, circuit.gates)):
        fault = f"it has a conditional gate, and {device.name} has none"
    if fault:
        raise CANNOT_RUN.error(subject=context.subject, fault=fault)
    return circuit if isinstance(device, Lattice) else circuit.compacted()


def _in_form(name: str, circuit: Circuit, form: Form, context: Context) -> Circuit:
    """The circuit that the pass `name` made, rewritten so that all that the form promises is true of it."""
    device = context.device
    if form in _BEFORE_REUSE:
        circuit = defer_measurements(circuit)
    if device is None:
        circuit = circuit.with_gates(_with_bare_body(gate) for gate in as_blocks(circuit).gates)
        return circuit.flattened() if form is Form.NATIVE else circuit
    if form is Form.BLOCKS:
        return as_blocks(circuit)
    if form is Form.GROUPS:
        return grouped(as_blocks(circuit), context)
    if form in (Form.GATES, Form.NATIVE):
        circuit = _with_entangler(circuit, device.entangler)
    else:
        circuit = fuse(as_blocks(circuit)) if context.options["level"] else separate(as_blocks(circuit))
    if form is Form.ALLOCATED:
        circuit = _allocated(circuit, device, context)
    if form in _ON_SITES and isinstance(device, Lattice):
        circuit = _on_couplers(name, circuit, device, context)
    return device.native(circuit) if form is Form.NATIVE else circuit


def _has_only_gates_of(circuit: Circuit, native: Circuit) -> bool:
    """Whether a circuit is plainly still native. Writing it in native gates again might undo what the pass did."""

    def kind(gate: Gate) -> object:
        fixed_angles = () if gate.name == "rz" else gate.angles  # a device that has `rz` has it by any angle
        return gate.name, gate.qubits, fixed_angles, is_conditional(gate), gate.body

    return circuit.qubits == native.qubits and set(map(kind, circuit.gates)) <= set(map(kind, native.gates))


def _with_bare_body(gate: Gate) -> Gate:
    """A block with no gate inside it that only a device has."""
    if gate.body is None:
        return gate
    gates = [part for inner in gate.body.gates for part in in_bare_gates(inner)]
    return Body(gate.body.name, gate.body.width, tuple(gates)).on(gate.qubits)


def _with_entangler(circuit: Circuit, entangler: Entangler) -> Circuit:
    gates: list[Gate] = []
    for gate in without_three_qubit_gates(flatten(circuit.gates)):
        if len(gate.qubits) == 2 and gate.name != entangler:
            gates += placed(two_qubit_gates(matrix_of(gate), entangler), gate.qubits)
        else:
            gates.append(gate)
    return circuit.with_gates(gates)


def _allocated(circuit: Circuit, device: Device, context: Context) -> Circuit:
    if fault := _excess(circuit, context):
        raise MalformedError(fault)
    if isinstance(device, Lattice) and any(map(is_conditional, circuit.gates)):
        raise MalformedError(
            "SABRE cannot route a conditional gate, so put the pass before `allocate` or after `route`"
        )
    return circuit.compacted()


def _on_couplers(name: str, circuit: Circuit, device: Lattice, context: Context) -> Circuit:
    working = set(device.graph.qubits)
    if stray := set(circuit.used_qubits()) - working:
        raise MalformedError(f"it uses qubit {min(stray)}, which is not one of the working qubits of {device.name}")
    couplers = {frozenset(pair) for pair in device.graph.couplers}
    for gate in circuit.gates:
        if len(gate.qubits) == 2 and frozenset(gate.qubits) not in couplers:
            raise OFF_THE_COUPLERS.error(name=name, pair=gate.qubits, subject=context.subject, device=device.name)
    return circuit.with_gates(circuit.gates, device.size)


def _excess(circuit: Circuit, context: Context) -> str:
    """How the circuit is too wide, if it is."""
    used = len(circuit.used_qubits())
    limit = context.width.limit(used)
    return f"it needs {used:,} qubits, but {context.width.described(limit)}" if used > limit else ""
