"""Passes as input and output."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

import qdcc
from qdcc.compiler.passes.allocate import least_width
from qdcc.compiler.passes.narrow import narrow
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

WORDS = "noun A, B, C\nbox sees(a, b), helps(a, b), runs(a)\n"


def after(stage, body, words=WORDS):
    text = qdcc.ir_text(qdcc.loads(f"{words}scalar s {{ {body} }}"), stage, random_weights=1, level=1)
    return text.splitlines()[1:-1]


def test_the_light_cone_drops_what_comes_after_and_beside():
    assert after("light-cone", "sees(A, B) runs(B) runs(C) test(A)") == [
        "prepare A A%0",
        "prepare B B%1",
        "apply sees/2 A%0, B%1",
        "test A A%0",
    ]


def test_cancelling_cascades_and_then_shrinks_the_cone():
    body = "runs(A) sees(A, B) helps(B, C) helps'(B, C) sees'(A, B) test(A)"
    assert after("light-cone", body) == ["prepare A A%0", "apply runs/1 A%0", "test A A%0"]


def test_a_word_does_not_cancel_on_exchanged_wires_or_across_another():
    assert len(after("cancel", "sees(A, B) sees'(B, A) test(A)")) == 5
    assert len(after("cancel", "sees(A, B) runs(B) sees'(A, B) test(A)")) == 6


def test_the_gate_cone_can_drop_a_whole_noun():
    words = "model { ansatz = sim4(layers = 1) } noun A, B, C box gives(a, b, c)"
    assert "[C] q2" in after("expand", "gives(A, B, C) test(A)", words)
    assert after("gate-cone", "gives(A, B, C) test(A)", words) == [
        "[A] q0",
        "[B] q1",
        "[gives/3] q0, q1",
        "[A'] q0",
        "measure q0 -> b0",
    ]


def test_boxes_on_the_same_wires_fuse():
    assert "[sees/2; runs/1; helps/2] q0, q1" in after("fuse", "sees(A, B) runs(B) helps(B, A) test(A) test(B)")


def test_a_finished_qubit_is_reset_for_the_next_noun():
    lines = after("allocate", "sees(A, B) sees(A, C) test(A)")
    assert lines[-5:] == ["reset q1", "[C] q1", "[sees/2] q0, q1", "[A'] q0", "measure q0 -> b0"]


@given(st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True), min_size=1, max_size=6))
def test_narrow_finds_the_least_width_of_small_circuits(pairs):
    gates = [Gate("cz", tuple(pair)) for pair in pairs]

    def is_valid(order):
        return all(not {*pairs[a]} & {*pairs[b]} for i, a in enumerate(order) for b in order[i:] if b < a)

    orders = filter(is_valid, permutations(range(len(gates))))
    least = min(least_width(Circuit(6, 0, tuple(gates[i] for i in order))) for order in orders)
    assert least_width(narrow(Circuit(6, 0, tuple(gates)))) == least
