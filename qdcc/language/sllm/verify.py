"""A checker for proofs: the rules of SLLM, written out. It shares no code with the search."""

from qdcc.language.sllm.formulas import Bang, Nabla, Over, Product, Sequent, Under
from qdcc.language.sllm.proofs import Proof


def is_proof(proof: Proof, sequent: Sequent, k0: int) -> bool:
    return proof.conclusion == sequent and all(_follows(step, k0) for step in proof.steps())


def _follows(step: Proof, k0: int) -> bool:
    context, goal = step.conclusion
    premises = [premise.conclusion for premise in step.premises]
    match step.rule, context, goal, premises:
        case "I", [only], _, []:
            return only == goal
        case "\\R", _, Under(a, b), [premise]:
            return premise == Sequent((a, *context), b)
        case "/R", _, Over(b, a), [premise]:
            return premise == Sequent((*context, a), b)
        case "*R", _, Product(a, b), [(first, left), (second, right)]:
            return (first + second, left, right) == (context, a, b)
        case ("!R", [Bang(a)], Bang(b), [premise]) | ("@R", [Nabla(a)], Nabla(b), [premise]):
            return premise == Sequent((a,), b)
    if not (premises and premises[-1].succedent == goal and 0 <= step.at < len(context)):
        return False
    before, principal, after = context[: step.at], context[step.at], context[step.at + 1 :]
    match step.rule, principal, premises:
        case "\\L", Under(a, b), [(gamma, argument), (rest, _)]:
            cut = len(before) - len(gamma)
            return argument == a and before[cut:] == gamma and rest == (*before[:cut], b, *after)
        case "/L", Over(b, a), [(gamma, argument), (rest, _)]:
            return argument == a and after[: len(gamma)] == gamma and rest == (*before, b, *after[len(gamma) :])
        case "*L", Product(a, b), [(rest, _)]:
            return rest == (*before, a, b, *after)
        case "!L", Bang(a), [(rest, _)]:
            copies = len(rest) - len(context) + 1
            return 1 <= copies <= k0 and rest == (*before, *[a] * copies, *after)
        case "@L", Nabla(a), [(rest, _)]:
            return rest == (*before, a, *after)
        case "perm" | "perm'", Nabla(), [(rest, _)]:
            others = before + after
            allowed = range(step.at, len(context)) if step.rule == "perm" else range(step.at + 1)
            return step.to in allowed and rest == (*others[: step.to], principal, *others[step.to :])
    return False
