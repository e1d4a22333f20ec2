"""Only IBM's local mode. tests/experiments/vendors has the stand-ins for both vendors' services."""

import json
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest
from qiskit.providers.fake_provider import GenericBackendV2

import qdcc
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from tests.helpers import ROOT, run_command


def compiled(folder, format="qasm", **options):
    options = {"target": "ibm", "device": "manila", **options}
    qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, **options).write(folder, format)


def test_a_rehearsal_can_be_collected(capsys, tmp_path):
    compiled(tmp_path)
    status, out, messages = run_command(capsys, "submit", tmp_path, "--shots", 50, "--local", "--json")
    assert status == 0
    assert messages == "100 shots in 1 job on fake_manila will be simulated here for free, in place of about 3 s.\n"
    assert json.loads(out)["sent"][0] in (tmp_path / "jobs.json").read_text()
    assert "Sent 0 jobs, after 1 sent before" in run_command(capsys, "submit", tmp_path, "--shots", 50, "--local")[1]
    tasks = json.loads(run_command(capsys, "collect", tmp_path, "--json")[1])["tasks"]
    assert tasks["where_is_mina"]["shots"] == {"library": 50, "harbour": 50}


def test_a_rehearsal_runs_ibms_validity_check(tmp_path):
    """The device has this gate on these qubits, and its simulator would run it, but IBM allows no such angle."""
    backend = GenericBackendV2(2, ["rz", "sx", "x", "cz", "rzz"], noise_info=False, seed=1)
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, target="ibm", device="manila")
    circuit = Circuit(2, 1, (Gate("rzz", (0, 1), (2.0,)), Gate("measure", (0,), bit=0)))
    replace(compilation, circuits=(replace(compilation.circuits[0], circuit=circuit),)).write(tmp_path)
    with pytest.raises(qdcc.QdccError, match=r"(?s)IBM's validity check refuses.*range \[0, pi/2\]"):
        qdcc.submit(tmp_path, shots=5, device=backend)
    assert not (tmp_path / "jobs.json").exists()


def test_the_lock_of_a_killed_process_clears_itself(capsys, tmp_path):
    compiled(tmp_path)
    hold = (
        "import pathlib, sys; from qdcc.experiments.records.ledger import open_ledger\n"
        "with open_ledger(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, tmp_path], cwd=ROOT, **pipes) as holder:
        holder.stdout.readline()
        assert "another qdcc" in run_command(capsys, "submit", tmp_path, "--shots", 5, "--local")[2]
        holder.kill()
    assert (tmp_path / "jobs.json.lock").exists()
    assert "Sent 1 job" in run_command(capsys, "submit", tmp_path, "--shots", 5, "--local")[1]


def test_a_rehearsal_that_fails_says_why(capsys, tmp_path, monkeypatch):
    compiled(tmp_path)
    monkeypatch.setattr("qiskit_aer.primitives.SamplerV2.run", Mock(side_effect=MemoryError("too wide")))
    messages = run_command(capsys, "submit", tmp_path, "--shots", 50, "--local")[2]
    assert "failed: qiskit-ibm-runtime reports MemoryError: too wide" in messages


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("where_is_mina-harbour.qasm", "OPENQASM 3.0;", "has changed since it was compiled"),
        ("manifest.json", '{"circuits": [7]}', "is not a manifest"),
        ("jobs.json", '{"qdcc_jobs": 1, "jobs": [{}]}', "is not a record of jobs"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_left_alone(capsys, tmp_path, file, content, message):
    compiled(tmp_path)
    (tmp_path / file).write_text(content)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, messages = run_command(capsys, "submit", tmp_path, "--shots", 5, "--local")
    assert status == 1
    assert message in messages
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("options", "flags", "status", "message"),
    [
        ({"target": "logical", "device": None}, "", 1, "compiled for no device"),
        ({"format": "pytket"}, "", 1, "`--emit qasm`"),
        ({}, "--task where_is_nina", 1, "did you mean `where_is_mina`"),
        ({}, "--max-cost 1", 1, "above the cap of 1 s"),
        ({}, "--max-cost nan", 2, "above 0"),
        ({}, "--group physics", 2, "at IBM, `instance` chooses"),
        ({}, "--instance=", 2, "`instance` is empty"),
    ],
)
def test_refusals(capsys, tmp_path, options, flags, status, message):
    compiled(tmp_path, **options)
    result = run_command(capsys, "submit", tmp_path, "--shots", 5, "--local", *flags.split())
    assert result[0] == status
    assert message in result[2]
