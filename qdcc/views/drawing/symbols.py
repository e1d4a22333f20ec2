"""The symbol of each gate.

A gate on several qubits is a part on each, tied by a line. So no qubit runs through another's gate.
A conditional gate `is_wired` if a classical wire leads to it. Otherwise its condition is written on it.
"""

from collections.abc import Mapping
from typing import Literal

from qdcc.ir.circuit import angle_text
from qdcc.ir.gates import Affine, Gate
from qdcc.views.drawing.scene import BOX_HEIGHT, Block, Label, Line, Mark, Role, Shape, cells, named

PITCH = 38
"""The least pixels from one qubit to the next."""

_METER = 4  # the cells of a meter's dial
_CONTROLS = {**dict.fromkeys(("cx", "cy", "cz", "crx", "cry", "crz", "cswap"), 1), "ccx": 2}
_MARKS: dict[str, Literal["plus", "dot", "cross"]] = {"x": "plus", "z": "dot", "swap": "cross"}
_SYMMETRIC = ("rxx", "ryy", "swap", "iswap")
"""The order of these gates' targets does not matter. Any other gate with several targets numbers them."""


def half_width(gate: Gate, is_wired: bool) -> int:
    if gate.name == "measure":
        return (_METER + len(f"b{gate.bit}") + 2) // 2
    if gate.name == "rzz":
        return cells(_rzz_text(gate, is_wired)) // 2
    return (max(map(cells, _texts(gate, is_wired))) + 3) // 2


def drawn(gate: Gate, x: int, qubit_ys: Mapping[int, int], is_wired: bool) -> list[Shape]:
    ys, half = [qubit_ys[qubit] for qubit in gate.qubits], half_width(gate, is_wired)
    bits = [] if gate.bit is None else [~gate.bit]

    def block(role: Role, qubit: int) -> Block:
        y, rise = qubit_ys[qubit], BOX_HEIGHT // 2
        return Block(role, x - half, y - rise, x + half, y + rise, frozenset([qubit, *bits]))

    if gate.name == "measure":
        name = Label("word", x + _METER // 2 - 0.5, ys[0], f"b{gate.bit}")
        return [block("wiring", gate.qubits[0]), name, Mark("meter", x - half + _METER // 2, ys[0])]
    shapes: list[Shape] = [Line(((x, min(ys)), (x, max(ys))), None)] if len(ys) > 1 else []
    if gate.name == "rzz":
        angle = Label("tag", x, min(ys) + PITCH // 2, _rzz_text(gate, is_wired))
        return [*shapes, *(Mark("dot", x, y) for y in ys), angle]
    controls = _CONTROLS.get(gate.name, 0)
    for place, (qubit, y, text) in enumerate(zip(gate.qubits, ys, _texts(gate, is_wired), strict=True)):
        if text:
            shapes += named(block("wiring" if gate.name == "reset" else "box", qubit), text)
        else:
            shapes.append(Mark("dot" if place < controls else _MARKS[gate.name[controls:]], x, y))
    return shapes


def _rzz_text(gate: Gate, is_wired: bool) -> str:
    return gate.name + _ending(gate, is_wired)


def _texts(gate: Gate, is_wired: bool) -> list[str]:
    """What is written on each of a gate's qubits. It is empty where a mark will do."""
    controls = _CONTROLS.get(gate.name, 0)
    name, targets, ending = gate.name[controls:], len(gate.qubits) - controls, _ending(gate, is_wired)
    if name in _MARKS and len(gate.qubits) > 1 and not ending:
        return [""] * len(gate.qubits)
    if targets == 1 or name in _SYMMETRIC:
        return [""] * controls + [name + ending] * targets
    return [f"{name}:{place}{ending}" for place in range(targets)]


def _ending(gate: Gate, is_wired: bool) -> str:
    ending = ""
    if gate.angles:
        ending += f"({', '.join(angle_text(a) if isinstance(a, Affine) else f'{a:.3g}' for a in gate.angles)})"
    if gate.bit is not None and not is_wired:
        ending += f" if b{gate.bit}"
    return ending
