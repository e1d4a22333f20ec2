"""Helpers that several test folders share."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import strategies as st

import qdcc
from qdcc.cli.main import main
from qdcc.compiler.job import Job
from qdcc.testing.reference.simulate import outcomes as outcomes_of  # noqa: F401
from qdcc.testing.scoring import circuit_outcomes, operations_of, reference_matrix, reference_unitary, score_of  # noqa: F401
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


def close(value, tolerance=1e-9):
    return pytest.approx(value, abs=tolerance, rel=0)


def run_command(capsys, *arguments):
    """The exit status, standard output and standard error of `qdcc`."""
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code, *capsys.readouterr()


def assert_scores(circuit, example, task, label, tolerance=1e-9):
    """A discourse's one circuit gives all its task's scores, and any other gives that of its label."""
    if circuit.outcome:
        assert circuit_outcomes(circuit)[1] == close(list(example.scores[task].values()), 1e-6)
    else:
        assert score_of(circuit) == close(example.scores[task][label], tolerance)
