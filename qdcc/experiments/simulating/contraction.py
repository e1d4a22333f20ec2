"""The exact chance that a shot succeeds, noise included, by contracting a circuit's Pauli transfer tensors.

A long story is far too wide for a state, but its network is close to a tree. Only successes are ever counted, by
their outcome. Those counts are multinomial in these chances, so drawing them is the same as simulating each shot.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from qdcc.exact.boxes import TO_PAULI
from qdcc.exact.order import Legs, Path, contractions, greedy, size_of, sweep
from qdcc.experiments.simulating.aer import MOST_AMPLITUDES
from qdcc.experiments.simulating.deferred import block_superoperator
from qdcc.experiments.statistics.intervals import Tally, tally_of
from qdcc.ir.circuit import Circuit
from qdcc.ir.embedding.matrices import Matrix
from qdcc.ir.gates import Body
from qdcc.ir.readout import Readout

Tensor = NDArray[np.float64]
Node = tuple[Tensor, tuple[int, ...]]
"""A tensor and its legs. The leg ~i is the outcome's bit i, which stays open."""

# Rough seconds on one core, for a multiplication, an entry of a result, and a move of the search for an order.
_PER_PRODUCT, _PER_ENTRY, _PER_MOVE = 1e-10, 6e-9, 1e-7
_LONGEST_SEARCH = 2.0
_HOPELESS = 1e20  # products after the first search

_ZERO, _TRACE = np.array([1.0, 0, 0, 1]), np.array([1.0, 0, 0, 0])
_READ = np.array([[0.5, 0.5], [0, 0], [0, 0], [0.5, -0.5]])


@dataclass(frozen=True)
class Contraction:
    network: tuple[Node, ...]
    path: Path
    seconds: float
    readout: Readout
    shots: int

    def chances(self) -> Tensor:
        """That a shot succeeds, with each outcome. A circuit without an outcome has just one."""
        nodes = dict(enumerate(self.network))
        for number, pair in enumerate(self.path, len(nodes)):
            (left, ours), (right, theirs) = map(nodes.pop, pair)
            shared = [leg for leg in ours if leg in theirs]
            merged = np.tensordot(left, right, ([*map(ours.index, shared)], [*map(theirs.index, shared)]))
            nodes[number] = merged, tuple([leg for leg in ours + theirs if leg not in shared])
        tensor, bits = nodes.popitem()[1]
        scores = tensor.transpose([bits.index(~bit) for bit in range(len(bits))]).ravel()
        return np.asarray(np.clip((1 + scores) / 2 if self.readout is Readout.BELL else scores, 0.0, 1.0))

    def chance(self) -> float:
        return min(1.0, float(self.chances().sum()))

    def sample(self, seed: int, outcomes: int = 1) -> Tally:
        chances = self.chances()[:outcomes]
        # NumPy gives the last entry, the failures, whatever chance is left. Rounding may leave less than none.
        *hits, _ = np.random.default_rng(seed).multinomial(self.shots, [*chances / max(1.0, chances.sum()), 0.0])
        return tally_of([*map(int, hits)], self.shots, self.readout)


def contraction(circuit: Circuit, shots: int = 1) -> Contraction:
    """Plan the contraction of a deferred circuit."""
    fresh = count(circuit.qubits).__next__
    legs = {q: q for q in range(circuit.qubits)}
    network: list[Node] = [(_ZERO, (q,)) for q in legs]
    for gate in circuit.gates:
        if gate.body:
            inputs, outputs = [legs[q] for q in gate.qubits], [fresh() for _ in gate.qubits]
            network += _factors(_transfer(gate.body), (*outputs, *inputs))
            legs.update(zip(gate.qubits, outputs, strict=True))
    scored = [legs.pop(gate.qubits[0]) for gate in circuit.gates if gate.name == "measure"]
    tested = scored[: circuit.tested]
    network += [(_READ, (leg, ~bit)) for bit, leg in enumerate(scored[circuit.tested :])]
    if circuit.readout is Readout.BELL:  # the mean of a sign that is a product over the pairs
        pairs = [tuple(tested[i : i + 2]) for i in range(0, len(tested), 2)]
        network += [(_bell_sign(len(pair)), pair) for pair in pairs]
    else:
        network += [(_ZERO / 2, (leg,)) for leg in tested]
    network += [(_TRACE, (leg,)) for leg in legs.values()]
    path, seconds = _planned(tuple([frozenset(own) for _, own in network]))
    return Contraction(tuple(network), path, seconds, circuit.readout, shots)


@lru_cache(16)  # the answers of one question often have the same network
def _planned(legs: Legs) -> tuple[Path, float]:
    """Search in ever longer runs, while one would take less time than it might save. The search sees no open leg."""
    closed = tuple([frozenset(leg for leg in own if leg >= 0) for own in legs])
    order = min(greedy(closed, 4), sweep(closed, 4))
    if _seconds(legs, order.path) > 0.1:
        from qdcc.exact.anneal import Annealer

        annealer, sweeps = Annealer(closed, order.path, 4, _PER_ENTRY / _PER_PRODUCT), 300
        while 0 < sweeps * annealer.moves_per_sweep * _PER_MOVE < min(_seconds(legs, order.path), _LONGEST_SEARCH):
            order, sweeps = annealer.run(sweeps, hottest=1.0), 3 * sweeps
            if order.products > _HOPELESS:
                break
    return order.path, _seconds(legs, order.path)


def _seconds(legs: Legs, path: Path) -> float:
    def size(own: frozenset[int]) -> float:
        return size_of(len(own), 4) / size_of(sum(leg < 0 for leg in own), 2)

    sizes = [(size(a | b), size(a ^ b)) for a, b in contractions(legs, path)]
    if any(entries > MOST_AMPLITUDES for _, entries in sizes):
        return float("inf")
    return sum(_PER_PRODUCT * products + _PER_ENTRY * entries for products, entries in sizes)


@lru_cache(1024)
def _transfer(body: Body) -> Tensor:
    n = body.width
    order = [side + half + q for side in (0, 2 * n) for q in range(n) for half in (0, n)]
    return _in_paulis(block_superoperator(body).reshape([2] * 4 * n).transpose(order), outputs=n, inputs=n)


def _bell_sign(width: int) -> Tensor:
    sign = np.zeros([4] * width, complex)
    for bits in product((0, 1), repeat=width):
        sign[tuple(3 * bit for bit in bits)] = 1 if Readout.BELL.succeeds(bits) else -1
    return _in_paulis(sign, outputs=0, inputs=width)


def _in_paulis(tensor: Matrix, outputs: int, inputs: int) -> Tensor:
    """From each qubit's row and column index to I, X, Y and Z, in which a channel is real."""
    for leg in range(outputs + inputs):
        tensor = TO_PAULI[int(leg >= outputs)] @ tensor.reshape(4**leg, 4, -1)
    return tensor.real.reshape([4] * (outputs + inputs)).copy()


def _factors(tensor: Tensor, legs: tuple[int, ...]) -> list[Node]:
    """A router's swap, when it is noiseless, is just two wires that cross. Left whole it would tie them together."""
    if len(legs) == 4:
        left, values, right = np.linalg.svd(tensor.transpose(0, 3, 1, 2).reshape(16, 16))
        if values[1] < 1e-12:
            return [(values[0] * left[:, 0].reshape(4, 4), legs[::3]), (right[0].reshape(4, 4), legs[1:3])]
    return [(tensor, legs)]
