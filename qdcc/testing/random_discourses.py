"""Random discourses of typed words, with adjectives, coordination and pronouns."""

from qdcc.testing.choices import Choices
from qdcc.testing.example import Angles, Example, example_of
from qdcc.testing.reference.ansatzes import GENERIC
from qdcc.testing.reference.discourses import Discourse, Phrase

_QUBITS = ({"n": 1, "s": 1}, {"n": 1, "s": 1}, {"n": 1, "s": 2}, {"n": 2, "s": 1})


def random_discourse(choose: Choices) -> Example:
    """Raises `Unscorable` for the rare discourse that almost never passes its tests."""
    qubits = choose.pick(_QUBITS)
    is_wide = 2 in qubits.values()
    named: list[str] = []

    def noun() -> Phrase:
        named.append(choose.pick(["Ann", "Ben"]))
        return Phrase("noun", named[-1])

    def noun_phrase() -> Phrase:
        kinds = ["noun", "adjective", "the", "and"]
        if named:
            kinds += ["pronoun", "pronoun"]
        match choose.pick(kinds):
            case "noun":
                return noun()
            case "pronoun":
                return Phrase("pronoun", choose.pick(named))
            case "and":
                return Phrase("and", "and", (noun(), noun()))
            case "the":
                return Phrase("the", "the", (noun(),))
            case _:
                return Phrase("adjective", "tall", (noun(),))

    def sentence() -> Phrase:
        if qubits["n"] == 1 and choose.one_in(2):
            return Phrase("transitive", "sees", (noun_phrase(), noun() if is_wide else noun_phrase()))
        return Phrase("intransitive", choose.pick(["hums", "naps"]), (noun_phrase(),))

    sentences = tuple(sentence() for _ in range(choose.number(1, 2)))
    discourse = Discourse(sentences, choose.pick(GENERIC), qubits, choose.pick(["spider", "box"]))
    return example_of(discourse, Angles(choose.seed()))
