"""Small channels as Kraus operators: composing them, and dilating the result to a unitary."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from qdcc.compiler.synthesis.channel import Channel, Fate
from qdcc.ir.embedding.matrices import Matrix, unitary


class Kraus(NamedTuple):
    operators: Matrix
    """One axis over the operators, then one for each output, then one for each input."""
    outputs: tuple[int, ...]
    inputs: tuple[int, ...]

    @staticmethod
    def of(channel: Channel, qubits: tuple[int, ...]) -> Kraus:
        """The operators of a channel on these qubits. A tested qubit is an output here."""
        fresh, fates = channel.boundary
        inputs = tuple(q for q, is_fresh in zip(qubits, fresh, strict=True) if not is_fresh)
        outputs = tuple(q for q, fate in zip(qubits, fates, strict=True) if fate is not Fate.DISCARDED)
        tensor = unitary(channel.body)[:, channel.boundary.columns()].reshape([2] * (len(qubits) + len(inputs)))
        discarded = [axis for axis, fate in enumerate(fates) if fate is Fate.DISCARDED]
        operators = np.moveaxis(tensor, discarded, range(len(discarded)))
        return Kraus(operators.reshape(-1, *[2] * len(outputs + inputs)), outputs, inputs)

    def ends_with(self, later: Kraus) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The outputs and inputs of `self.then(later)`."""
        return (
            tuple(q for q in self.outputs if q not in later.inputs) + later.outputs,
            self.inputs + tuple(q for q in later.inputs if q not in self.outputs),
        )

    def then(self, later: Kraus) -> Kraus:
        """This channel and then the later one, with as few operators as the result needs."""
        outputs, inputs = self.ends_with(later)
        labels: dict[tuple[str, int], int] = {}

        def axes(side: str, qubits: tuple[int, ...], joined: tuple[int, ...] = ()) -> list[int]:
            """The labels of some axes for `einsum`. The labels 0 and 1 run over each channel's operators."""
            return [labels.setdefault(("joint" if q in joined else side, q), len(labels) + 2) for q in qubits]

        first = [0, *axes("out", self.outputs, later.inputs), *axes("in", self.inputs)]
        second = [1, *axes("out", later.outputs), *axes("in", later.inputs, self.outputs)]
        ends = axes("out", outputs) + axes("in", inputs)
        operands: list[Any] = [self.operators, first, later.operators, second, [0, 1, *ends]]
        products = np.einsum(*operands)
        _, weights, rows = np.linalg.svd(products.reshape(-1, 1 << len(ends)), full_matrices=False)
        operators = (weights[:, None] * rows)[weights > 1e-13]
        return Kraus(operators.reshape(-1, *[2] * len(ends)), outputs, inputs)

    @property
    def width(self) -> int:
        """The number of qubits of its smallest dilation."""
        return len(self.outputs) + (len(self.operators) - 1).bit_length()

    def dilation(self) -> Matrix:
        """A unitary whose first qubits take the inputs and give the outputs. The rest start fresh and are discarded."""
        size, columns = 1 << self.width, 1 << len(self.inputs)
        isometry = np.zeros((1 << len(self.outputs), size >> len(self.outputs), columns), complex)
        isometry[:, : len(self.operators)] = self.operators.reshape(len(self.operators), -1, columns).swapaxes(0, 1)
        left, _, right = np.linalg.svd(isometry.reshape(size, columns))
        left[:, :columns] = left[:, :columns] @ right
        result: Matrix = left.reshape(size, -1, columns).swapaxes(1, 2).reshape(size, size)
        return result
