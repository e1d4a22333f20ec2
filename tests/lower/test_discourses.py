"""Discourses against their tensors, multiplied out by hand."""

from math import exp

import numpy as np
import pytest

import qdcc
from qdcc.testing.reference import gates
from tests.helpers import close

WORDS = r"""
    use std.english
    word Ann, Bob : !@n
    word hums, naps : n\s
    word sees : n\s/n
    word red, big : n/n
"""


class Meaning:
    """A program's scores, and the states of the words that it used, with an axis for each wire."""

    def __init__(self, source, n=1, s=1, settings=""):
        self.sizes = {"n": n, "s": s}
        self.program = qdcc.loads(
            f"model {{ ansatz = sim14(layers = 1), qubits = {{ n = {n}, s = {s} }}, {settings} }}{WORDS}{source}"
        )
        self.result = next(iter(qdcc.evaluate(self.program, random_weights=4).tasks.values()))
        self.scores = list(self.result.scores.values())
        words = {word for task in self.program.tasks.values() for part in task.parts for word in part.diagram.words()}
        self.weights = qdcc.Weights.random(words, self.program.model, 4).words

    def unitary(self, key, width):
        angles, tensor = iter(self.weights[key]), np.eye(2**width, dtype=complex).reshape([2] * width + [-1])
        for name, own, qubits in gates.ansatz("sim14", width, 1, lambda: next(angles)):
            tensor = gates.apply(gates.matrix(name, *own), tensor, list(qubits))
        return tensor.reshape(2**width, -1)

    def __getitem__(self, key):
        """An adjoint wire's qubits are reversed, so that a nested cup is a plain sum."""
        wires = key.split(":")[1].split()
        sizes = [self.sizes[wire[0]] for wire in wires]
        state = self.unitary(key, sum(sizes))[:, 0].reshape([2] * sum(sizes))
        axes = [range(sum(sizes[:i]), sum(sizes[: i + 1]))[:: (-1) ** wire.count(".")] for i, wire in enumerate(wires)]
        return state.transpose([axis for own in axes for axis in own]).reshape([2**size for size in sizes])


def chances(amplitudes):
    squares = np.abs(amplitudes) ** 2
    return close(list(squares / squares.sum()))


@pytest.mark.parametrize(("n", "s"), [(1, 1), (2, 1), (2, 2)])
@pytest.mark.parametrize(
    ("text", "formula", "keys"),
    [
        ("Ann sees the red Bob.", "a,asb,bc,c->s", "Ann:n, sees:n.r s n.l, red:n n.l, Bob:n"),
        (
            "Ann hums. She naps. Bob sees her[Ann].",
            "abc,as,bs,d,dsc->s",
            "Ann:n n n, hums:n.r s, naps:n.r s, Bob:n, sees:n.r s n.l",
        ),
        ("Ann does not hums.", "a,at,st->s", "Ann:n, hums:n.r s, not:s s.l"),
        ("Ann hums with Bob.", "a,at,tsb,b->s", "Ann:n, hums:n.r s, with:s.r s n.l, Bob:n"),
        ("Ann hums and naps.", "a,as,as->s", "Ann:n, hums:n.r s, naps:n.r s"),
        ("Ann and Bob hums.", "a,a,as->s", "Ann:n, Bob:n, hums:n.r s"),
        ("(red and big) Ann hums.", "ab,ab,b,as->s", "red:n n.l, big:n n.l, Ann:n, hums:n.r s"),
    ],
)
def test_a_discourse_is_its_contraction(text, formula, keys, n, s):
    meaning = Meaning(f"discourse d {{ {text} }}", n, s)
    assert meaning.scores == chances(np.einsum(formula, *(meaning[key] for key in keys.split(", "))))
    assert (
        qdcc.verify(meaning.program, qdcc.compile(meaning.program, random_weights=4, level=1), random_weights=4) < 1e-9
    )


@pytest.mark.parametrize(
    ("text", "formula"), [("Ann who sees Bob.", "a,asb,b->a"), ("Ann whom Bob sees.", "a,bsa,b->a")]
)
def test_a_relative_pronoun_copies_its_noun_and_sums_over_its_sentence(text, formula):
    meaning = Meaning(f"discourse d : n {{ {text} }}")
    assert meaning.scores == chances(np.einsum(formula, meaning["Ann:n"], meaning["sees:n.r s n.l"], meaning["Bob:n"]))


def test_a_join_box_on_wide_sentences():
    meaning = Meaning("discourse d { Ann hums. Bob naps. }", s=2, settings="join = box")
    first, second = meaning["Ann:n"] @ meaning["hums:n.r s"], meaning["Bob:n"] @ meaning["naps:n.r s"]
    assert meaning.scores == chances((meaning.unitary("join/2", 4) @ np.kron(first, second))[::4])
    assert list(meaning.result.scores) == ["00", "01", "10", "11"]


def test_topics_name_the_first_outcomes_and_leave_out_the_rest():
    meaning = Meaning("topics x, y, z discourse d expects z { Ann hums. }", s=2)
    assert meaning.scores == chances((meaning["Ann:n"] @ meaning["hums:n.r s"])[:3])


def test_a_bag_mixes_its_parts_and_joins_those_that_a_pronoun_links():
    bag = Meaning("bag b { 2: Ann hums. 5: Bob naps. She[Ann] naps. { Bob hums. Bob naps. } }")
    alone = ["Ann hums. She naps.", "Bob naps.", "Bob hums. Bob naps."]
    assert [(part.name, part.text, part.weight) for part in bag.result.parts] == list(
        zip("124", alone, [3 / 9, 5 / 9, 1 / 9], strict=True)
    )
    assert bag.scores == close(
        list(np.dot([3 / 9, 5 / 9, 1 / 9], [Meaning(f"discourse d {{ {text} }}").scores for text in alone]))
    )


def test_learnt_weights_follow_the_words():
    program = qdcc.loads("model { sentence_weights = learnt } word a, b : s bag t { 3: a. { b. b. } }")
    weights = {"a:s": [0, 0, 0], "b:s": [np.pi, 0, 0], "a@weight": [0.5], "b@weight": [1.0]}
    total = 3 * exp(0.5) + exp(2)
    assert qdcc.evaluate(program, weights=weights)["t"].scores == close(
        {"0": 3 * exp(0.5) / total, "1": exp(2) / total}
    )
    assert qdcc.compile(program, weights=weights).scorings["t"].weights == close((3 * exp(0.5) / total, exp(2) / total))


def test_resolve_scores_the_reading_of_each_candidate():
    resolved = Meaning("resolve r { Ann sees Bob. She hums. }").result.scores
    assert resolved == {
        name: close(Meaning(f"discourse d {{ Ann sees Bob. She[{name}] hums. }}").scores[0]) for name in ("Ann", "Bob")
    }


def test_an_own_word_replaces_the_standard_one_of_its_type():
    assert "the:n n.l" in Meaning("word the : n/n discourse d { the Ann hums. }").weights


def test_tests_that_never_pass_are_an_error_but_rare_ones_are_not():
    program = qdcc.loads("word a, b : s discourse d { a. b. }")
    for use in (qdcc.evaluate, qdcc.compile):
        with pytest.raises(qdcc.QdccError, match="never passes"):
            use(program, weights={"a:s": [0, 0, 0], "b:s": [np.pi, 0, 0]})
    long = qdcc.loads(f"word a, b : s discourse d {{ {'a. b. ' * 40} }}")
    result = qdcc.evaluate(long, weights={"a:s": [0.5, 0, 0], "b:s": [np.pi - 0.5, 0, 0]})["d"]
    assert result.scores == close({"0": 0.5, "1": 0.5})
    assert result.parts[0].pass_chance == pytest.approx(2 * (np.sin(0.5) / 2) ** 80)


def test_an_atom_may_have_no_qubit():
    meaning = Meaning("discourse d : n { Ann who sees Bob. }", s=0)
    verb = meaning["sees:n.r s n.l"][:, 0]
    assert meaning.scores == chances(meaning["Ann:n"] * (verb @ meaning["Bob:n"]))
    assert qdcc.compile(meaning.program, random_weights=4, target="logical").circuits[0].cost.qubits == 3


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("the Ann that hums naps.", ["(the Ann) that hums naps.", "the (Ann that hums) naps."]),
        ("the Ann and a Bob hums.", ["(the Ann) and a Bob hums.", "the (Ann and a Bob) hums."]),
        ("Ann and Bob and Ann hums.", ["(Ann and Bob) and Ann hums.", "Ann and (Bob and Ann) hums."]),
        ("Ann will hums with Bob.", ["Ann (will hums) with Bob.", "Ann will (hums with Bob)."]),
        ("Ann hums. Then she naps and Bob hums.", ["Ann hums. (Then she naps) and Bob hums."]),
        ("Ann sees and sees Bob.", ["Ann (sees and sees) Bob."]),
    ],
)
def test_standard_wiring_adds_no_readings(text, bracketed):
    scores = Meaning(f"discourse d {{ {text} }}", 2, 2).scores
    for other in bracketed:
        assert Meaning(f"discourse d {{ {other} }}", 2, 2).scores == close(scores)


@pytest.mark.parametrize(
    "source",
    [
        "discourse d { Ann never hums here. }",
        "discourse d { the red Ann that hums naps. }",
        "word the : n/n = cap discourse d { the Ann that hums naps. }",
    ],
)
def test_other_readings_stay_apart(source):
    with pytest.raises(qdcc.QdccError, match="has 2 readings"):
        qdcc.loads(WORDS + source)


@pytest.mark.parametrize("sentence", ["(red Ann) and Bob hums. ", "the Ann that hums naps. "])
def test_readings_that_are_ruled_out_do_not_multiply(sentence):
    assert len(qdcc.loads(f"{WORDS} bag b {{ {sentence * 30} }}").tasks["b"].parts) == 30


def test_a_name_that_stands_twice_is_one_candidate():
    text = "Ann sees Bob. Ann naps. She{} hums."
    assert Meaning(f"resolve r {{ {text.format('')} }}").result.scores == {
        name: close(Meaning(f"discourse d {{ {text.format(f'[{name}]')} }}").scores[0]) for name in ("Ann", "Bob")
    }


def test_readings_are_listed_with_all_of_a_takers_antecedents():
    with pytest.raises(qdcc.QdccError, match=r"meet\[Ann, Bob\]\s+2\. meet\[Ann, Ann\]"):
        qdcc.loads(WORDS + r"word meet : @n\(@n\s) discourse d { Ann sees Bob. meet[Ann]. }")


def test_a_relative_clause_before_coordinated_verbs_is_ambiguous_only_on_wide_nouns():
    source = "discourse d { Ann that hums naps and sees Bob. }"
    assert Meaning(source).scores == close(Meaning("discourse d { (Ann that hums) naps and sees Bob. }").scores)
    with pytest.raises(qdcc.QdccError, match="has 2 readings"):
        Meaning(source, n=2)
