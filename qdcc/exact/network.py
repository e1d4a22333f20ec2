"""From a diagram to a tensor network."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from qdcc.exact.operations import CAP, CUP, NOTHING, Form, Operation, operations_of
from qdcc.ir.diagram import Diagram, Op

Shape = tuple[tuple[int, ...], ...]
"""The legs of each tensor. A leg stands twice, or once if it is open. Legs are numbered as they are made."""

DISCARDED = -1
"""This stands in place of a leg of the mixed form that is read at the identity."""


class Network(NamedTuple):
    operations: tuple[Operation, ...]
    shape: Shape


class NetworkBuilder:
    """A network that grows by one operation at a time. A qubit's name may be anything hashable."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._operations: list[Operation] = []
        self._shape: list[tuple[int, ...]] = []
        self._makers: list[int] = []  # for each leg, the operation that it leaves
        self._loose: dict[Hashable, int] = {}  # for each live qubit, the leg that carries it

    def add(self, operation: Operation, qubits: Sequence[Hashable]) -> None:
        """The operation's inputs are the first of these qubits, and so are its outputs."""
        loose, makers = self._loose, self._makers
        inputs = [loose.pop(qubit) for qubit in qubits[: operation.inputs]]
        made = range(len(makers), len(makers) + operation.rank(self._form) - operation.inputs)
        loose.update(zip(qubits[: operation.outputs], made, strict=False))
        makers.extend([len(self._operations)] * len(made))
        self._operations.append(operation)
        self._shape.append((*made, *inputs))

    def keep_open(self, qubit: Hashable) -> int:
        """Leave a qubit's leg open where it would be discarded, and return that leg."""
        return self._loose.pop(qubit)

    def network(self) -> Network:
        """The network so far, in which the qubits that are still live are discarded."""
        if not self._operations:
            return Network((NOTHING,), ((),))
        shape = self._shape.copy()
        if self._form is Form.MIXED:
            for leg in self._loose.values():
                maker = self._makers[leg]
                shape[maker] = tuple([DISCARDED if other == leg else other for other in shape[maker]])
        return Network(tuple(self._operations), tuple(shape))


def network_of(diagram: Diagram, form: Form) -> Network:
    """The network for the chance that every test and cup succeeds, with its operations in the diagram's order."""
    builder = NetworkBuilder(form)
    for number, (op, wires, word, inverse) in enumerate(diagram.steps):
        if word:
            qubits = [(wire, index) for wire in wires for index in range(diagram.wires[wire].qubits)]
            if word.ancillas:
                ancilla_wire = len(diagram.wires) + number  # a wire of this step's own
                qubits += [(ancilla_wire, index) for index in range(word.ancillas)]
            for operation, places in operations_of(word, op, inverse, form):
                builder.add(operation, [qubits[place] for place in places])
        elif op is Op.MEASURE:
            raise ValueError("a network has no measurements: lower the task with the inverse test")
        else:
            for index in range(diagram.wires[wires[0]].qubits):
                builder.add(CAP if op is Op.CAP else CUP, [(wire, index) for wire in wires])
    return builder.network()


def legs_of(shape: Shape) -> list[frozenset[int]]:
    """Each tensor's legs as a set, without the discarded ones, which cost nothing."""
    return [frozenset(legs) - {DISCARDED} for legs in shape]
