"""Grouping gates into runs."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from qdcc.compiler.passes.fuse import fuse
from qdcc.ir import Gate, parse
from qdcc.ir.fusion import runs_of
from qdcc.ir.gates import SIGNATURES, placed
from tests.helpers import reference_unitary

gates = st.builds(
    lambda name, order: Gate(name, tuple(order[: SIGNATURES[name][1]])),
    st.sampled_from(["h", "t", "cx", "cy", "ccx"]),
    st.permutations(range(4)),
)


@settings(max_examples=60)
@given(st.lists(gates, max_size=14), st.sampled_from(["", "t", "cy"]), st.booleans())
def test_the_runs_do_what_the_gates_did(some, barrier, absorb_singles):
    runs = runs_of(some, is_barrier=lambda gate: gate.name == barrier, absorb_singles=absorb_singles)
    regrouped = [gate for run in runs for gate in placed(run.renumbered(), run.qubits)]
    assert np.allclose(reference_unitary(regrouped, 4), reference_unitary(some, 4))
    for run in runs:
        assert len(run.qubits) == max(len(gate.qubits) for gate in run.gates)
        assert len(run.gates) == 1 or all(gate.name != barrier for gate in run.gates)


def test_singles_join_a_wider_run_at_its_ends_only_on_request():
    some = parse("circuit qubits=3; h q0; cx q0, q1; t q1; cz q1, q0; x q0; ccx q0, q1, q2; y q2; score zeros").gates

    def names(absorb_singles):
        return [" ".join(gate.name for gate in run.gates) for run in runs_of(some, absorb_singles=absorb_singles)]

    assert names(absorb_singles=True) == ["h cx t cz x ccx y"]
    assert names(absorb_singles=False) == ["h", "cx t cz x ccx", "y"]


def test_conditional_blocks_are_not_fused():
    blocks = "[f] q0, q1; [f] q0, q1 if b0; [f] q0, q1"
    circuit = parse(f"body f(2) {{ cx q0, q1 }}; circuit qubits=3; measure q2 -> b0; {blocks}; score zeros")
    assert fuse(circuit) == circuit
