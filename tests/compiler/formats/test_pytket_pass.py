import pytest
from pytket import OpType, passes
from pytket.architecture import Architecture

import qdcc
from qdcc.compiler.formats.pytket_pass import apply_pytket_pass
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import SIGNATURES, Affine, Gate
from tests.helpers import close, score_of

PROGRAM = qdcc.loads("""
    noun A, B, C, D
    box sees(a, b), follows(a, b) { ancillas = 1 }
    scalar s { sees(A, B) follows(C, B) sees(D, A) follows(D, C) test(B) test(C) }
""")
PASSES = {
    "peephole": passes.FullPeepholeOptimise,
    "to TK2": lambda: passes.AutoRebase({OpType.TK2, OpType.TK1}),
    "to ZZMax": lambda: passes.AutoRebase({OpType.ZZMax, OpType.PhasedX, OpType.Rz}),
    "to ECR": lambda: passes.AutoRebase({OpType.ECR, OpType.SX, OpType.Rz}),
    "renaming": lambda: passes.FlattenRelabelRegistersPass("other"),
}


@pytest.mark.parametrize("target", ["logical", "quantinuum"])
@pytest.mark.parametrize("name", PASSES)
def test_a_pass_keeps_the_score_and_gives_bare_gates(name, target):
    (compiled,) = qdcc.compile(PROGRAM, random_weights=1, target=target)
    result = apply_pytket_pass(PASSES[name](), compiled.circuit)
    assert {gate.name for gate in result.gates} <= {*SIGNATURES, "u", "measure", "reset"}
    assert result.qubits == compiled.circuit.qubits
    assert score_of(result) == close(score_of(compiled.circuit))


def test_a_swap_that_pytket_makes_implicit_is_not_lost():
    gates = Gate("x", (0,)), Gate("swap", (0, 2)), Gate("measure", (0,), bit=0)
    assert score_of(apply_pytket_pass(passes.FullPeepholeOptimise(), Circuit(3, 1, gates))) == close(1)


def test_a_pass_that_routes_keeps_the_score():
    (compiled,) = qdcc.compile(PROGRAM, random_weights=1, target="logical")
    routing = passes.DefaultMappingPass(Architecture([(q, q + 1) for q in range(7)]))
    assert score_of(apply_pytket_pass(routing, compiled.circuit)) == close(score_of(compiled.circuit))


def test_symbolic_angles_come_back():
    gates = Gate("rx", (0,), (Affine(0.5, ((0, 1.0),)),)), Gate("rx", (0,), (Affine(0.0, ((3, -2.0),)),))
    (merged,) = apply_pytket_pass(passes.RemoveRedundancies(), Circuit(1, 0, gates)).gates
    assert merged.angles[0].at([0.1, 0, 0, 0.7]) == close(0.5 + 0.1 - 1.4)


def test_a_classical_operation_is_refused():
    circuit = Circuit(1, 1, (Gate("x", (0,)), Gate("measure", (0,), bit=0)))
    with pytest.raises(qdcc.UsageError, match="SetBits"):
        apply_pytket_pass(passes.CustomPass(lambda given: given.copy().add_c_setbits([True], [0])), circuit)
