"""The quantum operations at the leaves of a network: a whole word if it is narrow, and otherwise runs of its gates."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from qdcc.exact.arrays import Reals
from qdcc.ir.diagram import Op
from qdcc.ir.fusion import runs_of
from qdcc.ir.gates import CACHED_BODIES, Gate
from qdcc.ir.word import Word


class Form(IntEnum):
    """How a network stands for its score. The value is the size of a leg, which carries one qubit."""

    PURE = 2
    """Complex amplitudes. Discarded qubits stay open, and the score is the squared norm."""
    MIXED = 4
    """Real Pauli-transfer tensors. A discarded qubit is read at the identity, and the network is the score."""

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return np.dtype(complex if self is Form.PURE else float)


# A word is split if its tensor would have more legs than this, or its matrix more qubits.
_MOST_LEGS = {Form.PURE: 10, Form.MIXED: 6}
_MOST_QUBITS = 5


@dataclass(frozen=True, eq=False)
class Operation:
    """Gates on `width` qubits, of which all but the first `inputs` start at zero.

    Afterwards the first `outputs` go on, and the next `discards` are discarded. With neither, all are tested for zero.
    Operations hash by identity, so all uses of one share its tensor.
    """

    word: Word | None
    """The word whose angles the gates take."""
    gates: tuple[Gate, ...]
    width: int
    inputs: int
    outputs: int
    discards: int = 0
    transfer: Reals | None = None
    """The Pauli-transfer tensor of an operation that no gates describe, such as a noisy one. It has no pure form."""

    def rank(self, form: Form) -> int:
        """The number of legs: outputs, then discards if the form keeps them, then inputs."""
        open_discards = self.discards if form is Form.PURE else 0
        return self.outputs + open_discards + self.inputs


Placed = tuple[Operation, tuple[int, ...]]
"""An operation, and the places of its qubits among a word's."""

_BELL_PAIR = (Gate("h", (0,)), Gate("cx", (0, 1)))

NOTHING = Operation(None, (), width=0, inputs=0, outputs=0)
CAP = Operation(None, _BELL_PAIR, width=2, inputs=0, outputs=2)
CUP = Operation(None, _BELL_PAIR[::-1], width=2, inputs=2, outputs=0)
PREPARE_ZERO = Operation(None, (), width=1, inputs=0, outputs=1)
TEST_ZERO = Operation(None, (), width=1, inputs=1, outputs=0)


@lru_cache(CACHED_BODIES)
def operations_of(word: Word, op: Op, inverse: bool, form: Form) -> tuple[Placed, ...]:
    """The operations of one step of a diagram."""
    gates, width, wired = word.template.gates, word.qubits, sum(word.wires)
    is_test = op is Op.TEST
    if inverse != is_test:  # a test undoes its word, and then looks for zeros
        gates = tuple(gate.adjoint() for gate in reversed(gates))
    inputs = 0 if op is Op.PREPARE else wired
    outputs, discards = (0, 0) if is_test else (wired, word.ancillas)
    whole = Operation(word, gates, width, inputs, outputs, discards)
    if width <= _MOST_QUBITS and whole.rank(form) <= _MOST_LEGS[form]:
        return ((whole, tuple(range(width))),)

    pieces: list[Placed] = [(PREPARE_ZERO, (qubit,)) for qubit in range(inputs, width)]
    for run in runs_of(gates):
        size = len(run.qubits)
        pieces.append((Operation(word, run.renumbered(), width=size, inputs=size, outputs=size), run.qubits))
    if is_test:
        pieces += [(TEST_ZERO, (qubit,)) for qubit in range(width)]
    return tuple(pieces)
