"""Whether one-qubit gates generate a dense subgroup of SU(2), modulo phase.

Every closed proper subgroup of the rotations fixes a vector of spin 6, and the whole group fixes none. So gates are
dense exactly when their matrices D⁶(g) − I, stacked, have no zero singular value. The least one is the margin.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qdcc.compiler.synthesis.one_qubit import AxisAngle, axis_angle, from_matrix
from qdcc.ir.embedding.matrices import Matrix

_SPIN = 6
_STARTS = 32  # gates from which a witness is grown
# The lowest spin in which each kind of proper subgroup fixes a vector.
_GROUPS = {1: "commuting", 2: "dihedral", 3: "tetrahedral", 4: "octahedral (Clifford)", _SPIN: "icosahedral"}


class Density(NamedTuple):
    margin: float
    witnesses: tuple[int, ...]
    """The places of the gates that the margin is of: as few as were found to be dense, or else all."""
    group: str | None
    """The kind of proper subgroup that holds them all, or None if they are dense."""


def density(gates: Sequence[Matrix], tolerance: float) -> Density:
    """Test at least one gate. A margin up to `tolerance` counts as zero."""
    turns = [axis_angle(from_matrix(gate)) for gate in gates]
    moves = _moves(turns, _SPIN)
    if (margin := _margin(moves)) <= tolerance:
        group = next(name for spin, name in _GROUPS.items() if _margin(_moves(turns, spin)) <= tolerance)
        return Density(margin, tuple(range(len(gates))), group)
    starts = np.argsort(-np.linalg.norm(moves, axis=(1, 2)), kind="stable")[:_STARTS]
    grown = (_grown(moves, int(start), tolerance) for start in starts)
    return min(grown, key=lambda found: (len(found.witnesses), -found.margin))


def _moves(turns: Sequence[AxisAngle], spin: int) -> Matrix:
    """The matrix D(g) − I of each rotation g, in the representation of that spin."""
    heights = np.arange(spin, -spin - 1, -1)
    raising = np.diag(np.sqrt(spin * (spin + 1) - heights[1:] * (heights[1:] + 1)), 1)
    momenta = np.array([(raising + raising.T) / 2, (raising - raising.T) / 2j, np.diag(heights)])
    vectors = np.array([np.multiply(axis, angle) for axis, angle in turns])
    values, bases = np.linalg.eigh(np.tensordot(vectors, momenta, 1))
    moves: Matrix = (bases * np.expm1(-1j * values)[:, None]) @ bases.conj().mT
    return moves


def _margin(moves: Matrix) -> float:
    return float(np.linalg.svd(np.concatenate(moves), compute_uv=False)[-1])


def _grown(moves: Matrix, start: int, tolerance: float) -> Density:
    """Add the gate that leaves the fewest fixed vectors, and then the best margin, until none is fixed."""
    chosen = [start]
    while (margin := _margin(moves[chosen])) <= tolerance:
        so_far = np.linalg.qr(np.concatenate(moves[chosen]), mode="r")
        with_each = np.concatenate([np.broadcast_to(so_far, moves.shape), moves], axis=1)
        values = np.linalg.svd(with_each, compute_uv=False)
        fixed = (values <= tolerance).sum(axis=1)
        fixed[chosen] = 2 * _SPIN + 2  # more than the space has, so that no gate is chosen twice
        chosen.append(int(np.lexsort((-values[:, -1], fixed))[0]))
    return Density(margin, tuple(sorted(chosen)), None)
