"""Cancelling a word against its inverse, a state against its own test, and a cap against its cup."""

from collections import defaultdict

from qdcc.ir.diagram import Diagram, Op, Step


def _undoes(later: Step, earlier: Step) -> bool:
    if earlier.op is Op.CAP:
        return later.op is Op.CUP and {*later.wires} == {*earlier.wires}
    if later.word is not earlier.word or later.wires != earlier.wires:
        return False
    if earlier.op is Op.PREPARE:
        return later.op is Op.TEST
    return earlier.op is later.op is Op.APPLY and later.inverse != earlier.inverse


def cancel(diagram: Diagram) -> Diagram:
    """Drop each pair of steps that undo each other with nothing between them. Scores are unchanged."""
    kept: list[Step | None] = []
    history: defaultdict[int, list[int]] = defaultdict(list)
    for step in diagram.steps:
        stack = history[step.wires[0]]
        last = stack[-1] if stack else None
        earlier = None if last is None else kept[last]
        if earlier and _undoes(step, earlier) and all(history[wire][-1] == last for wire in step.wires):
            for wire in step.wires:
                kept[history[wire].pop()] = None
        else:
            for wire in step.wires:
                history[wire].append(len(kept))
            kept.append(step)
    return diagram.with_steps(filter(None, kept))
