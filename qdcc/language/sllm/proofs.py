"""Proofs in the sequent calculus of SLLM."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from qdcc.language.sllm.formulas import Sequent

Rule = Literal["I", "\\L", "\\R", "/L", "/R", "*L", "*R", "!L", "!R", "@L", "@R", "perm", "perm'"]


@dataclass(frozen=True, eq=False)
class Proof:
    rule: Rule
    conclusion: Sequent
    premises: tuple[Proof, ...] = field(default=(), repr=False)
    """For `\\L` and `/L`, the argument comes first."""
    at: int = 0
    """The position in the conclusion's antecedent of the formula that a left rule or a permutation acts on."""
    to: int = 0
    """The position of that formula in the premise of a permutation."""

    def steps(self) -> list[Proof]:
        """Every subproof, each after its premises."""
        pending, steps = [self], []
        while pending:
            steps.append(pending.pop())
            pending += steps[-1].premises
        return steps[::-1]
