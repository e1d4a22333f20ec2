"""Laying out a gate circuit, from left to right, and folded like lines of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed
from qdcc.views.drawing import sizes, symbols
from qdcc.views.drawing.classical import ClassicalWire, lanes_of, wires_of
from qdcc.views.drawing.scene import BOX_HEIGHT, FAINT, Label, Line, Mark, Scene, Shape, captioned, tiled
from qdcc.views.drawing.symbols import PITCH

_FOLD = 116  # the cells of a line of gates
_FIRST_LANE = 33  # the pixels from a qubit to its first classical wire, which clears an `rzz`'s angle
_LANE = 14


def lay_out(circuit: Circuit) -> Scene:
    gates = list(_without_blocks(circuit.gates))
    sizes.require_boxes(len(gates))
    layout = _Layout(gates)
    first, *rest = map(layout.drawn, layout.folds)
    return tiled([first, *(captioned("continued", fold) for fold in rest)])


def _without_blocks(gates: Iterable[Gate]) -> Iterator[Gate]:
    """The gates with each block written out. A device's own gate stays whole, though a body defines it too."""
    for gate in gates:
        if gate.name == "block" and gate.body:
            for part in placed(_without_blocks(gate.body.gates), gate.qubits):
                yield part if gate.bit is None else part._replace(bit=gate.bit)
        else:
            yield gate


class _Layout:
    """Gates go by their indices. A fold is a range of columns, which are drawn on one line."""

    def __init__(self, gates: Sequence[Gate]) -> None:
        self.gates = gates
        self.qubits = sorted({qubit for gate in gates for qubit in gate.qubits})
        self.wires = wires_of(gates)
        self.wire_into = {reader: wire for wire in self.wires for reader in wire.readers}
        self.column_of = self._column_of_each()
        self.columns: list[list[int]] = [[] for _ in range(max(self.column_of, default=-1) + 1)]
        for index, column in enumerate(self.column_of):
            self.columns[column].append(index)
        sizes.require_grid(len(self.qubits), len(self.columns))
        self.widths = [2 * max(map(self._half_width, column)) + 2 for column in self.columns]
        self.margin = len(str(max([0, *self.qubits, *(wire.bit for wire in self.wires)]))) + 3
        self.folds = list(self._folds())
        self.right = self.margin + max(sum(self.widths[fold.start : fold.stop]) for fold in self.folds) + 1

    def _half_width(self, index: int) -> int:
        return symbols.half_width(self.gates[index], is_wired=index in self.wire_into)

    def _column_of_each(self) -> list[int]:
        """Put each gate after all that share its bit, or any row that its tie or its classical wire crosses."""
        rows = {qubit: row for row, qubit in enumerate(self.qubits)}
        reached: dict[int, int] = {}  # by row, and by the negative number ~b for the bit b
        columns = []
        for index, gate in enumerate(self.gates):
            own = [rows[qubit] for qubit in gate.qubits]
            if wire := self.wire_into.get(index):
                own.append(rows[wire.qubit])
            held = list(range(min(own), max(own) + 1))
            if gate.bit is not None:
                held.append(~gate.bit)
            columns.append(max(reached.get(resource, 0) for resource in held))
            reached |= dict.fromkeys(held, columns[-1] + 1)
        return columns

    def _folds(self) -> Iterator[range]:
        first, x = 0, self.margin
        for column, width in enumerate(self.widths):
            if column > first and x + width > _FOLD:
                yield range(first, column)
                first, x = column, self.margin
            x += width
        yield range(first, len(self.columns))

    def drawn(self, fold: range) -> Scene:
        lanes = lanes_of((wire for wire in self.wires if self._runs_through(wire, fold)), self.column_of)
        sizes.require_grid(len(self.qubits) + len(lanes), len(self.columns))
        ys, height = self._heights(lanes)
        xs: dict[int, int] = {}
        left = self.margin
        for column in fold:
            xs |= dict.fromkeys(self.columns[column], left + self.widths[column] // 2)
            left += self.widths[column]
        shapes: list[Shape] = []
        for wire, lane in lanes.items():
            shapes += self._classical(wire, ys[wire.qubit] + _FIRST_LANE + _LANE * lane, xs, ys)
        for index, x in xs.items():
            shapes += symbols.drawn(self.gates[index], x, ys, is_wired=index in self.wire_into)
        for qubit, y in ys.items():
            shapes.append(Label("caption", 1, y, f"q{qubit}", FAINT))
            shapes.append(Line(((self.margin, y), (self.right, y)), qubit))
        return Scene(tuple(shapes), self.right + 1, height)

    def _runs_through(self, wire: ClassicalWire, fold: range) -> bool:
        return self.column_of[wire.measurement] < fold.stop and self.column_of[wire.readers[-1]] >= fold.start

    def _heights(self, lanes: Mapping[ClassicalWire, int]) -> tuple[dict[int, int], int]:
        """The y of each qubit, with room below it for its lanes, and the height of them all."""
        counts = dict.fromkeys(self.qubits, 0)
        for wire, lane in lanes.items():
            counts[wire.qubit] = max(counts[wire.qubit], lane + 1)
        ys, y = {}, BOX_HEIGHT // 2
        for qubit, count in counts.items():
            ys[qubit] = y
            y += _FIRST_LANE + _LANE * count + BOX_HEIGHT // 2 if count else PITCH
        return ys, y - PITCH + BOX_HEIGHT // 2 + _LANE // 2

    def _classical(self, wire: ClassicalWire, y: int, xs: Mapping[int, int], ys: Mapping[int, int]) -> Iterator[Shape]:
        """One fold's part of a wire, whose lane is at `y`. If it comes from the fold before, it is named again."""
        if wire.measurement in xs:
            trunk = [(xs[wire.measurement], ys[wire.qubit]), (xs[wire.measurement], y)]
        else:
            trunk = [(self.margin, y)]
            yield Label("caption", 1, y, f"b{wire.bit}", FAINT)
        ending = [(self.right, y)]
        for reader in filter(xs.__contains__, wire.readers):
            x, parts = xs[reader], [ys[qubit] for qubit in self.gates[reader].qubits]
            nearest = min(max(y, min(parts)), max(parts))  # this is `y` itself where the gate's tie crosses the lane
            is_last = reader == wire.readers[-1]
            if is_last:
                ending = [(x, y)] if nearest == y else [(x, y), (x, nearest)]
            elif nearest != y:
                yield Line(((x, y), (x, nearest)), ~wire.bit, classical=True)
            if nearest == y or not is_last:
                yield Mark("dot", x, y)
        yield Line((*trunk, *ending), ~wire.bit, classical=True)
