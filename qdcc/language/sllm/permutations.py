"""From a derivation, in which `@` formulas float, to a proof that moves them by `perm` and `perm'`."""

from collections.abc import Iterator

from qdcc.language.sllm.formulas import Nabla, Sequent
from qdcc.language.sllm.occurrences import Occurrence
from qdcc.language.sllm.proofs import Proof
from qdcc.language.sllm.search import Context, Derivation


def proof_of(derivation: Derivation, context: Context, goal: Occurrence) -> Proof:
    order = _order_for(derivation, context)
    at = order.index(derivation.principal) if derivation.rule.endswith("L") else 0
    sequents = zip(derivation.premises, _premises(derivation, order, at, goal), strict=True)
    premises = tuple([proof_of(premise, *sequent) for premise, sequent in sequents])
    proof = Proof(derivation.rule, _sequent(order, goal), premises, at)
    for before, start, end in reversed(list(_moves(context, order))):
        proof = Proof("perm" if start < end else "perm'", _sequent(before, goal), (proof,), start, end)
    return proof


def _order_for(derivation: Derivation, context: Context) -> Context:
    """The antecedent as the last rule needs it."""
    rule, principal, marked = derivation.rule, derivation.principal, derivation.context
    if rule not in ("*R", "\\L", "/L", "@L"):
        return context
    taken = tuple(given for given in context if given in marked)
    rest = tuple(given for given in context if given not in marked)
    if rule == "*R":
        return taken + rest
    if rule == "@L":
        if tuple(given for given in context[: context.index(principal)] if not _floats(given)) == marked:
            return context
        return _moved(context, principal, marked[-1] if marked else None)
    at = rest.index(principal) + (1 if rule == "/L" else 0)  # the argument stands on the slash's own side
    return rest[:at] + taken + rest[at:]


def _premises(derivation: Derivation, order: Context, at: int, goal: Occurrence) -> list[tuple[Context, Occurrence]]:
    parts, size = derivation.principal.parts, len(derivation.context)
    before, after = order[:at], order[at + 1 :]
    match derivation.rule:
        case "\\R":
            return [((parts[0], *order), parts[1])]
        case "/R":
            return [((*order, parts[0]), parts[1])]
        case "*R":
            return [(order[:size], parts[0]), (order[size:], parts[1])]
        case "!R" | "@R":
            return [(parts, goal.parts[0])]
        case "\\L":
            return [(before[at - size :], parts[0]), ((*before[: at - size], parts[1], *after), goal)]
        case "/L":
            return [(after[:size], parts[0]), ((*before, parts[1], *after[size:]), goal)]
        case "*L" | "!L":
            return [(before + derivation.context + after, goal)]
        case "@L":
            return [(before + parts + after, goal)]
    return []


def _moves(context: Context, order: Context) -> Iterator[tuple[Context, int, int]]:
    """Each antecedent on the way to `order`, with the positions from and to which one `@` formula then moves."""
    for index, wanted in enumerate(order):
        while context[index] is not wanted:
            if _floats(wanted):
                mover, behind = wanted, order[index - 1] if index else None
            else:
                mover = context[index]
                behind = next(given for given in reversed(order[: order.index(mover)]) if not _floats(given))
            after = _moved(context, mover, behind)
            yield context, context.index(mover), after.index(mover)
            context = after


def _moved(context: Context, mover: Occurrence, behind: Occurrence | None) -> Context:
    others = tuple(given for given in context if given is not mover)
    at = others.index(behind) + 1 if behind else 0
    return (*others[:at], mover, *others[at:])


def _floats(given: Occurrence) -> bool:
    return isinstance(given.formula, Nabla)


def _sequent(context: Context, goal: Occurrence) -> Sequent:
    return Sequent(tuple(given.formula for given in context), goal.formula)
