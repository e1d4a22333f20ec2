"""A schedule with a slot for each two-qubit core. It has the fewest rotations, but each text has angles of its own.

As in `by_word`, routing runs backwards from the final layout. A core is symmetric, so its qubits may come in any order.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qdcc.compiler.synthesis.one_qubit import IDENTITY, NEGLIGIBLE
from qdcc.ir.embedding.matrices import Matrix
from qdcc.ir.gates import Body
from qdcc.oracles.cores import Cores, as_matrices, core_matrices, cores_of
from qdcc.oracles.paulis import cartan_axes, euler_axes
from qdcc.oracles.problem import Corpus
from qdcc.oracles.stages import ABSENT, Layout, Stage, Turns
from qdcc.oracles.tables import Reals


def by_pair(corpus: Corpus, qubits: Sequence[int], unread: Collection[int] = ()) -> list[Stage]:
    """From zeros, text i's settings prepare its state on these qubits, up to phase and a turn of each `unread`."""
    count, width = len(corpus.texts), len(qubits)
    circuits = list(_circuits(corpus, [q for q in range(width) if qubits[q] in unread]))
    slots = max(len(circuit.cores) for circuit in circuits)
    pairs, coordinates = np.full((count, slots, 2), ABSENT), np.zeros((count, slots, 3))
    after = np.tile(IDENTITY, (count, slots, 2, 1))
    is_filled = np.arange(slots) < np.array([len(circuit.cores) for circuit in circuits])[:, None]
    cores = [core for circuit in circuits for core in circuit.cores.values()]
    following = [circuit.rotations[i + side] for circuit in circuits for i in circuit.cores for side in (0, 1)]
    pairs[is_filled] = _array((core.qubits for core in cores), int).reshape(-1, 2)
    coordinates[is_filled] = _array((core.coordinates for core in cores), float).reshape(-1, 3)
    after[is_filled] = _array(following, complex).reshape(-1, 2, 2)

    layout, routes, sites = Layout(count, [(q,) for q in qubits]), [], []
    for slot in reversed(range(slots)):
        sites.append(layout.gather_pair(pairs[:, slot, 0], pairs[:, slot, 1]))
        routes.append([route.inverse() for route in reversed(layout.taken())])
        is_crossed = layout.find(pairs[:, slot, 0]) == sites[-1][1]
        after[is_crossed, slot] = after[is_crossed, slot, ::-1]
    starts = np.array([circuit.rotations[:width] for circuit in circuits]).reshape(count, width, 2)
    starts = np.take_along_axis(starts, np.argsort(layout.site_of)[..., None], axis=1)

    everyone, touched = np.arange(count), set[int]()
    stages: list[Stage] = []
    for slot, (pair, moves) in enumerate(zip(sites[::-1], routes[::-1], strict=True)):
        a, b = (qubits[site] for site in pair)
        if touched.isdisjoint((a, b)):
            angles = _from_zeros(starts[:, pair], coordinates[:, slot], after[:, slot])
            starts[:, pair] = IDENTITY
        else:
            angles = np.hstack([-2 * coordinates[:, slot], _euler(after[:, slot]).reshape(count, 6)])
        stages += [Turns("boxes", (*cartan_axes(a, b), *euler_axes(a), *euler_axes(b)), angles, everyone), *moves]
        touched.update((a, b), (q for route in moves for layer in route.layers for swap in layer for q in swap))
    axes = tuple(pauli for q in qubits for pauli in euler_axes(q)[1:])
    return [Turns("nouns", axes, _euler(starts)[..., 1:].reshape(count, 2 * width), everyone), *stages]


def _circuits(corpus: Corpus, unread: Sequence[int]) -> Iterator[Cores]:
    size = corpus.qubits

    def extended(circuit: Cores, boxes: Iterable[tuple[Body, tuple[int, ...]]]) -> Cores:
        for body, wires in boxes:
            circuit.add(
                cores_of(body), wires if size == 1 else [wire * size + q for wire in wires for q in range(size)]
            )
        return circuit

    @cache  # unless a text has a swap, all start alike
    def started(starts: tuple[Body | None, ...]) -> Cores:
        return extended(Cores(corpus.wires * size), [(start, (wire,)) for wire, start in enumerate(starts) if start])

    for starts, boxes in corpus.texts:
        circuit = extended(started(starts).copy(), boxes)
        for q in unread:
            circuit.rotations[circuit.latest[q]] = IDENTITY
        yield circuit


def _array(rows: Iterable[Sequence[complex]], kind: type) -> NDArray[Any]:
    """Flat. numpy reads nested tuples several times more slowly."""
    return np.fromiter(chain.from_iterable(rows), kind)


def _euler(rotations: Matrix) -> Reals:
    """`one_qubit.euler` for arrays, with the angles in the order that they act."""
    theta = 2 * np.arctan2(*np.moveaxis(np.abs(rotations[..., ::-1]), -1, 0))
    a, b = np.moveaxis(np.angle(rotations), -1, 0)
    a, b = np.where(theta > np.pi - NEGLIGIBLE, -b, a), np.where(theta < NEGLIGIBLE, -a, b)
    return np.stack([-b - a, theta, b - a], axis=-1)


def _from_zeros(starts: Matrix, coordinates: Reals, after: Matrix) -> Reals:
    """A slot's angles if it also does the work of its qubits' starts. A Schmidt form needs six, not thirteen."""
    product = (starts[:, 0, :, None] * starts[:, 1, None, :]).reshape(-1, 4, 1)
    last = as_matrices(after)
    states = last[:, 0] @ (core_matrices(coordinates) @ product).reshape(-1, 2, 2) @ last[:, 1].swapaxes(1, 2)
    left, weights, right = np.linalg.svd(states)
    sides = np.stack([left * [1, 1j], right.swapaxes(1, 2)], axis=1)  # a turn about XX makes c|00> - is|11>
    turns = _euler(sides[..., 0] / np.sqrt(np.linalg.det(sides))[..., None])
    turns[:, 0, 0] += turns[:, 1, 0]  # on that state, Z is the same on either qubit
    turns[:, 1, 0] = 0
    core = 2 * np.arctan2(weights[:, 1], weights[:, 0])[:, None] * [1, 0, 0]
    return np.hstack([core, turns.reshape(-1, 6)])
