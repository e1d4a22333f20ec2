"""The outcomes of a discourse, each as a diagram that the engine can score."""

from qdcc.ir.diagram import Diagram, Op, Step
from qdcc.ir.spiders import ONE, ZERO


def by_outcome(diagram: Diagram, outcomes: int) -> list[Diagram]:
    """For each of the first outcomes, a diagram for the chance that all tests pass and that outcome is measured."""
    *steps, measurement = diagram.steps
    diagrams = []
    for outcome in range(outcomes):
        bits = format(outcome, f"0{len(measurement.wires)}b")
        tests = [
            Step(Op.TEST, (wire,), ONE if bit == "1" else ZERO)
            for wire, bit in zip(measurement.wires, bits, strict=True)
        ]
        diagrams.append(diagram.with_steps([*steps, *tests]))
    return diagrams
