"""Four-qubit blocks as chains of gates between neighbours, since the router places at most three qubits at once."""

from qdcc.compiler.passes.boundaries import uses_of
from qdcc.compiler.passes.channels import fit_that_pays, joined
from qdcc.compiler.passes.fuse import fuse
from qdcc.compiler.passes.group import WIDEST
from qdcc.compiler.passes.synthesise import as_blocks
from qdcc.compiler.synthesis.channel import Channel, Piece
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Entangler


def chains(circuit: Circuit, entangler: Entangler) -> Circuit:
    """Replace each four-qubit block that a fit on a line makes cheaper. The score is unchanged."""
    if all(len(gate.qubits) != WIDEST for gate in circuit.gates):
        return circuit

    def chain(channel: Channel) -> Piece | None:
        return fit_that_pays(channel, Hardware(entangler, line=True)) if channel.body.width == WIDEST else None

    return as_blocks(circuit.with_gates(joined(uses_of(fuse(circuit, WIDEST)), circuit.qubits, chain).gates))
