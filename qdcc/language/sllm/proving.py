"""The readings of a sequent, each with a checked proof and the linear map that it means."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qdcc.language.sllm import printing
from qdcc.language.sllm.formulas import Sequent, wires_of
from qdcc.language.sllm.leftovers import why_unprovable
from qdcc.language.sllm.occurrences import Place
from qdcc.language.sllm.permutations import proof_of
from qdcc.language.sllm.proofs import Proof
from qdcc.language.sllm.search import Budget, Link, SearchBudget, derive
from qdcc.language.sllm.verify import is_proof
from qdcc.support.diagnostics import Message

if TYPE_CHECKING:
    from qdcc.language.sllm.fock import Matrix

NO_PROOF = Message("`{sequent}` has no proof", note="{cause}")
OVER_BUDGET = Message(
    "the search for a proof stopped unfinished",
    note="it may take {budget:,} steps, and nest about 150 phrases",
    help="raise `--budget`, lower `--k0` or `--most`, or write a long text as a `discourse`",
)
WRONG_PROOF = Message("the proof found for `{sequent}` does not pass the checker", help="this is a bug in qdcc")


@dataclass(frozen=True)
class ProvedReading:
    """One set of axiom links, with a proof that the checker has passed."""

    links: tuple[Link, ...]
    proof: Proof
    k0: int

    def __str__(self) -> str:
        return ", ".join(f"{self._atom(link)} {'-'.join(map(_named, link))}" for link in self.links)

    def text(self) -> str:
        return printing.as_text(self.proof)

    def latex(self) -> str:
        return printing.as_latex(self.proof)

    def meaning(self, dimensions: Mapping[str, int]) -> Matrix:
        """The proof's linear map, given each atom's dimension. Its columns are the antecedent's tensor product."""
        from qdcc.language.sllm.fock import FockSpaces

        return FockSpaces(dimensions, self.k0).meaning(self.proof)

    def to_json(self) -> dict[str, object]:
        links = [{"atom": self._atom(link), "from": _named(link[0]), "to": _named(link[1])} for link in self.links]
        return {"links": links, "proof": printing.as_json(self.proof)}

    def _atom(self, link: Link) -> str:
        antecedent, succedent = self.proof.conclusion
        return wires_of((*antecedent, succedent)[link[0].formula])[link[0].wire].atom


@dataclass(frozen=True)
class Proved:
    """A sequent, and its first readings."""

    sequent: Sequent
    readings: tuple[ProvedReading, ...]
    more: bool
    """Whether there are readings beyond these."""

    def to_json(self) -> dict[str, object]:
        readings = [reading.to_json() for reading in self.readings]
        return {"sequent": str(self.sequent), "readings": readings, "more": self.more}


def proved(sequent: Sequent, *, k0: int, most: int, budget: int, nonempty: bool) -> Proved:
    """Raises `QdccError` if the sequent has no reading, or if the search takes more than `budget` steps."""
    try:
        given, goal, derivations = derive(sequent, k0=k0, nonempty=nonempty, most=most + 1, budget=Budget(budget))
        readings = [
            ProvedReading(tuple(sorted(derivation.links)), proof_of(derivation, given, goal), k0)
            for derivation in derivations[:most]
        ]
    except (SearchBudget, RecursionError):
        raise OVER_BUDGET.error(budget=budget) from None
    if not readings:
        raise NO_PROOF.error(sequent=sequent, cause=why_unprovable(given, goal, k0))
    if not all(is_proof(reading.proof, sequent, k0) for reading in readings):
        raise WRONG_PROOF.error(sequent=sequent)
    return Proved(sequent, tuple(readings), len(derivations) > most)


def _named(place: Place) -> str:
    formula = "goal" if place.formula < 0 else place.formula + 1
    return f"{formula}.{place.wire + 1}" + "".join(f"#{copy + 1}" for copy in place.copies)
