"""The bucket-brigade QRAM (Giovannetti, Lloyd and Maccone), as a circuit.

Its depth grows only with the index's length, but it has a router for each entry. As gates it therefore costs more than
a lookup, and it pays only as hardware.
"""

from collections.abc import Sequence

from qdcc.ir.gates import Gate
from qdcc.oracles.routines.operations import Bank, chosen, undone


def bucket_brigade_gates(index: Sequence[int], columns: Sequence[int], out: Sequence[int]) -> list[Gate]:
    """XOR the indexed entry into `out`. Node n has the children 2n and 2n + 1, and the root is node 1."""
    depth = len(index)
    router, port = Bank.FLAGS.take(1 << depth), Bank.SCRATCH.take(2 << depth)

    def descent(levels: int) -> list[Gate]:
        """Each router sends what is in its port to the child that it points to."""
        gates = []
        for node in range(1, 1 << levels):
            left, right = port[2 * node], port[2 * node + 1]
            gates += [Gate("swap", (port[node], left)), Gate("cswap", (router[node], left, right))]
        return gates

    loading: list[Gate] = []
    for level, bit in enumerate(reversed(index)):  # each bit follows the path that the earlier ones have set
        loading += [Gate("swap", (bit, port[1])), *descent(level)]
        loading += [Gate("swap", (port[node], router[node])) for node in range(1 << level, 2 << level)]
    gates = [*loading]
    for column, target in zip(columns, out, strict=True):  # the bus goes down as |+> or |->, and a leaf may flip it
        sending = [Gate("h", (target,)), Gate("swap", (target, port[1])), *descent(depth)]
        gates += [*sending, *(Gate("z", (leaf,)) for leaf in chosen(port[1 << depth :], column)), *undone(sending)]
    return gates + undone(loading)
