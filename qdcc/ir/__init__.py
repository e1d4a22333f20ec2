"""The two intermediate forms: a `Diagram` of words on wires, and a `Circuit` of gates on qubits.

This offers the names that a pass needs. docs/ir.md describes them, and the text form that `parse` reads.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qdcc.ir.circuit import Circuit as Circuit
    from qdcc.ir.diagram import Diagram as Diagram
    from qdcc.ir.diagram import Op as Op
    from qdcc.ir.diagram import Step as Step
    from qdcc.ir.diagram import Wire as Wire
    from qdcc.ir.gates import Affine as Affine
    from qdcc.ir.gates import Body as Body
    from qdcc.ir.gates import Gate as Gate
    from qdcc.ir.parser import parse as parse
    from qdcc.ir.parser import parse_all as parse_all
    from qdcc.ir.readout import Readout as Readout
    from qdcc.ir.validation import validate as validate
    from qdcc.ir.word import Template as Template
    from qdcc.ir.word import Word as Word
else:
    # Each name is imported at first use, so that a command that reads no text form does not load its parser.
    _EXPORTS = {
        "circuit": ("Circuit",),
        "diagram": ("Diagram", "Op", "Step", "Wire"),
        "gates": ("Affine", "Body", "Gate"),
        "parser": ("parse", "parse_all"),
        "readout": ("Readout",),
        "validation": ("validate",),
        "word": ("Template", "Word"),
    }
    __all__ = [name for names in _EXPORTS.values() for name in names]

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"qdcc.ir.{module}"), name)
        raise AttributeError(f"module 'qdcc.ir' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
