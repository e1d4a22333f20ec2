"""Any pytket backend as a device, by its `backend_info`, its required predicates and its rebase pass."""

from dataclasses import replace
from itertools import permutations
from typing import Any

from pytket.architecture import Architecture
from pytket.circuit import Node, OpType

from qdcc.compiler.devices.basis import USUAL_TWO_QUBIT_GATES, Basis, Pair
from qdcc.compiler.devices.calibration import ANY_PAIR, UNLIMITED, Calibrated, Calibration, errors_at
from qdcc.compiler.devices.lattice import Lattice, calibrated_device
from qdcc.compiler.devices.rebases import PytketRebase
from qdcc.compiler.formats.dialect import STANDARD
from qdcc.compiler.formats.from_pytket import name_of
from qdcc.compiler.formats.tket import to_pytket
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed
from qdcc.support.diagnostics import UsageError, listed

_AGAINST_FEED_FORWARD = {"NoClassicalControlPredicate", "NoFastFeedforwardPredicate", "DefaultRegisterPredicate"}
_AGAINST_EARLY_MEASUREMENT = {"NoMidMeasurePredicate", "CommutableMeasuresPredicate"}


def pytket_device(backend: Any) -> Calibrated:
    info = backend.backend_info
    name = str(info.device_name or info.name) if info else type(backend).__name__
    predicates = {type(predicate).__name__: predicate for predicate in backend.required_predicates}
    gates = _gates(info, predicates)
    basis = Basis(gates, PytketRebase(backend))

    architecture = _architecture(info, predicates)
    limit = predicates["MaxNQubitsPredicate"].to_dict()["n_qubits"] if "MaxNQubitsPredicate" in predicates else None
    nodes = _numbered(architecture.nodes if architecture else [Node(q) for q in range(limit or UNLIMITED)])
    numbers = {node: q for q, node in nodes.items()}
    pairs = _pairs(architecture, numbers, is_directed="DirectednessPredicate" in predicates)
    errors = errors_at(basis, nodes, pairs, lambda gate: _error(info, gate.name, [nodes[q] for q in gate.qubits]))
    size = max(nodes) + 1
    calibration = Calibration(name, _operations(info, predicates, gates), errors, {}, [(None, None)] * size)

    dialect = replace(STANDARD, pytket_has_one_register="DefaultRegisterPredicate" in predicates)
    if isinstance(architecture, Architecture) or "PlacementPredicate" in predicates:
        every_node = (nodes.get(q, Node("absent", q)) for q in range(size))
        dialect = replace(dialect, pytket_nodes=tuple((node.reg_name, tuple(node.index)) for node in every_node))
    device = calibrated_device(calibration, basis, dialect, target="pytket")
    device.qubits = min(device.qubits, limit or device.qubits)
    _require_a_valid_sample(device, backend)
    return device


def _gates(info: Any, predicates: dict[str, Any]) -> frozenset[str]:
    """The names of the backend's gates. Where its calibration names two-qubit gates, qdcc uses no others."""
    if "GateSetPredicate" in predicates:
        kinds = predicates["GateSetPredicate"].gate_set
    elif info and info.gate_set:
        kinds = info.gate_set
    else:
        kinds = (OpType.U3, OpType.CX, OpType.Measure)
    names = {name_of(kind) for kind in kinds}
    by_edge = info.all_edge_gate_errors.values() if info and info.all_edge_gate_errors else ()
    calibrated = names.intersection(name_of(kind) for errors in by_edge for kind in errors)
    if calibrated & USUAL_TWO_QUBIT_GATES:
        names -= USUAL_TWO_QUBIT_GATES - calibrated
    return frozenset(names)


def _operations(info: Any, predicates: dict[str, Any], gates: frozenset[str]) -> frozenset[str]:
    """The gates, with `reset` and `if_else` only if the backend lets a circuit go on after a measurement."""
    if not predicates.keys().isdisjoint(_AGAINST_EARLY_MEASUREMENT):
        return gates - {"reset"}
    if info and info.supports_fast_feedforward and predicates.keys().isdisjoint(_AGAINST_FEED_FORWARD):
        return gates | {"if_else"}
    return gates


def _architecture(info: Any, predicates: dict[str, Any]) -> Any:
    """An `Architecture`, a `FullyConnected`, or None for a simulator that names no qubits."""
    for kind in ("DirectednessPredicate", "ConnectivityPredicate"):
        if kind in predicates:
            return Architecture.from_dict(predicates[kind].to_dict()["architecture"])
    return info.architecture if info and info.architecture and info.architecture.nodes else None


def _numbered(nodes: list[Node]) -> dict[int, Node]:
    """The nodes by their numbers in the IR. If their names are numbers they keep those, gaps and all."""
    own = {node.index[0]: node for node in nodes if len(node.index) == 1 and node.index[0] < UNLIMITED}
    return own if len(own) == len(nodes) else dict(enumerate(sorted(nodes)))


def _pairs(architecture: Any, numbers: dict[Node, int], is_directed: bool) -> list[Pair]:
    if not isinstance(architecture, Architecture):
        return [ANY_PAIR] if len(numbers) == UNLIMITED else list(permutations(sorted(numbers.values()), 2))
    pairs: list[Pair] = [(numbers[a], numbers[b]) for a, b in architecture.coupling]
    return pairs if is_directed else pairs + [pair[::-1] for pair in pairs]


def _error(info: Any, name: str, nodes: list[Node]) -> float:
    """A gate's own error if the backend gives one, or else the average for its qubits."""
    if info is None or not nodes:
        return 0.0
    if name == "measure":
        if confusion := (info.all_readout_errors or {}).get(nodes[0]):
            return float(confusion[0][1] + confusion[1][0]) / 2
        return float((info.averaged_readout_errors or {}).get(nodes[0], 0.0))
    keys: list[Any]
    if len(nodes) == 1:
        keys, by_gate, averaged = nodes, info.all_node_gate_errors, info.averaged_node_gate_errors
    else:
        keys = [tuple(nodes), tuple(nodes[::-1])]
        by_gate, averaged = info.all_edge_gate_errors, info.averaged_edge_gate_errors
    for key in keys:
        if own := (by_gate or {}).get(key):
            return float({name_of(kind): error for kind, error in own.items()}.get(name, 0.0))
        if key in (averaged or {}) and name not in ("rz", "reset"):
            return float(averaged[key])
    return 0.0


def _require_a_valid_sample(device: Calibrated, backend: Any) -> None:
    """A predicate may ask for anything, such as only Clifford gates, so a small circuit tries them all."""
    turn = Gate("u", (0,), (0.3, 0.5, 0.7))
    pair = next(iter(device.couplers)) if isinstance(device, Lattice) else (0, 1)
    gates = placed([turn, turn.on((1,)), Gate("cz", (0, 1)), turn, Gate("measure", (0,), bit=0)], pair)
    sample = to_pytket(device.native(Circuit(device.size, 1, tuple(gates))), device)
    if failed := [type(each).__name__ for each in backend.required_predicates if not each.verify(sample)]:
        raise UsageError(f"`{device.name}` requires {listed(failed)}, which qdcc's circuits do not satisfy")
