"""The backward light cone, on operations that are strings of their wires."""

from qdcc.compiler.passes.gate_cone import gate_cone
from qdcc.ir import parse
from qdcc.ir.cone import backward_cone


def test_only_what_leads_to_an_observed_wire_is_kept():
    assert backward_cone(["ab", "cd", "ef", "bc", "de"], list, "b") == (["ab", "cd", "bc"], set("abcd"))


def test_an_observation_is_kept_and_makes_its_wires_live():
    assert backward_cone(["ab", "c", "a!", "ab"], list, observes=lambda op: "!" in op).operations == ["ab", "a!"]


def test_a_control_does_not_keep_an_operation():
    assert backward_cone(["ca", "ab"], list, "a", targets=lambda op: op[1:]) == (["ca"], set("ac"))


def test_a_block_is_trimmed_unless_it_is_conditional_or_a_named_gate():
    start = "body f(2) { h q0; h q1 }; body f%2(1) { h q0 }; circuit qubits=3 tested=1; measure q2 -> b1"
    end = "[f] q0, q1 if b1; own q0, q1 as [f]; {}; measure q0 -> b0; score zeros"
    before, after = (parse(f"{start}; {end.format(last)}") for last in ("[f] q0, q2", "[f%2] q0"))
    assert gate_cone(before) == after
