"""SLLM by brute force: every rule at every position. Only the formulas are qdcc's.

A labelled formula is `("atom", name, label)`, or a connective and its parts. A label is the formula's position, the
index of the atom's wire, and its copy of each `!` around it.
"""

from functools import cache
from itertools import count, product

from hypothesis import assume
from hypothesis import strategies as st

from qdcc.language.sllm.formulas import Atom, Bang, Nabla, Over, Product, Sequent, Under


def labelled(formula, position, wires=None, backwards=False):
    """`backwards` is true inside an odd number of arguments, whose wires run from right to left."""
    wires = wires or count()
    match formula:
        case Atom(name):
            return "atom", name, (position, next(wires), ())
        case Bang(body) | Nabla(body):
            return "!" if isinstance(formula, Bang) else "@", labelled(body, position, wires, backwards)
        case Under(first, second):
            kind, flips = "\\", (True, False)
        case Over(first, second):
            kind, flips = "/", (False, True)
        case Product(first, second):
            kind, flips = "*", (False, False)
    direction = -1 if backwards else 1
    parts = list(zip((first, second), flips, strict=True))[::direction]
    return kind, *[labelled(part, position, wires, backwards != flip) for part, flip in parts][::direction]


def atoms_of(formula):
    return [formula[2]] if formula[0] == "atom" else [atom for part in formula[1:] for atom in atoms_of(part)]


def relabelled(formula, change):
    if formula[0] == "atom":
        return "atom", formula[1], change(*formula[2])
    return formula[0], *(relabelled(part, change) for part in formula[1:])


def copy_of(formula, number):
    return relabelled(formula, lambda position, wire, copies: (position, wire, (*copies, number)))


def linkings(context, goal, k0, nonempty=False, permute=True):
    """The sets of axiom links of all proofs."""

    def orders(context):
        seen, pending = {context}, [context]
        while pending:
            order = pending.pop()
            for i, j in product(range(len(order)), repeat=2):
                if order[i][0] == "@" and permute:
                    rest = order[:i] + order[i + 1 :]
                    if (moved := (*rest[:j], order[i], *rest[j:])) not in seen:
                        seen.add(moved)
                        pending.append(moved)
        return seen

    @cache
    def search(context, goal):
        if nonempty and not context:
            return set()
        return {links for order in orders(context) for links in unmoved(order, goal)}

    def both(first, second):
        return [a | b for a in search(*first) for b in search(*second)]

    @cache
    def unmoved(context, goal):
        found = set()
        match context, goal:
            case [("atom", a, given)], ("atom", b, wanted) if a == b:
                found.add(frozenset({(given, wanted)}))
            case [("!", a)], ("!", b):
                found |= search((copy_of(a, 0),), copy_of(b, 0))
            case [("@", a)], ("@", b):
                found |= search((a,), b)
            case _, ("\\", a, b):
                found |= search((a, *context), b)
            case _, ("/", b, a):
                found |= search((*context, a), b)
            case _, ("*", a, b):
                for cut in range(len(context) + 1):
                    found.update(both((context[:cut], a), (context[cut:], b)))
        for i, formula in enumerate(context):
            left, right = context[:i], context[i + 1 :]
            match formula:
                case "\\", a, b:
                    for cut in range(len(left) + 1):
                        found.update(both((left[cut:], a), ((*left[:cut], b, *right), goal)))
                case "/", b, a:
                    for cut in range(len(right) + 1):
                        found.update(both((right[:cut], a), ((*left, b, *right[cut:]), goal)))
                case ("*", *parts) | ("@", *parts):
                    found |= search((*left, *parts, *right), goal)
                case "!", a:
                    for copies in range(1, k0 + 1):
                        found |= search((*left, *(copy_of(a, number) for number in range(copies)), *right), goal)
        return found

    return search(tuple(context), goal)


def linkings_of(sequent, k0, nonempty):
    context = [labelled(formula, position) for position, formula in enumerate(sequent.antecedent)]
    return linkings(context, labelled(sequent.succedent, -1), k0, nonempty)


atoms = st.sampled_from([Atom("a"), Atom("a"), Atom("b")])
small = st.one_of(atoms, atoms, *(st.builds(kind, atoms) for kind in (Bang, Nabla)))
small |= st.one_of(st.builds(kind, atoms, atoms) for kind in (Under, Over, Product))


@st.composite
def provable(draw, depth):
    """A proof grown downwards by random rules, since a random sequent hardly ever has one."""
    if depth <= 0:
        formula = draw(small)
        return Sequent((formula,), formula)
    rule = draw(st.sampled_from(["\\L", "/L", "*R", "\\R", "/R", "*L", "!L", "!L", "@L", "@L", "!R", "@R"]))
    context, goal = draw(provable(depth - 1))
    if not context:
        return Sequent(context, goal)
    i = draw(st.integers(0, len(context) - 1))
    left, chosen, right = context[:i], context[i], context[i + 1 :]
    if rule in ("\\L", "/L", "*R"):
        gamma, a = draw(provable(depth - 3))
        if rule == "*R":
            return Sequent(context + gamma, Product(goal, a))
        middle = (*gamma, Under(a, chosen)) if rule == "\\L" else (Over(chosen, a), *gamma)
        return Sequent(left + middle + right, goal)
    if rule == "\\R":
        return Sequent(context[1:], Under(context[0], goal))
    if rule == "/R":
        return Sequent(context[:-1], Over(goal, context[-1]))
    if rule == "*L" and right:
        return Sequent((*left, Product(chosen, right[0]), *right[1:]), goal)
    if rule == "!L":
        return Sequent((*left, Bang(chosen), *right[right[:1] == (chosen,) :]), goal)
    if rule in ("!R", "@R") and len(context) == 1:
        kind = Bang if rule == "!R" else Nabla
        return Sequent((kind(chosen),), kind(goal))
    to = draw(st.integers(0, len(context) - 1))
    return Sequent((*(left + right)[:to], Nabla(chosen), *(left + right)[to:]), goal)


def expanded_size(formula):
    """Its atoms and modalities, with two copies in each store."""
    if isinstance(formula, Atom):
        return 1
    size = sum(map(expanded_size, vars(formula).values()))
    return 1 + 2 * size if isinstance(formula, Bang) else size + isinstance(formula, Nabla)


@st.composite
def sequents(draw):
    """Some are shuffled, which keeps the counts right and mostly spoils the proof."""
    context, goal = draw(provable(draw(st.integers(1, 4))))
    assume(sum(map(expanded_size, (*context, goal))) <= 18)  # beyond this, brute force can take minutes
    return Sequent(tuple(draw(st.permutations(context))) if draw(st.booleans()) else context, goal)
