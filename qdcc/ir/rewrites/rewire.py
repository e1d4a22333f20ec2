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
from qdcc.ir.readout import JOINT_WORD, Readout
from qdcc.ir.spiders import CNOT, ZERO, is_spider, spider
from qdcc.ir.word import Template, Word


class _Node(NamedTuple):
    """A step, with the nets that it takes a qubit from and those that it gives one to."""

    op: Op
    word: Word | None
    takes: tuple[int, ...]
    gives: tuple[int, ...]


def rewire(diagram: Diagram) -> Diagram:
    """The outcome keeps its distribution, given that all tests pass. Other kinds of diagram are left alone.

    A discourse must be just as it was lowered: one-qubit wires, then states, cups, joins and one last measurement.
    """
    if diagram.readout is not Readout.OUTCOME:
        return diagram
    if any(word.key == JOINT_WORD for word in diagram.words()):  # a joint circuit must keep its chance of passing too
        return diagram
    nodes = _on_nets(diagram)
    states = [node for node in nodes if node.op is Op.PREPARE]
    *joins, measurement = [node for node in nodes if node.op is not Op.PREPARE]
    bent = _to_bend(states, [*joins, measurement])
    upright = [state for index, state in enumerate(states) if index not in bent]
    effects = [_as_effect(state) for index, state in enumerate(states) if index in bent]
    return _wired([*upright, *joins, *effects], measurement, diagram)


def _on_nets(diagram: Diagram) -> list[_Node]:
    """The steps that are not mere wiring: the words' states, the join boxes and their tests, and the measurement.

    A join box cuts each of its wires into two *stretches*. Wiring unites stretches, and each union is a net.
    """
    parent = list(range(len(diagram.wires)))  # a union-find forest of the stretches
    stretch_of = list(parent)  # the latest stretch of each wire
    merged: set[int] = set()  # the wires that a CNOT merged into another, whose tests are wiring too
    nodes: list[_Node] = []

    def net(stretch: int) -> int:
        while parent[stretch] != stretch:
            parent[stretch] = parent[parent[stretch]]
            stretch = parent[stretch]
        return stretch

    for op, wires, word, _ in diagram.steps:
        stretches = tuple(stretch_of[wire] for wire in wires)
        if op in (Op.CAP, Op.CUP) or word is CNOT or (word and is_spider(word)):
            for stretch in stretches[1:]:
                parent[net(stretch)] = net(stretches[0])
            if word is CNOT:
                merged.update(wires[1:])
        elif op is Op.PREPARE:
            nodes.append(_Node(op, word, (), stretches))
        elif op is Op.APPLY:
            for wire in wires:
                stretch_of[wire] = len(parent)
                parent.append(stretch_of[wire])
            nodes.append(_Node(op, word, stretches, tuple(stretch_of[wire] for wire in wires)))
        elif wires[0] not in merged:
            nodes.append(_Node(op, word, stretches, ()))
    return [_Node(op, word, tuple(map(net, takes)), tuple(map(net, gives))) for op, word, takes, gives in nodes]


def _to_bend(states: list[_Node], others: list[_Node]) -> set[int]:
    """The indices of the states that are cheaper as effects.

    This alternates outwards from the outcome, which is best on a tree, and then turns single words while that helps.
    """
    givers = Counter(net for node in others for net in node.gives)
    takers = Counter(net for node in others for net in node.takes)
    touching: defaultdict[int, list[int]] = defaultdict(list)
    for index, state in enumerate(states):
        for net in state.gives:
            touching[net].append(index)
    is_bent: dict[int, bool] = {}

    def choose(index: int) -> bool:
        """Put a word on its cheaper side, and say whether that is a change. In a tie it stays as it was."""
        legs = Counter(states[index].gives)
        was_bent = is_bent.get(index)
        if was_bent is not None:
            (takers if was_bent else givers).subtract(legs)
        as_state, as_effect = _extra_qubits(legs, givers), _extra_qubits(legs, takers)
        is_bent[index] = bool(was_bent) if as_state == as_effect else as_effect < as_state
        (takers if is_bent[index] else givers).update(legs)
        return is_bent[index] != was_bent

    beside_takers = [index for net in takers for index in touching[net]]
    for root in [*beside_takers, *range(len(states))]:
        frontier = [root]  # it grows as it is read, which makes the search breadth first
        for index in frontier:
            if index not in is_bent:
                choose(index)
                frontier += [other for net in states[index].gives for other in touching.pop(net, ())]
    has_changed = True
    while has_changed:
        changes = [choose(index) for index in range(len(states))]
        has_changed = any(changes)
    return {index for index in is_bent if is_bent[index]}


def _extra_qubits(legs: Counter[int], side: Counter[int]) -> int:
    """The cost of adding these legs to the givers, or to the takers. The first on each net is free."""
    return sum(count if side[net] else count - 1 for net, count in legs.items())


def _as_effect(state: _Node) -> _Node:
    assert state.word
    return _Node(Op.TEST, _conjugate(state.word), takes=state.gives, gives=())


def _wired(nodes: list[_Node], measurement: _Node, diagram: Diagram) -> Diagram:
    """A diagram of these nodes. One wire carries each net: further givers merge into it, and takers copy it."""
    wires: list[Wire] = []
    steps: list[Step] = []
    carrier: dict[int, int] = {}
    takers = Counter(net for node in (*nodes, measurement) for net in node.takes)

    def new_wire(net: int) -> int:
        wires.append(diagram.wires[net] if net < len(diagram.wires) else Wire("join", 1))
        return len(wires) - 1

    def take(net: int) -> int:
        """A wire for one taker of the net: the carrier itself for the last, and a copy for any other."""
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
            if net not in carrier:
                carrier[net] = wire
            else:
                steps += [Step(Op.APPLY, (carrier[net], wire), CNOT), Step(Op.TEST, (wire,), ZERO)]
    outcome = tuple(map(take, measurement.takes))
    steps += [Step(Op.TEST, (wire,), spider(1)) for wire in carrier.values()]
    return Diagram(tuple(wires), (*steps, Step(Op.MEASURE, outcome)), Readout.OUTCOME)


@lru_cache(CACHED_BODIES)
def _conjugate(word: Word) -> Word:
    """The conjugate word, with the same key and angles. A test takes the adjoint, so this gives the transpose."""
    gates = tuple(part for gate in word.template.gates for part in gate.conjugate())
    return replace(word, template=Template(gates, word.template.angles))
