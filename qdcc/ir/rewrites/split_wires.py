"""Splitting wires into their qubits. A step closes a whole wire, so this lets one qubit of a noun be tested alone."""

from collections.abc import Container
from typing import NamedTuple

from qdcc.ir.diagram import Diagram, Step, Wire


class Split(NamedTuple):
    diagram: Diagram
    pieces: list[range]
    """The wires that each of the old wires became."""


def split_wires(diagram: Diagram, chosen: Container[int]) -> Split:
    """The same diagram with a wire for each qubit of the chosen wires. Choose both ends of a cap or cup, or neither."""
    wires: list[Wire] = []
    pieces: list[range] = []
    for index, wire in enumerate(diagram.wires):
        own = [Wire(wire.name, 1)] * wire.qubits if index in chosen else [wire]
        pieces.append(range(len(wires), len(wires) + len(own)))
        wires += own
    steps: list[Step] = []
    for step in diagram.steps:
        parts = [pieces[wire] for wire in step.wires]
        groups = [tuple(piece for part in parts for piece in part)] if step.word else zip(*parts, strict=True)
        steps += [step._replace(wires=group) for group in groups]
    return Split(Diagram(tuple(wires), tuple(steps), diagram.readout), pieces)
