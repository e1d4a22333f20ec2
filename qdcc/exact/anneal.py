"""Better orders for wide networks, by simulated annealing on the contraction tree.

cotengra has this search too, but in Python it would take longer than the contractions that it saves.
"""

import numpy as np

from qdcc.exact.arrays import Ints, Numbers, Reals
from qdcc.exact.order import Legs, Order, Path, contractions, priced
from qdcc.support.jit import compiled

_MOST_LEGS = 4096  # a move takes time in proportion, and a longer network that is also wide is out of reach anyway


class Annealer:
    """A tree that gets better with each `run`. A merge costs its products, plus `traffic` for each entry it makes."""

    def __init__(self, legs: Legs, path: Path, dimension: int, traffic: float) -> None:
        self._legs, self._dimension, self._traffic = legs, dimension, traffic
        self._children = np.array(path, np.int64).reshape(-1, 2)
        # A merge that makes nothing larger is all but surely right, so the search leaves it whole.
        nodes, whole = list(legs), [True] * len(legs)
        for (a, b), (left, right) in zip(path, contractions(legs, path), strict=True):
            nodes.append(left ^ right)
            whole.append(whole[a] and whole[b] and len(nodes[-1]) <= max(len(left), len(right)))
        self._whole = np.array(whole)
        self._movable = np.flatnonzero(~self._whole)
        atoms = [node for node in self._children[self._movable - len(legs)].ravel() if whole[node]]
        bits = {leg: bit for bit, leg in enumerate(sorted({leg for atom in atoms for leg in nodes[atom]}))}
        self.moves_per_sweep = len(self._movable) * (1 + len(bits) // 256) if len(bits) <= _MOST_LEGS else 0
        self._sets = np.zeros((len(nodes), len(bits) // 64 + 1 if self.moves_per_sweep else 0), np.uint64)
        for node in (*atoms, *self._movable) if self.moves_per_sweep else ():
            mask = sum(1 << bits[leg] for leg in nodes[node])
            self._sets[node] = np.frombuffer(mask.to_bytes(self._sets[node].nbytes, "little"), np.uint64)

    def run(self, sweeps: int, hottest: float) -> Order:
        """Cool from the inverse temperature `hottest`, and keep the best tree seen. The same calls give the same."""
        sizes = float(self._dimension) ** np.minimum(np.arange(self._sets.shape[1] * 64 + 1), 400)
        trial = self._children.copy(), self._sets.copy()
        schedule = np.linspace(hottest, 16 / np.log2(self._dimension), sweeps)
        _anneal(*trial, self._children, self._sets, self._movable, self._whole, sizes, self._traffic, schedule)
        return priced(self._legs, self._path(), self._dimension)

    def _path(self) -> Path:
        """Depth first, so that few results wait at once."""
        leaves, children = len(self._legs), self._children.tolist()
        stack, visited = [leaves + len(children) - 1], []
        while stack:
            if (node := stack.pop()) >= leaves:
                visited.append(node)
                stack += children[node - leaves]
        numbers = {node: number for number, node in enumerate(reversed(visited), leaves)}
        return [(numbers.get(a, a), numbers.get(b, b)) for a, b in (children[node - leaves] for node in numbers)]


@compiled
def _ones(bits: np.uint64) -> np.uint64:
    """LLVM knows this for the processor's own instruction."""
    count = np.uint64(0)
    while bits:
        bits &= bits - np.uint64(1)
        count += np.uint64(1)
    return count


@compiled
def _anneal(
    children: Ints,
    sets: Numbers,
    best_children: Ints,
    best_sets: Numbers,
    movable: Ints,
    whole: Numbers,
    sizes: Reals,
    traffic: float,
    schedule: Reals,
) -> None:
    """A move turns ((a, b), c) into ((a, c), b), and is judged by the ratio of those two merges' costs alone."""
    leaves, words = len(children) + 1, sets.shape[1]
    random, least = np.uint64(len(schedule)), np.inf
    for beta in schedule:
        total = 0.0
        for node in movable:
            touched = made = np.uint64(0)
            for word in range(words):
                touched += _ones(sets[children[node - leaves, 0], word] | sets[children[node - leaves, 1], word])
                made += _ones(sets[node, word])
            total += sizes[touched] + traffic * sizes[made]
        if total < least:
            least = total
            for node in movable:
                for end in range(2):
                    best_children[node - leaves, end] = children[node - leaves, end]
                for word in range(words):
                    best_sets[node, word] = sets[node, word]
        for node in movable:
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's generator
            side, turn = np.int64(random >> np.uint64(63)), np.int64(random >> np.uint64(62)) & 1
            if whole[children[node - leaves, side]]:
                side ^= np.int64(1)
            inner, c = children[node - leaves, side], children[node - leaves, 1 - side]
            if whole[inner]:
                continue
            a, b = children[inner - leaves, turn], children[inner - leaves, 1 - turn]
            old_inner = old_outer = old_made = new_inner = new_outer = new_made = np.uint64(0)
            for word in range(words):
                x, y, z = sets[a, word], sets[b, word], sets[c, word]
                old_inner, old_outer = old_inner + _ones(x | y), old_outer + _ones(x ^ y | z)
                new_inner, new_outer = new_inner + _ones(x | z), new_outer + _ones(x ^ z | y)
                old_made, new_made = old_made + _ones(x ^ y), new_made + _ones(x ^ z)
            old = sizes[old_inner] + sizes[old_outer] + traffic * sizes[old_made]
            new = sizes[new_inner] + sizes[new_outer] + traffic * sizes[new_made]
            if new <= old or float(random << np.uint64(2)) < 2.0**64 * (old / new) ** beta:
                children[inner - leaves, 1 - turn], children[node - leaves, 1 - side] = c, b
                for word in range(words):
                    sets[inner, word] = sets[a, word] ^ sets[c, word]
