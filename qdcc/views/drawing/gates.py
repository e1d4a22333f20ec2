"""Laying out a gate circuit, from left to right, and folded like lines of text.

A gate on several qubits is a part on each, tied by a line. So no qubit runs through another's gate.
"""

from collections.abc import Sequence
from typing import Literal

from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import Affine, Gate
from qdcc.views.drawing import room
from qdcc.views.drawing.scene import BOX_HEIGHT, FAINT, Block, Label, Line, Mark, Scene, Shape, cells, named, tiled

_FOLD = 116
_PITCH = 38
_CONTROLS = {**dict.fromkeys(("cx", "cy", "cz", "crx", "cry", "crz", "cswap"), 1), "ccx": 2}
_MARKS: dict[str, Literal["plus", "dot", "cross"]] = {"x": "plus", "z": "dot", "swap": "cross"}


def lay_out(circuit: Circuit) -> Scene:
    circuit = circuit.flattened()
    room.for_boxes(len(circuit.gates))
    rows = {qubit: row for row, qubit in enumerate(circuit.used_qubits())}
    columns = _columns(circuit.gates, rows)
    room.for_grid(len(rows), len(columns))
    margin = len(f"q{max(rows, default=0)}") + 2
    folds: list[Scene] = []
    shapes: list[Shape] = []
    x = margin

    def fold() -> Scene:
        for qubit, row in rows.items():
            shapes.append(Label("caption", 1, _y(row), f"q{qubit}", FAINT))
            shapes.append(Line(((margin, _y(row)), (x + 1, _y(row))), qubit))
        return Scene(tuple(shapes), x + 2, _y(len(rows) - 1) + BOX_HEIGHT // 2)

    for column in columns:
        width = 2 * max(_half(gate) for gate in column) + 2
        if shapes and x + width > _FOLD:
            folds.append(fold())
            shapes, x = [], margin
        shapes += [shape for gate in column for shape in _drawn(gate, x + width // 2, rows)]
        x += width
    return tiled([*folds, fold()])


def _y(row: int) -> int:
    return BOX_HEIGHT // 2 + _PITCH * row


def _columns(gates: Sequence[Gate], rows: dict[int, int]) -> list[list[Gate]]:
    """Each gate after all that share its bit, or any row that its tie crosses."""
    columns: list[list[Gate]] = []
    reached: dict[int, int] = {}
    for gate in gates:
        own = [rows[qubit] for qubit in gate.qubits]
        held = [*range(min(own), max(own) + 1), *([] if gate.bit is None else [~gate.bit])]
        index = max(reached.get(resource, 0) for resource in held)
        reached |= dict.fromkeys(held, index + 1)
        columns += [[]] * (index == len(columns))
        columns[index].append(gate)
    return columns


def _text(gate: Gate) -> str:
    """The name on a gate's targets, or "" if a mark will do."""
    name = gate.name[_CONTROLS.get(gate.name, 0) :]
    if gate.name == "measure":
        return f"measure b{gate.bit}"
    if gate.angles:
        name += f"({', '.join(angle_text(a) if isinstance(a, Affine) else f'{a:.3g}' for a in gate.angles)})"
    if gate.bit is not None:
        return f"{name} if b{gate.bit}"
    return "" if len(gate.qubits) > 1 and name in _MARKS else name


def _half(gate: Gate) -> int:
    return (cells(_text(gate)) + 3) // 2


def _drawn(gate: Gate, x: int, rows: dict[int, int]) -> list[Shape]:
    ys, controls, text = [_y(rows[qubit]) for qubit in gate.qubits], _CONTROLS.get(gate.name, 0), _text(gate)
    shapes: list[Shape] = [Line(((x, min(ys)), (x, max(ys))), None)] if len(ys) > 1 else []
    for index, (qubit, y) in enumerate(zip(gate.qubits, ys, strict=True)):
        if index < controls or not text:
            shapes.append(Mark("dot" if index < controls else _MARKS[gate.name[controls:]], x, y))
            continue
        half, rise = _half(gate), BOX_HEIGHT // 2
        role: Literal["wiring", "box"] = "wiring" if gate.name in ("measure", "reset") else "box"
        # Of the gates with two boxes, only `ecr` tells its qubits apart.
        own = f"{text}{index}" if gate.name == "ecr" else text
        shapes += named(Block(role, x - half, y - rise, x + half, y + rise, frozenset([qubit])), own)
    return shapes
