"""Placing and routing on a lattice with Qiskit's SABRE, which sees each two-qubit block as one opaque gate."""

from collections.abc import Iterable
from functools import lru_cache

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Body, Gate

SWAP = Body("<swap>", 2, (Gate("swap", (0, 1)),))

Couplers = tuple[tuple[int, ...], ...]


def sabre(circuit: Circuit, couplers: Iterable[tuple[int, ...]], size: int) -> Circuit:
    """The same channel on a device of `size` qubits, with every pair on a coupler. The couplers must be connected."""
    # The router would move data through qubits that are already measured, so it does not see final measurements.
    ends = {q: index for index, gate in enumerate(circuit.gates) for q in gate.qubits}
    last_gates = [circuit.gates[index] for index in sorted(set(ends.values()))]
    final = [gate for gate in last_gates if gate.name == "measure"]
    gates = [gate for gate in circuit.gates if gate.name != "measure" or gate not in final]

    start, moves = _route(circuit.qubits, tuple(gate.qubits for gate in gates), tuple(couplers))
    at = list(start)
    routed = []
    for index, sites in moves:
        if index is None:
            routed.append(SWAP.on(sites))
            exchanged = {sites[0]: sites[1], sites[1]: sites[0]}
            at = [exchanged.get(site, site) for site in at]
        else:
            routed.append(gates[index].on(sites))
    return circuit.with_gates([*routed, *(gate.on((at[gate.qubits[0]],)) for gate in final)], size)


@lru_cache(8)  # the answers of one question mostly have the same shape
def _route(
    qubits: int, shape: tuple[tuple[int, ...], ...], couplers: Couplers
) -> tuple[list[int], list[tuple[int | None, tuple[int, ...]]]]:
    """Where each qubit starts, and then each gate's index, or None for a swap, with its sites."""
    from qiskit import QuantumCircuit
    from qiskit.circuit import Gate as Opaque
    from qiskit.transpiler import CouplingMap, PassManager
    from qiskit.transpiler.passes import SabreLayout

    sites = sorted({site for pair in couplers for site in pair})
    number = {site: index for index, site in enumerate(sites)}
    lattice = CouplingMap([(number[a], number[b]) for a, b in couplers])
    lattice.make_symmetric()
    opaque = QuantumCircuit(qubits)
    for index, on in enumerate(shape):
        opaque.append(Opaque("block", len(on), [], label=str(index)), on, copy=False)
    # Fixed numbers of trials, since the default is one for each core.
    routed = PassManager([SabreLayout(lattice, seed=1, max_iterations=4, swap_trials=8, layout_trials=8)]).run(opaque)
    site_of = dict(zip(routed.qubits, sites, strict=True))
    moves = [
        (None if step.name == "swap" else int(step.label), tuple(site_of[q] for q in step.qubits))
        for step in routed.data
    ]
    return [sites[index] for index in routed.layout.initial_index_layout(filter_ancillas=True)], moves
