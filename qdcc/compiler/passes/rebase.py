"""Writing each run of one-qubit gates as one rotation in a device's own gates."""

from collections.abc import Callable, Iterable, Iterator
from math import pi, remainder

from qdcc.compiler.synthesis.one_qubit import IDENTITY, NEGLIGIBLE, Rotation, about_z, euler, rotation_of, then
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

Pulses = Callable[[int, float, float | None], tuple[Iterable[Gate], float]]
"""Given a qubit, θ and λ: gates for Rz(α) Ry(θ) Rz(λ), and the α that they happen to have. λ is None if it is free."""

_DIAGONAL = frozenset({"rzz", "cz", "rz", "measure"})


def rebase(circuit: Circuit, pulses: Pulses) -> Circuit:
    """The measured bits keep their distribution.

    A turn about Z moves through diagonal gates into the next run. It is dropped on a fresh qubit, before a
    measurement, and with the rest of a run that nothing follows.
    """
    pending: dict[int, Rotation] = {}
    touched: set[int] = set()
    gates: list[Gate] = []
    for gate in _with_small_angles(circuit.gates):
        if gate.name == "reset":
            pending.pop(gate.qubits[0], None)
            touched.discard(gate.qubits[0])
        elif len(gate.qubits) == 1 and gate.bit is None:
            q = gate.qubits[0]
            pending[q] = then(pending.get(q, IDENTITY), rotation_of(gate))
            continue
        else:
            for q in gate.qubits:
                theta, phi, lam = euler(pending.get(q, IDENTITY))
                if theta:
                    native, alpha = pulses(q, theta, lam if q in touched else None)
                    gates += native
                    phi -= alpha
                if gate.name not in _DIAGONAL and abs(phi) > NEGLIGIBLE:
                    gates.append(Gate("rz", (q,), (phi,)))
                    phi = 0.0
                pending[q] = about_z(phi)
                touched.add(q)
        gates.append(gate)
    return circuit.with_gates(gates)


def _with_small_angles(gates: Iterable[Gate]) -> Iterator[Gate]:
    """Each `rzz` gets an angle above 0 and up to π/2. Some devices need that, and on others it has a smaller error."""
    for gate in gates:
        if gate.name != "rzz":
            yield gate
            continue
        whole = float(gate.angles[0])
        angle = remainder(whole, pi)
        if round((whole - angle) / pi) % 2:
            yield from (Gate("z", (q,)) for q in gate.qubits)
        flips = [Gate("x", gate.qubits[:1])] if angle < 0 else []
        if abs(angle) > NEGLIGIBLE:
            yield from (*flips, Gate("rzz", gate.qubits, (abs(angle),)), *flips)
