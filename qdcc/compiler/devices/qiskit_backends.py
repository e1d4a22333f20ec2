"""Any Qiskit backend as a device. Only its `target` is read."""

from dataclasses import replace
from math import isclose, pi
from typing import Any, NamedTuple

from qdcc.compiler.devices.basis import Basis
from qdcc.compiler.devices.calibration import ANY_PAIR, QUICK, UNLIMITED, Calibrated, Calibration
from qdcc.compiler.devices.lattice import calibrated_device
from qdcc.compiler.formats.dialect import STANDARD, Dialect


class Reading(NamedTuple):
    """All that a backend's target says."""

    calibration: Calibration
    basis: Basis
    dialect: Dialect


def is_qiskit_backend(thing: object) -> bool:
    return hasattr(getattr(thing, "target", None), "operation_names")


def qiskit_device(backend: Any) -> Calibrated:
    return calibrated_device(*read_backend(backend), target="qiskit")


def read_backend(backend: Any) -> Reading:
    from qdcc.compiler.formats.qpy import STANDARD_GATES

    target = backend.target
    size = target.num_qubits or UNLIMITED
    gates, quarter_turns = _gates_of(target)
    others = {"measure", "reset", *QUICK.values()}.intersection(target.operation_names)
    properties = {
        (name, on): own
        for name in sorted({*gates, *quarter_turns, *others})
        for on, own in _properties_by_qubits(target, name, size).items()
    }
    calibration = Calibration(
        str(backend.name),
        frozenset({*gates, *quarter_turns, *others, *{"if_else"}.intersection(target.operation_names)}),
        {place: getattr(own, "error", None) or 0.0 for place, own in properties.items()},
        {place: getattr(own, "duration", None) or 0.0 for place, own in properties.items()},
        [(q.t1, q.t2) if q else (None, None) for q in target.qubit_properties or [None] * size],
    )
    own_gates = {name: operation for name, operation in gates.items() if name not in STANDARD_GATES}
    basis = Basis(frozenset(gates), quarter_turns=frozenset(quarter_turns))
    return Reading(calibration, basis, replace(STANDARD, register_width=None, qiskit_gates=own_gates))


def _gates_of(target: Any) -> tuple[dict[str, Any], set[str]]:
    """The target's gates on one or two qubits that take any angles, and the names of its rotations by π/2 alone."""
    from qiskit.circuit import Gate, Parameter

    gates, quarter_turns = {}, set()
    for name in target.operation_names:
        operation = target.operation_from_name(name)
        if not isinstance(operation, Gate) or operation.name != name or operation.num_qubits not in (1, 2):
            continue
        if all(isinstance(angle, Parameter) for angle in operation.params):
            gates[name] = operation
        elif name in ("rx", "rxx", "rzz") and isclose(float(operation.params[0]), pi / 2):
            quarter_turns.add(name)
    return gates, quarter_turns


def _properties_by_qubits(target: Any, name: str, size: int) -> dict[tuple[int, ...], Any]:
    """A simulator gives one entry, under None, for a gate that works on any qubits."""
    if None not in target[name]:
        return dict(target[name])
    if target.operation_from_name(name).num_qubits == 2:
        return {ANY_PAIR: target[name][None]}
    return {(q,): target[name][None] for q in range(size)}
