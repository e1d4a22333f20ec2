from qdcc.compiler.passes.fold import fold
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Body, Gate
from tests.helpers import close, score_of

WORD = Body("word", 2, (Gate("ry", (0,), (1.1,)), Gate("rx", (1,), (0.4,)), Gate("cry", (0, 1), (2.0,))))


def test_a_circuit_too_dense_to_fold_keeps_its_score():
    pairs = [(1, 3), (0, 3), (5, 4), (2, 3), (1, 4), (0, 3), (2, 3), (4, 0), (2, 1), (2, 1), (3, 4), (3, 4)]
    circuit = Circuit(6, 2, (*map(WORD.on, pairs), Gate("measure", (2,), bit=0), Gate("measure", (3,), bit=1)))
    folded = fold(circuit, Hardware("rzz"))
    assert folded.folded == 0
    assert score_of(folded) == close(score_of(circuit))
