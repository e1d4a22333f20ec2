"""Proving sequents of SLLM, and the linear maps that their proofs mean."""

from qdcc.language.sllm.formulas import Sequent
from qdcc.language.sllm.proving import Proved, proved
from qdcc.language.syntax.parser import parse_sequent
from qdcc.support import limits
from qdcc.support.diagnostics import UsageError
from qdcc.support.keywords import checks_keywords

DEFAULT_K0 = 3
DEFAULT_MOST = 10


@checks_keywords()
def prove(
    sequent: Sequent | str,
    *,
    k0: int = DEFAULT_K0,
    most: int = DEFAULT_MOST,
    budget: int = limits.PROOF_STEPS,
    nonempty: bool = False,
) -> Proved:
    """Up to `most` distinct readings. Raises `QdccError` if there is none, or after `budget` steps of search.

    A `!` gives from 1 to `k0` copies. `nonempty` is Lambek's restriction, that no antecedent in a proof is empty.
    """
    for name, value in (("k0", k0), ("most", most), ("budget", budget)):
        if not isinstance(value, int) or value < 1:
            raise UsageError(f"`{name}` must be a whole number from 1 up, not `{value}`")
    if k0 > limits.COPIES:
        raise UsageError(f"`k0` must be at most {limits.COPIES}, not `{k0}`; {limits.COPIES.raising}")
    if not isinstance(sequent, Sequent | str):
        raise UsageError(f"`sequent` must be text such as `n, n\\s -> s`, not a `{type(sequent).__name__}`")
    sequent = parse_sequent(sequent) if isinstance(sequent, str) else sequent
    return proved(sequent, k0=k0, most=most, budget=budget, nonempty=nonempty)
