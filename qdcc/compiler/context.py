"""What a pass may know besides the diagram or circuit that it is given."""

from collections.abc import Callable
from typing import NamedTuple

from qdcc.compiler.devices.device import Device
from qdcc.compiler.options import CompileOptions
from qdcc.compiler.width import WidthPolicy
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.bodies import Embedding


class Context(NamedTuple):
    embedding: Embedding
    """The gates of each word."""
    device: Device | None
    """None for the target `logical`."""
    options: CompileOptions
    """The options that steer the passes: `level`, `reuse`, `feed_forward`, `max_qubits` and `test`."""
    subject: str
    """What an error calls the circuit."""
    lowered: Diagram
    """The diagram that the first pass gave."""
    finish: Callable[[Circuit], Circuit]
    """Runs the later passes on a circuit, for a pass that judges a rewrite by its outcome."""
    ungrouped: Circuit | None
    """The circuit without the standard passes' regrouping for the beam search. Any other pass's changes are in it."""

    @property
    def width(self) -> WidthPolicy:
        return WidthPolicy(self.device, self.options)
