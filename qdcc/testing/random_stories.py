"""Random stories over a small vocabulary, in which the patterns that passes look for are common."""

from dataclasses import replace

from qdcc.testing.choices import Choices
from qdcc.testing.example import Angles, Example, example_of
from qdcc.testing.random_programs import MAX_QUBITS, NOUNS
from qdcc.testing.reference.ansatzes import CLIFFORDS, GENERIC, OTHERS
from qdcc.testing.reference.program import Block, Call, DeclaredBox, DeclaredNoun, Program, Question, Text


def random_story(choose: Choices, qubits: int = 1, least_nouns: int = 3, least_verbs: int = 5) -> Example:
    """A longer story of verbs on two nouns, some undone at once, and a question about a few of its nouns."""
    least_nouns = max(least_nouns, 2)  # a verb needs two
    nouns = NOUNS[: choose.number(least_nouns, max(least_nouns, 6 // qubits))]
    ansatz = choose.pick(GENERIC)
    boxes = dict.fromkeys([("sees", 2), ("helps", 2), ("is", 1)], DeclaredBox())
    verbs = choose.number(least_verbs, max(least_verbs, 12)) // qubits  # wide wires are slow to score
    body = []
    for _ in range(max(verbs, 1)):
        call = Call(choose.pick(["sees", "helps"]), choose.distinct(nouns, 2))
        body.append(call)
        if choose.one_in(6):
            body += [call, replace(call, inverse=True)]
    asked = body[-1].arguments[: choose.number(1, 2)]
    unasked = [noun for noun in nouns if noun not in asked]
    if unasked and not choose.one_in(4):  # an ending that the question cannot see
        body.append(Call("is", (unasked[0],)))
    program = Program(ansatz, qubits, dict.fromkeys(nouns, DeclaredNoun()), boxes)
    program.texts["tale"] = Text(tuple(body))
    program.tasks["ask"] = Question("tale", {"yes": tuple(Call("is", (noun,)) for noun in asked)})
    return example_of(program, Angles(choose.seed()))


def random_echoes(choose: Choices) -> Example:
    """A short story in which each statement is repeated or undone, either exactly or nearly.

    A wrong rewrite mostly errs on a near miss: the same word on other wires, or with another box in the way.
    """
    qubits = choose.pick((1, 1, 1, 2))
    nouns = NOUNS[: choose.number(2, 4 if qubits == 1 else 3)]
    ansatz = choose.pick(OTHERS + CLIFFORDS[-1:]) if choose.one_in(3) else choose.pick(GENERIC)
    pure = [("sees", 2), ("helps", 2), ("hums", 1), ("naps", 1), ("gives", 3)]
    boxes = {(name, width): DeclaredBox() for name, width in pure if width <= len(nouns)}

    def statement() -> Call:
        name, width = choose.pick(list(boxes))
        return Call(name, choose.distinct(nouns, width), inverse=choose.one_in(4))

    body: list[Call] = []
    for _ in range(choose.number(1, 3)):
        first = statement()
        between = [statement() for _ in range(choose.pick((0, 0, 1, 1, 2)))]
        body += [first, *between, _echo(choose, first, nouns)]
    answer = tuple(statement() for _ in range(choose.number(1, 2)))

    if choose.one_in(3):
        width = choose.number(1, 2)
        mixed = Call("forgets", choose.distinct(nouns, width))
        uses: Block = (mixed, mixed) if choose.one_in(2) else (mixed,)
        place = choose.number(0, len(body))
        body[place:place] = uses
        spare_qubits = MAX_QUBITS - qubits * len(nouns)
        boxes["forgets", width] = DeclaredBox(ancillas=choose.number(1, min(2, spare_qubits // len(uses))))

    program = Program(ansatz, qubits, dict.fromkeys(nouns, DeclaredNoun()), boxes)
    program.texts["tale"] = Text(tuple(body))
    program.tasks["ask"] = Question("tale", {"yes": answer})
    return example_of(program, Angles(choose.seed(), "mixed" if choose.one_in(3) else "generic"))


def _echo(choose: Choices, call: Call, nouns: tuple[str, ...]) -> Call:
    """The statement again or its inverse, on the same wires, on those wires in another order, or on any wires."""
    wires = choose.pick((call.arguments, call.arguments, call.arguments[::-1], None))
    arguments = wires or choose.distinct(nouns, len(call.arguments))
    inverse = call.inverse if choose.one_in(3) else not call.inverse
    return Call(call.name, arguments, inverse=inverse)
