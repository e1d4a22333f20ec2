"""Numerical synthesis of channels on three and four qubits.

Each search is seeded and has a fixed budget, so a channel always gets the same circuit. A fit is checked against
the channel's Choi matrix before it is returned.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice, permutations
from typing import NamedTuple

import numpy as np

from qdcc.compiler.synthesis.channel import Boundary, Piece, implements, moved
from qdcc.compiler.synthesis.one_qubit import merged
from qdcc.compiler.synthesis.templates import Hardware, Template, complete_templates
from qdcc.ir.embedding.matrices import Matrix
from qdcc.ir.gates import Gate

MOST_ENTANGLERS = 14
_ATTEMPTS = {3: 16, 4: 5}  # random starts for each count of entanglers, by width
_COUNTS = 3  # of entanglers that are tried, from the least that could fit
_LAYOUTS = 3
_STEPS = 200  # from each start


class Layout(NamedTuple):
    """Where each qubit of a channel goes in, and where it comes out."""

    inputs: tuple[int, ...]
    outputs: tuple[int, ...]

    def boundary(self, own: Boundary) -> Boundary:
        """A channel's boundary, by place in this layout."""
        return Boundary(
            tuple(own.fresh[self.inputs.index(place)] for place in range(own.width)),
            tuple(own.fates[self.outputs.index(place)] for place in range(own.width)),
        )

    def matrix(self, own: Matrix) -> Matrix:
        """A channel's matrix, by place in this layout."""
        return moved(moved(own.T, self.inputs).T, self.outputs)


def cheapest_fit(matrix: Matrix, boundary: Boundary, hardware: Hardware, below: int) -> Piece | None:
    """The cheapest fit found with fewer than `below` paid entanglers, wherever its qubits come out."""
    layouts = _output_layouts(boundary)
    counts = (
        count
        for count in range(min(below, MOST_ENTANGLERS))
        if any(complete_templates(layout.boundary(boundary), hardware, count) for layout in layouts)
    )
    for count in islice(counts, _COUNTS):
        for layout, gates in attempts(matrix, boundary, hardware, layouts, count, _ATTEMPTS[boundary.width]):
            return Piece(gates, layout.outputs)
    return None


@cache
def _output_layouts(boundary: Boundary) -> list[Layout]:
    """A few layouts that differ in the fates of their outputs. The first that has each order of fates stands for it."""
    straight = tuple(range(boundary.width))
    layouts = [Layout(straight, outputs) for outputs in permutations(straight)]
    first_with: dict[Boundary, Layout] = {}
    last_place: dict[Boundary, int] = {}
    for place, layout in enumerate(layouts):
        moved_boundary = layout.boundary(boundary)
        first_with.setdefault(moved_boundary, layout)
        last_place[moved_boundary] = place
    earliest = sorted(last_place, key=last_place.__getitem__)[:_LAYOUTS]
    return [first_with[moved_boundary] for moved_boundary in earliest]


def attempts(
    matrix: Matrix, boundary: Boundary, hardware: Hardware, layouts: Sequence[Layout], count: int, most: int
) -> Iterator[tuple[Layout, tuple[Gate, ...]]]:
    """The fits with `count` paid entanglers that `most` random starts find, at most one for each layout."""
    problems = [
        (rank, layout, template)
        for layout in layouts
        for rank, template in enumerate(complete_templates(layout.boundary(boundary), hardware, count))
    ]
    if not problems:
        return
    from qdcc.compiler.synthesis.levenberg import solve

    generator = np.random.default_rng(count)
    targets = {layout: layout.matrix(matrix) for layout in layouts}
    problems.sort(key=lambda problem: problem[0])  # each layout's best template comes before any second best
    for _, layout, template in islice(cycle(problems), most):
        if layout not in targets:  # it has its fit
            continue
        rows, columns = template.corner
        angles = template.random_angles(generator)
        target = targets[layout][rows][:, columns]
        if solve(*template.arrays, angles, rows, columns, np.ascontiguousarray(target), _STEPS):
            gates = _gates(template, angles.tolist())
            if implements(gates, targets[layout], template.boundary):
                del targets[layout]
                yield layout, gates


def _gates(template: Template, angles: list[float]) -> tuple[Gate, ...]:
    gates: list[Gate] = []
    for (name, qubits), angle in zip(template.rotations, angles, strict=False):
        if name == "cz":
            gates += [Gate("cz", qubits), *(Gate("rz", (q,), (angle,)) for q in qubits)]
        else:
            gates.append(Gate(name, qubits, (angle,)))
    return merged(gates)
