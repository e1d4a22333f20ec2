"""The meaning of a proof in truncated Fock spaces: a linear map from its antecedent's space to its succedent's."""

from collections.abc import Iterable, Mapping
from math import prod

import numpy as np
from numpy.typing import NDArray

from qdcc.language.sllm.formulas import Atom, Bang, Formula, Over, Product, Under
from qdcc.language.sllm.proofs import Proof
from qdcc.support.diagnostics import Message, UsageError, spelled

ENTRIES = 1 << 25
"""The size of one matrix: 256 MiB."""

TOO_LARGE = Message(
    "the meaning of this proof is too large",
    note="the matrix of `{sequent}` has more than {limit:,} entries",
    help="lower `k0` or the atoms' dimensions",
)

Matrix = NDArray[np.float64]


class FockSpaces:
    def __init__(self, dimensions: Mapping[str, int], k0: int) -> None:
        self._dimensions, self._k0 = dimensions, k0

    def meaning(self, proof: Proof) -> Matrix:
        steps = proof.steps()
        for sequent in (step.conclusion for step in reversed(steps)):
            if self._size((*sequent.antecedent, sequent.succedent)) > ENTRIES:
                raise TOO_LARGE.error(sequent=sequent, limit=ENTRIES)
        stack: list[Matrix] = []
        for step in steps:
            premises = [stack.pop() for _ in step.premises][::-1]
            stack.append(self._rule(step, premises).reshape(self._dimension(step.conclusion.succedent), -1))
        return stack[0]

    def _rule(self, step: Proof, premises: list[Matrix]) -> Matrix:
        context, goal = step.conclusion
        if step.rule == "I":
            return np.eye(self._dimension(goal))
        last, (above, result) = premises[-1], step.premises[-1].conclusion
        match step.rule:
            case "\\R":
                return last.reshape(self._dimension(result), self._dimension(above[0]), -1).swapaxes(0, 1)
            case "/R":
                return last.reshape(self._dimension(result), -1, self._dimension(above[-1])).swapaxes(1, 2)
            case "*R":
                return np.asarray(np.kron(*premises))
            case "\\L" | "/L":
                at = step.at - len(step.premises[0].conclusion.antecedent) * (step.rule == "\\L")
                applied = "ag,lbr->lgabr" if step.rule == "\\L" else "ag,lbr->lbagr"
                return np.asarray(np.einsum(applied, premises[0], self._split(last, above[:at], above[at : at + 1])))
            case "!L":
                copies = len(above) - len(context) + 1
                layer = self._split(last, above[: step.at], above[step.at : step.at + copies])
                lower = _fock_dimension(self._dimension(above[step.at]), copies - 1)
                higher = self._dimension(context[step.at]) - lower - layer.shape[1]
                return np.pad(layer, ((0, 0), (lower, higher), (0, 0)))
            case "!R":
                return self._second_quantised(last)
            case "perm" | "perm'":
                start, end = sorted((step.at, step.to))
                middle = end if step.rule == "perm" else start + 1
                return self._split(last, above[:start], above[start:middle], above[middle : end + 1]).swapaxes(1, 2)
        return last  # `*L`, `@L` and `@R` change only the brackets

    def _second_quantised(self, matrix: Matrix) -> Matrix:
        """The direct sum of a map's tensor powers."""
        total = np.zeros([_fock_dimension(size, self._k0) for size in matrix.shape])
        power, row, column = np.ones((1, 1)), 1, 1
        total[0, 0] = 1
        for _ in range(self._k0):
            power = np.asarray(np.kron(power, matrix))
            total[row : row + power.shape[0], column : column + power.shape[1]] = power
            row, column = row + power.shape[0], column + power.shape[1]
        return total

    def _split(self, matrix: Matrix, before: Iterable[Formula], *groups: Iterable[Formula]) -> Matrix:
        """One axis for the succedent and `before`, one for each group, and one for the rest of the antecedent."""
        return matrix.reshape(len(matrix) * self._size(before), *map(self._size, groups), -1)

    def _size(self, formulas: Iterable[Formula]) -> int:
        return prod(map(self._dimension, formulas))

    def _dimension(self, formula: Formula) -> int:
        """Exact up to the limit. Nested stores would otherwise make numbers that fill the memory."""
        match formula:
            case Atom(name):
                size = self._dimensions.get(name)
                if not isinstance(size, int | np.integer) or size < 1:
                    raise UsageError(f"`dimensions` needs a whole number from 1 up for `{spelled(name)}`")
                return int(size)
            case Under(a, b) | Over(a, b) | Product(a, b):
                return self._size((a, b))
            case Bang(body):
                return min(_fock_dimension(self._dimension(body), self._k0), ENTRIES + 1)
        return self._dimension(formula.body)


def _fock_dimension(dimension: int, k0: int) -> int:
    return sum(dimension**copies for copies in range(k0 + 1))
