"""Laying out a gate circuit, from left to right, and folded like lines of text.

A gate on several qubits is a part on each, tied by a line. So no qubit runs through another's gate.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import Affine, Gate, placed
from qdcc.views.drawing import sizes
from qdcc.views.drawing.scene import (
    BOX_HEIGHT,
    FAINT,
    Block,
    Label,
    Line,
    Mark,
    Role,
    Scene,
    Shape,
    cells,
    named,
    tiled,
)

_FOLD = 116  # the cells of a line of gates
_PITCH = 38  # the pixels from one qubit to the next
_CONTROLS = {**dict.fromkeys(("cx", "cy", "cz", "crx", "cry", "crz", "cswap"), 1), "ccx": 2}
_MARKS: dict[str, Literal["plus", "dot", "cross"]] = {"x": "plus", "z": "dot", "swap": "cross"}
_SYMMETRIC = ("rxx", "ryy", "rzz", "swap", "iswap")
"""The order of these gates' targets does not matter. Any other gate with several targets numbers them."""


def lay_out(circuit: Circuit) -> Scene:
    gates = list(_without_blocks(circuit.gates))
    sizes.require_boxes(len(gates))
    used = sorted({qubit for gate in gates for qubit in gate.qubits})
    rows = {qubit: row for row, qubit in enumerate(used)}
    columns = _columns(gates, rows)
    sizes.require_grid(len(rows), len(columns))
    margin = len(f"q{max(rows, default=0)}") + 2
    folds: list[Scene] = []
    shapes: list[Shape] = []
    x = margin
    for column in columns:
        width = 2 * max(_half_width(gate) for gate in column) + 2
        if shapes and x + width > _FOLD:
            folds.append(_with_qubits(shapes, rows, margin, x))
            shapes, x = [], margin
        shapes += [shape for gate in column for shape in _drawn(gate, x + width // 2, rows)]
        x += width
    return tiled([*folds, _with_qubits(shapes, rows, margin, x)])


def _without_blocks(gates: Iterable[Gate]) -> Iterator[Gate]:
    """The gates with each block written out. A device's own gate stays whole, though a body defines it too."""
    for gate in gates:
        if gate.name == "block" and gate.body:
            for part in placed(_without_blocks(gate.body.gates), gate.qubits):
                yield part if gate.bit is None else part._replace(bit=gate.bit)
        else:
            yield gate


def _with_qubits(gates: Sequence[Shape], rows: Mapping[int, int], left: int, right: int) -> Scene:
    """One fold of the picture: the shapes of its gates, and each qubit's name and line."""
    shapes = list(gates)
    for qubit, row in rows.items():
        shapes.append(Label("caption", 1, _y(row), f"q{qubit}", FAINT))
        shapes.append(Line(((left, _y(row)), (right + 1, _y(row))), qubit))
    return Scene(tuple(shapes), right + 2, _y(len(rows) - 1) + BOX_HEIGHT // 2)


def _y(row: int) -> int:
    return BOX_HEIGHT // 2 + _PITCH * row


def _columns(gates: Sequence[Gate], rows: Mapping[int, int]) -> list[list[Gate]]:
    """Put each gate after all that share its bit, or any row that its tie crosses."""
    columns: list[list[Gate]] = []
    reached: dict[int, int] = {}  # by row, and by the negative number ~b for the bit b
    for gate in gates:
        own = [rows[qubit] for qubit in gate.qubits]
        held = list(range(min(own), max(own) + 1))
        if gate.bit is not None:
            held.append(~gate.bit)
        index = max(reached.get(resource, 0) for resource in held)
        reached |= dict.fromkeys(held, index + 1)
        if index == len(columns):
            columns.append([])
        columns[index].append(gate)
    return columns


def _texts(gate: Gate) -> list[str]:
    """What is written on each of a gate's qubits. It is empty where a mark will do."""
    if gate.name == "measure":
        return [f"measure b{gate.bit}"]
    controls = _CONTROLS.get(gate.name, 0)
    name, targets = gate.name[controls:], len(gate.qubits) - controls
    if name in _MARKS and len(gate.qubits) > 1 and gate.bit is None:
        return [""] * len(gate.qubits)
    ending = ""
    if gate.angles:
        ending += f"({', '.join(angle_text(a) if isinstance(a, Affine) else f'{a:.3g}' for a in gate.angles)})"
    if gate.bit is not None:
        ending += f" if b{gate.bit}"
    if targets == 1 or name in _SYMMETRIC:
        return [""] * controls + [name + ending] * targets
    return [f"{name}:{place}{ending}" for place in range(targets)]


def _half_width(gate: Gate) -> int:
    return (max(map(cells, _texts(gate))) + 3) // 2


def _drawn(gate: Gate, x: int, rows: Mapping[int, int]) -> list[Shape]:
    ys = [_y(rows[qubit]) for qubit in gate.qubits]
    controls = _CONTROLS.get(gate.name, 0)
    half, rise = _half_width(gate), BOX_HEIGHT // 2
    role: Role = "wiring" if gate.name in ("measure", "reset") else "box"
    shapes: list[Shape] = [Line(((x, min(ys)), (x, max(ys))), None)] if len(ys) > 1 else []
    for place, (qubit, y, text) in enumerate(zip(gate.qubits, ys, _texts(gate), strict=True)):
        if text:
            shapes += named(Block(role, x - half, y - rise, x + half, y + rise, frozenset([qubit])), text)
        else:
            shapes.append(Mark("dot" if place < controls else _MARKS[gate.name[controls:]], x, y))
    return shapes
