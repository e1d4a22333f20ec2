from itertools import count

import pytest

import qdcc
from qdcc.ir.gates import Affine
from qdcc.testing.reference import gates


@pytest.mark.parametrize("name", gates.ANSATZES)
@pytest.mark.parametrize("qubits", [1, 2, 3, 5])
@pytest.mark.parametrize("layers", [None, 1, 5])
def test_a_standard_ansatz_equals_the_reference_gate_for_gate(name, qubits, layers):
    setting = f"{name}(layers = {layers})" if layers else name
    template = qdcc.loads(f"model {{ ansatz = {setting}, qubits = {qubits} }} noun Ann").lexicon.noun("Ann").template
    indices = count()
    expected = gates.ansatz(name, qubits, layers or 3, lambda: Affine(0.0, ((next(indices), 1.0),)))
    assert [(gate.name, gate.angles, gate.qubits) for gate in template.gates] == expected
    assert template.angles == next(indices)


def test_the_default_model():
    assert qdcc.loads("").model[:2] == ("sim4(layers = 3)", 1)
    assert qdcc.loads("model { ansatz = sim4(6 / 2), qubits = { n = 2, s = 1 } }").model[:2] == ("sim4(layers = 3)", 2)


def test_a_circuit_of_the_program_does_not_change_the_standard_ones():
    program = qdcc.loads("circuit euler(q) { x(q[0]) }  noun Ann, Ben { ansatz = euler }")
    assert [gate.name for gate in program.lexicon.noun("Ann").template.gates] == ["rx", "rz", "rx"]
    assert [gate.name for gate in program.lexicon.noun("Ben").template.gates] == ["x"]
