"""Rewiring a discourse for fewer qubits and post-selections: yank caps, fuse spiders, and bend states into effects.

Caps, cups and spiders only say that some wires carry the same index, so they all fuse into *nets*. Each word then
touches its nets either as a state, which gives a qubit, or transposed as an effect, which takes one. A net needs one
qubit, and one more for each giver and each taker beyond the first. Every qubit but the outcome's is post-selected.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from qdcc.ir.diagram import Diagram, Op, Step, Wire
from qdcc.ir.gates import CACHED_BODIES
from qdcc.ir.readout import Readout
from qdcc.ir.spiders import CNOT, ZERO, is_spider, spider
from qdcc.ir.word import Template, Word


class _Node(NamedTuple):
    """A step on nets."""

    op: Op
    word: Word | None
    takes: tuple[int, ...]
    gives: tuple[int, ...]


def rewire(diagram: Diagram) -> Diagram:
    """The outcome keeps its distribution, given that all tests pass. Other kinds of diagram are left alone."""
    if diagram.readout is not Readout.OUTCOME:
        return diagram
    states, others = _nets(diagram)
    bent = _to_bend(states, others)
    effects = [
        _Node(Op.TEST, _conjugate(state.word), state.gives, ())
        for i, state in enumerate(states)
        if i in bent and state.word
    ]
    return _wired(
        [*(state for i, state in enumerate(states) if i not in bent), *others[:-1], *effects], others[-1], diagram
    )


def _nets(diagram: Diagram) -> tuple[list[_Node], list[_Node]]:
    """The words' states, and the joins, their tests and the measurement."""
    parent = list(range(len(diagram.wires)))
    now = list(parent)  # a join box starts new stretches of its wires
    merged: set[int] = set()
    nodes: list[_Node] = []

    def net(stretch: int) -> int:
        while parent[stretch] != stretch:
            parent[stretch] = parent[parent[stretch]]
            stretch = parent[stretch]
        return stretch

    for op, wires, word, _ in diagram.steps:
        stretches = tuple(now[wire] for wire in wires)
        if op in (Op.CAP, Op.CUP) or word is CNOT or (word and is_spider(word)):
            for stretch in stretches[1:]:
                parent[net(stretch)] = net(stretches[0])
            merged.update(wires[1:] if word is CNOT else ())
        elif op is Op.PREPARE:
            nodes.append(_Node(op, word, (), stretches))
        elif op is Op.APPLY:
            for wire in wires:
                now[wire] = len(parent)
                parent.append(now[wire])
            nodes.append(_Node(op, word, stretches, tuple(now[wire] for wire in wires)))
        elif wires[0] not in merged:
            nodes.append(_Node(op, word, stretches, ()))
    nodes = [_Node(op, word, tuple(map(net, takes)), tuple(map(net, gives))) for op, word, takes, gives in nodes]
    return [node for node in nodes if node.op is Op.PREPARE], [node for node in nodes if node.op is not Op.PREPARE]


def _to_bend(states: list[_Node], others: list[_Node]) -> set[int]:
    """Alternate outwards from the outcome, which is best on a tree, and then turn single words while that helps."""
    legs = Counter(net for node in others for net in node.gives), Counter(net for node in others for net in node.takes)
    touching: defaultdict[int, list[int]] = defaultdict(list)
    for index, state in enumerate(states):
        for net in state.gives:
            touching[net].append(index)
    sides: dict[int, bool] = {}

    def choose(index: int) -> bool:
        """Put a word on its cheaper side, and say whether that is a change."""
        own, before = Counter(states[index].gives), sides.get(index)
        if before is not None:
            legs[before].subtract(own)
        giving, taking = (sum(count - (not side[net]) for net, count in own.items()) for side in legs)
        sides[index] = bool(before) if giving == taking else taking < giving
        legs[sides[index]].update(own)
        return sides[index] != before

    for root in (*(index for net in legs[True].copy() for index in touching[net]), *range(len(states))):
        frontier = [root]
        for index in frontier:
            if index not in sides:
                choose(index)
                frontier += [other for net in states[index].gives for other in touching.pop(net, ())]
    while sum(map(choose, range(len(states)))):
        pass
    return {index for index, is_bent in sides.items() if is_bent}


def _wired(nodes: list[_Node], measurement: _Node, diagram: Diagram) -> Diagram:
    wires: list[Wire] = []
    steps: list[Step] = []
    carrier: dict[int, int] = {}
    takers = Counter(net for node in (*nodes, measurement) for net in node.takes)

    def new_wire(net: int) -> int:
        wires.append(diagram.wires[net] if net < len(diagram.wires) else Wire("join", 1))
        return len(wires) - 1

    def take(net: int) -> int:
        if net not in carrier:
            carrier[net] = new_wire(net)
            steps.append(Step(Op.PREPARE, (carrier[net],), spider(1)))
        takers[net] -= 1
        if not takers[net]:
            return carrier.pop(net)
        copy = new_wire(net)
        steps.extend([Step(Op.PREPARE, (copy,), ZERO), Step(Op.APPLY, (carrier[net], copy), CNOT)])
        return copy

    for op, word, takes, gives in nodes:
        on = tuple(map(new_wire, gives) if op is Op.PREPARE else map(take, takes))
        steps.append(Step(op, on, word))
        for net, wire in zip(gives, on, strict=False):
            if carrier.setdefault(net, wire) != wire:
                steps += [Step(Op.APPLY, (carrier[net], wire), CNOT), Step(Op.TEST, (wire,), ZERO)]
    outcome = tuple(map(take, measurement.takes))
    steps += [Step(Op.TEST, (wire,), spider(1)) for wire in carrier.values()]
    return Diagram(tuple(wires), (*steps, Step(Op.MEASURE, outcome)), Readout.OUTCOME)


@lru_cache(CACHED_BODIES)
def _conjugate(word: Word) -> Word:
    """A test takes the adjoint, so testing for the conjugate applies the transpose. It has the same key and angles."""
    gates = tuple(part for gate in word.template.gates for part in gate.conjugate())
    return replace(word, template=Template(gates, word.template.angles))
