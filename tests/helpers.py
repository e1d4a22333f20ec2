"""Helpers that several test folders share."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import qdcc
from qdcc.cli.main import main
from qdcc.compiler.job import Job
from qdcc.ir.gates import flatten
from qdcc.testing.reference import gates, simulate
from qdcc.testing.strategies import examples

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
THOROUGH = "QDCC_THOROUGH" in os.environ
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

any_examples = st.booleans().flatmap(lambda degenerate: examples(degenerate=degenerate))
overlap_tests = st.sampled_from(["inverse", "inverse", "swap", "bell"])


def shared_json(path):
    return json.loads((SHARED / path).read_text("utf-8"))


def job_of(example, **options):
    return Job(qdcc.loads(example.source), weights=example.weights["words"], **{"target": "logical", **options})


def reference_matrix(gate):
    if gate.name == "phased_x":
        theta, phi = gate.angles
        return gates.matrix("rz", phi) @ gates.matrix("rx", theta) @ gates.matrix("rz", -phi)
    if gate.name == "ecr":
        x, y = gates.matrix("x"), gates.matrix("y")
        return (np.kron(x, np.eye(2)) - np.kron(y, x)) / np.sqrt(2)
    return gates.matrix(gate.name, *gate.angles)


def reference_unitary(some_gates, width):
    tensor = np.eye(2**width, dtype=complex).reshape([2] * width + [-1])
    for gate in flatten(some_gates):
        tensor = gates.apply(reference_matrix(gate), tensor, list(gate.qubits))
    return tensor.reshape(2**width, -1)


def operations_of(circuit):
    """A circuit of the IR, for the reference simulator."""
    operations = []
    for gate in flatten(circuit.gates):
        if gate.name == "measure":
            operations.append(simulate.Measure(gate.qubits[0], ("c", gate.bit)))
        elif gate.name == "reset":
            operations.append(simulate.Reset(gate.qubits[0]))
        else:
            condition = None if gate.bit is None else (("c", gate.bit), 1)
            operations.append(simulate.Gate(reference_matrix(gate), gate.qubits, condition))
    return operations


def score_of(circuit, operations=None):
    """The reference simulator's score for a circuit of the IR, or for a translation of it."""
    operations = operations_of(circuit) if operations is None else operations
    bits = [("c", bit) for bit in range(circuit.tested)]
    if circuit.readout.value == "bell":
        chances = simulate.distribution(operations, bits)
        return sum(chance * (-1) ** int(np.dot(values[::2], values[1::2])) for values, chance in chances.items())
    zeros = simulate.zeros(operations, bits)
    return zeros if circuit.readout.value == "zeros" else 2 * zeros - 1


def close(value, tolerance=1e-9):
    return pytest.approx(value, abs=tolerance, rel=0)


def run_command(capsys, *arguments):
    """The exit status, standard output and standard error of `qdcc`."""
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code, *capsys.readouterr()


def outcomes_of(operations, tested, outcome):
    """The reference simulator's chance of passing, and of each outcome given that. The arguments list bits."""

    def chances(zeros, rest):
        """The chance of a 1 is what the chance of a 0 leaves."""
        if not rest:
            return np.array([simulate.zeros(operations, zeros)])
        if_zero = chances([*zeros, rest[0]], rest[1:])
        return np.concatenate([if_zero, chances(zeros, rest[1:]) - if_zero])

    joint = chances(tested, outcome).tolist()
    return sum(joint), [chance / (sum(joint) or 1) for chance in joint]


def circuit_outcomes(circuit):
    bits = [("c", bit) for bit in range(circuit.scored)]
    return outcomes_of(operations_of(circuit), bits[: circuit.tested], bits[circuit.tested :])


def assert_scores(circuit, example, task, label, tolerance=1e-9):
    """A discourse's one circuit gives all its task's scores, and any other gives that of its label."""
    if circuit.outcome:
        assert circuit_outcomes(circuit)[1] == close(list(example.scores[task].values()), 1e-6)
    else:
        assert score_of(circuit) == close(example.scores[task][label], tolerance)
