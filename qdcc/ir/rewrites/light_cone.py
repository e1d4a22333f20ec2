"""The light cone on boxes: only what comes before an observation can change it."""

from qdcc.ir.diagram import Diagram, Step


def light_cone(diagram: Diagram) -> Diagram:
    """Drop the steps that cannot reach an observed wire. Scores are unchanged."""
    live: set[int] = set()
    kept: list[Step] = []
    for step in reversed(diagram.steps):
        if not live.isdisjoint(step.wires) or step.observes:
            live.update(step.wires)
            kept.append(step)
    return diagram.with_steps(reversed(kept))
