"""The light cone on boxes: only what comes before an observation can change it."""

from operator import attrgetter

from qdcc.ir.cone import backward_cone
from qdcc.ir.diagram import Diagram


def light_cone(diagram: Diagram) -> Diagram:
    """Drop the steps that cannot reach an observed wire. Scores are unchanged."""
    cone = backward_cone(diagram.steps, attrgetter("wires"), observes=attrgetter("observes"))
    return diagram.with_steps(cone.operations)
