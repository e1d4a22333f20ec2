"""The reference itself, against values worked on paper and against Qiskit."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from qiskit import QuantumCircuit
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.circuit.random import random_circuit
from qiskit.quantum_info import Operator, Statevector

from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES
from qdcc.testing.reference import gates
from qdcc.testing.reference.ansatzes import CLIFFORDS, OTHERS
from qdcc.testing.reference.meaning import scores
from qdcc.testing.reference.simulate import Gate, Measure, Reset, distribution, zeros
from qdcc.testing.strategies import examples
from tests.read_back import from_qiskit, score


def gate(name, *qubits, angles=(), condition=None):
    return Gate(gates.matrix(name, *angles), qubits, condition)


@pytest.mark.parametrize("name", [*gates.FIXED, *gates.ROTATIONS, *gates.DEVICE_GATES])
def test_matrices_match_qiskit(name):
    standard = get_standard_gate_name_mapping()["r" if name == "phased_x" else name]
    angles = [0.3, 1.1, -2.4][: len(standard.params)]
    assert np.allclose(gates.matrix(name, *angles), Operator(standard.base_class(*angles)).reverse_qargs().data)


def test_every_gate_of_the_ir_is_known():
    for name, (angles, qubits) in (SIGNATURES | DEVICE_SIGNATURES).items():
        assert len(gates.matrix(name, *[0.3] * angles)) == 2**qubits


def test_custom_circuits_use_every_gate():
    assert {step.gate for custom in CLIFFORDS + OTHERS for step in custom.steps} == {
        *gates.FIXED,
        *gates.ROTATIONS,
    }


def test_bits_that_are_unwritten_or_copies():
    operations = [gate("h", 0), Measure(0, "a"), Measure(0, "b")]
    assert distribution(operations, "abc") == pytest.approx({(0, 0, 0): 0.5, (1, 1, 0): 0.5})
    assert distribution([], "a") == {(0,): 1}
    assert zeros([], []) == 1


def test_an_unreported_measurement_still_collapses():
    assert zeros([gate("h", 0), Measure(0, "m"), gate("h", 0), Measure(0, "c")], "c") == pytest.approx(0.5)


def test_a_state_survives_forty_teleportations():
    operations = [gate("ry", 0, angles=[1.0])]
    here, there = 0, 2
    for _ in range(40):
        operations += [gate("h", 1), gate("cx", 1, there), gate("cx", here, 1), gate("h", here)]
        operations += [Measure(1, "m"), gate("x", there, condition=("m", 1)), Reset(1)]
        operations += [Measure(here, "m"), gate("z", there, condition=("m", 1)), Reset(here)]
        here, there = there, here
    operations += [gate("h", here), Measure(here, "c")]
    assert zeros(operations, "c") == pytest.approx((1 + np.sin(1.0)) / 2)


@pytest.mark.parametrize("seed", range(5))
def test_distribution_matches_qiskit(seed):
    circuit = random_circuit(5, 6, max_operands=3, seed=seed)
    expected = Statevector(circuit).probabilities([3, 0, 2])
    operations = [*from_qiskit(circuit), Measure(2, "a"), Measure(0, "b"), Measure(3, "c")]
    found = distribution(operations, "abc")
    assert [found.get(values, 0) for values in np.ndindex(2, 2, 2)] == pytest.approx(expected)
    assert zeros(operations, "abc") == pytest.approx(expected[0])


def follow_every_branch(operations, state, bits):
    """Yield the bits and the chance of each history of measurements and resets."""
    if not operations:
        yield bits, np.sum(np.abs(state) ** 2)
        return
    first, *rest = operations
    if isinstance(first, Gate):
        if not first.condition or bits[first.condition[0]] == first.condition[1]:
            state = gates.apply(first.matrix, state, first.qubits)
        yield from follow_every_branch(rest, state, bits)
        return
    for value in (0, 1):
        kraus = np.zeros((2, 2))
        kraus[value if isinstance(first, Measure) else 0, value] = 1
        written = {first.bit: value} if isinstance(first, Measure) else {}
        if (branch := gates.apply(kraus, state, [first.qubit])).any():
            yield from follow_every_branch(rest, branch, bits | written)


@pytest.mark.parametrize("seed", range(20))
def test_dynamic_circuits_match_a_sum_over_histories(seed, monkeypatch):
    if seed % 2:
        # Small circuits would never reach the other contraction orders.
        monkeypatch.setattr("qdcc.testing.reference.simulate.CHEAP", 0)
    rng = random.Random(seed)
    operations = []
    for _ in range(24):
        a, b = rng.sample(range(3), 2)
        angles = [rng.uniform(0, 6) for _ in range(3)]
        condition = rng.choice("abm"), rng.randrange(2)
        unitaries = [gate("u", a, angles=angles), gate("cx", a, b)] * 2 + [gate("swap", a, b)]
        others = [gate("u", a, angles=angles, condition=condition), Measure(a, rng.choice("abm")), Reset(a)]
        operations.append(rng.choice(unitaries + others))
    operations.append(Measure(0, "a"))
    expected = Counter()
    for bits, chance in follow_every_branch(operations, np.eye(1, 8).reshape(2, 2, 2), dict.fromkeys("abm", 0)):
        expected[bits["a"], bits["b"]] += chance
    found = distribution(operations, "ab")
    for values in np.ndindex(2, 2):
        assert found.get(values, 0) == pytest.approx(expected[values])
    assert zeros(operations, "ab") == pytest.approx(expected[0, 0])


FEEDFORWARD = [
    """OPENQASM 2.0; include "qelib1.inc"; qreg q[2]; creg c[1]; creg m[1];
    rx(pi/3) q[0]; measure q[0] -> m[0]; reset q[0]; if(m==0) x q[0]; cx q[0],q[1]; measure q[1] -> c[0];""",
    """OPENQASM 2.0; include "hqslib1.inc"; qreg q[2]; creg c[1]; creg m[2];
    U1q(pi/3,0.2) q[0]; RZZ(0.4) q[0],q[1]; measure q[0] -> m[1]; reset q[0];
    if(m[1]==0) U1q(pi,0) q[0]; measure q[0] -> c[0];""",
    """OPENQASM 2.0; include "hqslib1.inc"; qreg q[1]; creg c[1]; creg m[1];
    U1q(pi/3,0.2) q[0]; measure q[0] -> m[0]; reset q[0]; if(m==0) U1q(pi,0) q[0]; measure q[0] -> c[0];""",
    """OPENQASM 3.0; include "stdgates.inc"; bit[1] c; bit[2] m;
    rx(pi/3) $155; m[1] = measure $155; if (m[1]) { z $7; } else { x $7; } c[0] = measure $7;""",
]


@pytest.mark.parametrize("text", FEEDFORWARD, ids=["qelib1", "hqslib1 bit", "hqslib1 register", "qasm3"])
def test_each_format_is_read(text):
    assert score(text) == pytest.approx(0.25)
    assert score(text, "swap") == pytest.approx(-0.5)


def test_the_bell_rule_gives_the_overlap():
    text = """OPENQASM 2.0; include "qelib1.inc"; qreg q[2]; creg c[2];
    ry(1.0) q[0]; ry(0.4) q[1]; cx q[0],q[1]; h q[0]; measure q -> c;"""
    assert score(text, "bell") == pytest.approx(np.cos(0.3) ** 2)


def test_a_conditional_reset_is_refused():
    circuit = QuantumCircuit(1, 1)
    with circuit.if_test((circuit.clbits[0], 1)):
        circuit.reset(0)
    with pytest.raises(ValueError, match="conditional reset"):
        from_qiskit(circuit)


@settings(max_examples=25, deadline=None)
@given(st.booleans().flatmap(examples))
def test_examples_have_the_weights_that_they_need(example):
    assert scores(example.program, example.weights["words"]) == example.scores
    assert all(0 <= value <= 1 + 1e-9 for task in example.scores.values() for value in task.values())
