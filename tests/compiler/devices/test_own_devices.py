"""A user's own `Device`, given in Python or found through an entry point."""

import json
from dataclasses import dataclass

import pytest
from pytket import OpType
from pytket.passes import AutoRebase

import qdcc
from qdcc.ir.gates import Gate
from tests import read_back
from tests.helpers import ROOT, close, run_command, score_of

PROGRAM = qdcc.loads("""
    model { ansatz = sim4(layers = 1) }
    noun A, B, C, D
    box sees(a, b)
    scalar s { sees(A, B) sees(C, D) sees(B, C) sees(D, A) sees(C, A) test(A) }
""")
SCORE = score_of(qdcc.compile(PROGRAM, random_weights=5, target="logical", level=0)["s", "value"].circuit)
LINE = [(1, 0), (1, 2), (3, 2), (3, 4)]


def compiled_for(device, **options):
    compiled = qdcc.compile(PROGRAM, random_weights=5, device=device, **options)["s", "value"]
    assert score_of(compiled.circuit, read_back.from_pytket(compiled.to_pytket())) == close(SCORE)
    return compiled


def names_in(compiled):
    return {gate.name for gate in compiled.circuit.gates} - {"measure"}


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("couplers", [None, LINE])
@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({}, {"u", "cx"}),
        ({"gates": ["r", "cz"]}, {"r", "cz"}),
        ({"gates": ["rz", "phased_x", "rxx"]}, {"rz", "phased_x", "rxx"}),
        ({"rebase": AutoRebase({OpType.TK1, OpType.ZZMax})}, {"TK1", "ZZMax"}),
    ],
)
def test_a_few_fields_make_a_device(fields, names, couplers, level):
    compiled = compiled_for(qdcc.Device("mine", 5, couplers=couplers, directed=bool(couplers), **fields), level=level)
    assert names_in(compiled) == names
    if couplers:
        assert {gate.qubits for gate in compiled.circuit.gates if len(gate.qubits) == 2} <= set(couplers)


def test_resets_and_conditional_gates_are_used_only_if_the_device_has_them():
    plain = compiled_for(qdcc.Device("plain", 4))
    able = compiled_for(qdcc.Device("able", 4, can_reset=True, can_feed_forward=True), max_qubits=4)
    assert plain.cost.measurements == 1 < able.cost.measurements
    assert plain.qasm().startswith("OPENQASM 2")
    assert read_back.score(able.qasm()) == close(SCORE)


def test_conditional_gates_end_in_the_gates_of_a_pytket_rebase():
    device = qdcc.Device("t", 9, can_feed_forward=True, rebase=AutoRebase({OpType.TK1, OpType.ZZMax}))
    compilation = qdcc.compile(PROGRAM, random_weights=5, device=device)
    gates = compilation["s", "value"].circuit.gates
    assert {gate.name for gate in gates if gate.bit is not None} == {"TK1", "measure"}
    assert qdcc.verify(PROGRAM, compilation, random_weights=5) < 1e-8


def test_a_rebase_that_returns_no_circuit_is_refused():
    with pytest.raises(qdcc.UsageError, match="must return a `Circuit`, but returned `NoneType`"):
        compiled_for(qdcc.Device("mine", 5, rebase=lambda circuit: None))


def test_errors_give_the_fidelity_and_the_noise():
    device = qdcc.Device("mine", 5, couplers=LINE, errors={"cx": 0.01, "measure": 0.2})
    cost = compiled_for(device).cost
    assert cost.fidelity == close(0.99**cost.two_qubit_gates * 0.8)
    misread = qdcc.Device("misread", 5, errors={"measure": 0.2})
    noisy = qdcc.run(PROGRAM, random_weights=5, device=misread, noise=True, shots=10**5).scores["s"]["value"]
    assert noisy == close(0.8 * SCORE + 0.2 * (1 - SCORE), 0.01)


def test_a_subclass_with_couplers_keeps_its_own_methods():
    class Priced(qdcc.Device):
        name, qubits, gates, couplers = "priced", 5, ("r", "cz"), LINE

        def price(self, circuit):
            return qdcc.Price("EUR", per_shot=0.5, per_job=10)

    compilation = qdcc.compile(PROGRAM, random_weights=5, device=Priced())
    (entry,) = compilation.manifest()["circuits"]
    assert (entry["eur_per_shot"], entry["eur_1000_shots"]) == (0.5, 510)
    assert compilation["s", "value"].cost.hqc(1000) is None


def test_a_subclass_that_states_everything_itself():
    @dataclass(frozen=True)
    class Whole(qdcc.Device):
        name: str
        qubits: int
        can_reset: bool
        two_qubit_error: float

        target = "whole"
        entangler = "cz"
        can_feed_forward = reuses_freely = False

        def native(self, circuit):
            return circuit.flattened()

        def error(self, gate):
            return self.two_qubit_error if len(gate.qubits) == 2 else 0.0

        def duration(self, gate):
            return 1.0

        def idle_error(self, qubit, time):
            return 0.0

    device = Whole("whole", 4, True, 0.01)
    cost = compiled_for(device).cost
    assert cost.fidelity == close(0.99**cost.two_qubit_gates)
    assert device.error(Gate("cz", (0, 1))) == 0.01


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"qubits": 0, "gates": ["u", "cx"]}, "at least one qubit"),
        ({"gates": "cz"}, "list of names"),
        ({"gates": ["u", "cxx"]}, "did you mean"),
        ({"couplers": [(0, 5)]}, "qubits 0 to 4"),
        ({"couplers": [0, 1]}, "must join two"),
        ({"coupler": LINE}, "did you mean `couplers`"),
        ({"directed": True}, "goes with `couplers`"),
        ({"errors": {"cz": 0.1}}, "names `cz`"),
        ({"errors": {"cx": 2}}, "below 1"),
        ({"rebase": "cz"}, "must be a pytket pass"),
    ],
)
def test_a_wrong_field_is_refused(fields, cause):
    with pytest.raises(qdcc.UsageError, match=cause):
        qdcc.Device(**{"name": "mine", "qubits": 5, **fields})


def test_the_command_line_finds_an_installed_device(tmp_path, monkeypatch, capsys):
    (tmp_path / "lab_devices.py").write_text('import qdcc\nBENCH = qdcc.Device("bench", 9, gates=["r", "cz"])\n')
    (metadata := tmp_path / "lab-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: lab\nVersion: 1.0\n")
    entries = "bench = lab_devices:BENCH\naer = qiskit_aer:AerSimulator\nbroken = lab_devices:ABSENT\n"
    (metadata / "entry_points.txt").write_text(f"[qdcc.devices]\n{entries}")
    monkeypatch.syspath_prepend(tmp_path)

    def compiling(name):
        where, out = ROOT / "examples/where.qdc", tmp_path / name
        return run_command(capsys, "compile", where, "--random-weights", 1, "--device", name, "--verify", "-o", out)

    for name, target in (("bench", "custom"), ("aer", "qiskit")):
        assert compiling(name)[0] == 0
        assert json.loads((tmp_path / name / "manifest.json").read_text())["target"] == target
    assert "could not be loaded" in compiling("broken")[2]
    assert "did you mean `bench`?" in compiling("bensh")[2]
