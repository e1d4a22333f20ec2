"""The candidates that are worth choosing, and what each costs."""

from collections.abc import Iterable
from typing import NamedTuple

from qdcc.oracles.constructions.candidates import Candidate
from qdcc.oracles.routines.counts import Counts
from qdcc.oracles.routines.routine import Routine


class Point(NamedTuple):
    """What W costs in one design."""

    design: str
    qubits: int
    toffolis: int
    rotations: int
    toffolis_with_qram: int


def point_of(design: str, w: Routine) -> Point:
    in_lookups = w.parts.get("lookups", Counts()).toffolis
    return Point(design, w.qubits, w.counts.toffolis, w.counts.rotations, w.counts.toffolis - in_lookups)


def frontier_of(found: Iterable[Candidate], precision: int) -> list[Candidate]:
    """The candidates that no other beats on both qubits and priced Toffolis, narrowest first."""

    def cost(candidate: Candidate) -> int:
        return candidate.w.counts.priced(precision)

    def rank(candidate: Candidate) -> tuple[int, int, int]:
        return candidate.w.qubits, cost(candidate), candidate.w.counts.cliffords

    kept: list[Candidate] = []
    for candidate in sorted(found, key=rank):
        if not kept or cost(candidate) < cost(kept[-1]):
            kept.append(candidate)
    return kept
