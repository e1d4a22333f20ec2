"""A diagram as states whose legs are linked in pairs, once its caps, cups and swaps are pulled straight.

The tensor is preserved. A transposed word, as `RemoveCupsRewriter` leaves it, is the word itself with cups on its legs.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from qdcc.language.sllm.readings import Leg
from qdcc.readers.lambeq.diagrams import LambeqBox, StringDiagram, Ty, Word, rotated

_OUTSIDE = -1  # the node that the output leads to. The ends of caps are nodes from -2 down.
OUTPUT = (_OUTSIDE, 0)


class NoDiscourse(Exception):
    """Its argument says why a diagram is no sentence."""


class Node(NamedTuple):
    word: Word | None
    """A spider has no word."""
    wires: Ty


class Network(NamedTuple):
    nodes: Sequence[Node]
    links: Mapping[Leg, Leg]
    """Each link is here twice, once from each end."""

    def neighbours(self, node: int) -> list[int]:
        """The node at the other end of each leg. The output leads to a negative one."""
        return [self.links[node, leg][0] for leg in range(len(self.nodes[node].wires))]

    def reordered(self, order: Sequence[int]) -> "Network":
        place = {_OUTSIDE: _OUTSIDE} | {node: index for index, node in enumerate(order)}
        links = {(place[a], i): (place[b], j) for (a, i), (b, j) in self.links.items()}
        return Network([self.nodes[node] for node in order], links)


def network_of(diagram: StringDiagram) -> Network:
    """The diagram has one output."""
    nodes: list[Node] = []
    ends: list[Leg] = []
    links: dict[Leg, Leg] = {}
    bends = count(2)

    def join(a: Leg, b: Leg) -> None:
        # An end that is already linked is a cap's, and the wire goes on from the cap's other end.
        far_a, far_b = links.pop(a, a), links.pop(b, b)
        if far_a != b:  # a closed loop is a factor, which normalising removes
            links[far_a], links[far_b] = far_b, far_a

    for offset, box in diagram.layers:
        inputs, outputs = ends[offset : offset + len(box.dom)], []
        if box.kind == "cup":
            join(*inputs)
        elif box.kind == "cap":
            outputs = [(-next(bends), 0), (-next(bends), 0)]
            links |= dict(zip(outputs, outputs[::-1], strict=True))
        elif box.kind == "swap" or (box.kind == "spider" and len(box.dom) == len(box.cod) == 1):
            outputs = inputs[::-1]
        else:
            nodes.append(_node(box))
            legs = [(len(nodes) - 1, leg) for leg in range(len(nodes[-1].wires))]
            for end, leg in zip(reversed(inputs), legs, strict=False):
                join(end, leg)
            outputs = legs[len(inputs) :]
        ends[offset : offset + len(box.dom)] = outputs
    join(ends[0], OUTPUT)
    return Network(nodes, links)


def _node(box: LambeqBox) -> Node:
    if box.kind == "spider":
        return Node(None, rotated(box.dom, 1) + box.cod)
    if box.word.dom or box.is_dagger != box.is_conjugate:
        raise NoDiscourse(f"`{box.word.name}` is not a state")
    return Node(box.word, box.word.cod)


def word_order(network: Network) -> list[int]:
    """From the word with the output, each word's neighbours go to the side that their adjoints say, nearest first."""
    order: list[int] = []
    seen = {_OUTSIDE}
    pending: list[tuple[int, int | None]] = [(network.links[OUTPUT][0], _OUTSIDE)]
    while pending:
        node, parent = pending.pop()
        if parent is None:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            left, right = list(_side(network, node, parent, -1)), list(_side(network, node, parent, 1))
            pending += [(other, node) for other in reversed(right)]
            pending.append((node, None))  # with no parent, it is placed when it comes up again
            pending += [(other, node) for other in left]
    return order


def _side(network: Network, node: int, parent: int, direction: int) -> Iterator[int]:
    """Neighbours beyond the parent belong to a cycle, and are placed from its other side."""
    wires = network.nodes[node].wires
    for leg in range(len(wires)) if direction < 0 else reversed(range(len(wires))):
        other, other_leg = network.links[node, leg]
        if other >= 0 and network.nodes[other].wires[other_leg].winding == wires[leg].winding + direction:
            if other == parent:
                return
            yield other


def phrases_of(network: Network) -> list[range]:
    """The runs of words that hang from one word, and have no other link to the rest."""
    parents = {network.links[OUTPUT][0]: _OUTSIDE}
    order = list(parents)
    for node in order:
        children = dict.fromkeys((n for n in network.neighbours(node) if n >= 0 and n not in parents), node)
        parents |= children
        order += children
    below = {node: [node] for node in order}
    phrases = []
    for node in reversed(order[1:]):
        own = below.pop(node)
        below[parents[node]] += own
        run = range(min(own), max(own) + 1)
        if len(own) == len(run) > 1 and all(n in run for word in own[1:] for n in network.neighbours(word)):
            phrases.append(run)
    return phrases
