"""The outcomes of a discourse, each as a diagram that the engine can score."""

from qdcc.ir.diagram import Diagram, Op, Step
from qdcc.ir.spiders import ONE, ZERO


def by_outcome(diagram: Diagram, outcomes: int) -> list[Diagram]:
    """For each of the first outcomes, a diagram for the chance that all tests pass and that outcome is measured."""
    *steps, (_, wires, _, _) = diagram.steps
    return [
        diagram.with_steps(
            [*steps, *(Step(Op.TEST, (w,), ONE if bit == "1" else ZERO) for w, bit in zip(wires, bits, strict=True))]
        )
        for bits in (f"{outcome:0{len(wires)}b}" for outcome in range(outcomes))
    ]
