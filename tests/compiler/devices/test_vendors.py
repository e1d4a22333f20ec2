"""Each vendor's own check of what its devices accept."""

import pytest
from pytket.extensions.quantinuum import QuantinuumAPIOffline, QuantinuumBackend, QuantinuumBackendData
from pytket.qasm import circuit_from_qasm_str
from qiskit import qasm3
from qiskit.providers.fake_provider import GenericBackendV2
from qiskit.transpiler import InstructionProperties
from qiskit_aer import AerSimulator
from qiskit_ibm_runtime.utils.validations import validate_isa_circuits

import qdcc
from qdcc.compiler.devices.ibm import ibm_device
from qdcc.compiler.devices.ibm_snapshots import of_snapshot, snapshot_backend, snapshots
from qdcc.compiler.devices.qiskit_backends import read_backend
from qdcc.compiler.devices.quantinuum import quantinuum_device
from tests.helpers import THOROUGH, close, score_of
from tests.read_back import score

PROGRAM = qdcc.loads("""
    model { ansatz = sim4(layers = 1) }
    noun A, B, C, D
    box sees(a, b), follows(a, b) { ancillas = 1 }
    text story { sees(A, B) follows(C, D) follows(B, C) sees(A, D) }
    question q about story { yes { sees(A, B) } }
""")
SCORE = score_of(qdcc.compile(PROGRAM, random_weights=5, target="logical", level=0).circuits[0].circuit)


def compiled(**options):
    return qdcc.compile(PROGRAM, random_weights=5, **options).circuits[0]


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize("test", ["inverse", "swap", "bell"])
@pytest.mark.parametrize("device", ["H2-1", "H2-2", "Helios"])
def test_quantinuum_accepts(device, test, level):
    result = compiled(device=device, test=test, level=level)
    if device == "Helios":
        backend = QuantinuumBackend(
            "Helios-1", api_handler=QuantinuumAPIOffline(), data=QuantinuumBackendData(98, 4000)
        )
    else:
        backend = QuantinuumBackend(device, api_handler=QuantinuumAPIOffline())
    assert backend.valid_circuit(circuit_from_qasm_str(result.qasm()))
    assert backend.valid_circuit(result.to_pytket())
    assert score(result.qasm(), test if test != "inverse" else "zeros") == close(SCORE)


def test_quantinuum_figures_are_the_vendors():
    for machine in QuantinuumAPIOffline().get_machine_list():
        if machine["name"].startswith("H2"):
            device, noise = quantinuum_device(machine["name"]), machine["noise_specs"]
            assert device.qubits == machine["n_qubits"]
            assert device.one_qubit_error == noise["1q_gate_error"]["p1"]
            assert device.two_qubit_error == noise["2q_gate_error"]["p2"]
            assert device.memory_error == noise["memory_error"]["memory_error"]
            assert device.spam_error == close((noise["spam_error"]["p_meas_0"] + noise["spam_error"]["p_meas_1"]) / 2)


@pytest.mark.parametrize("level", range(3))
@pytest.mark.parametrize("device", ["fez", "miami", "sherbrooke", "guadalupe", "cairo", "almaden"])
def test_ibm_accepts(device, level):
    result = compiled(target="ibm", device=device, level=level)
    validate_isa_circuits([qasm3.loads(result.qasm()), result.to_qiskit()], result.device.backend.target)
    assert score(result.qasm()) == close(SCORE)
    assert result.cost.fidelity > 0.3, "a dead qubit or coupler is in use"


@pytest.mark.parametrize(
    "backend",
    [
        GenericBackendV2(8, ["rz", "sx", "cx"], coupling_map=[[q + 1, q] for q in range(7)], seed=1),
        GenericBackendV2(7, ["rz", "sx", "x", "ecr"], seed=1),
        AerSimulator(),
    ],
    ids=["one-way line", "all to all", "simulator"],
)
def test_a_users_own_backend(backend):
    result = compiled(target="ibm", device=backend)
    validate_isa_circuits([result.to_qiskit()], backend.target)
    assert score_of(result.circuit) == close(SCORE)


def line_with(cz, rzz):
    """A line of qubits with both gates, and these errors on its couplers."""
    line = [[q, q + 1] for q in range(len(cz))]
    backend = GenericBackendV2(len(cz) + 1, ["rz", "sx", "x", "cz", "rzz"], coupling_map=line, seed=1)
    for name, errors in (("cz", cz), ("rzz", rzz)):
        for pair, error in zip(line, errors, strict=True):
            backend.target.update_instruction_properties(name, tuple(pair), InstructionProperties(1e-7, error))
    return backend


@pytest.mark.parametrize("level", range(3))
@pytest.mark.parametrize(
    ("cz", "rzz", "used"),
    [
        ([0.004] * 5, [0.9] * 5, {"cz"}),
        ([0.004] * 5, [0.2] * 5, {"cz"}),
        ([0.004] * 5, [0.004, 1, 0.004, 0.2, 0.004], {"cz", "rzz"}),
        ([1] * 5, [0.004] * 5, {"rzz"}),
    ],
    ids=["dead rzz", "poor rzz", "some bad rzz", "dead cz"],
)
def test_a_coupler_lives_by_whichever_gate_works(cz, rzz, used, level):
    backend = line_with(cz, rzz)
    result = compiled(target="ibm", device=backend, level=level)
    pairs = [gate for gate in result.circuit.gates if len(gate.qubits) == 2]
    assert result.device.qubits == 6
    assert {gate.name for gate in pairs} == used
    assert {backend.target[gate.name][gate.qubits].error for gate in pairs} == {0.004}
    validate_isa_circuits([result.to_qiskit()], backend.target)
    assert score_of(result.circuit) == close(SCORE)


def test_a_lattice_with_two_kinds_of_coupler_is_used_whole():
    device = ibm_device("cairo")
    assert {"cx", "ecr"} <= set(device.backend.target.operation_names)
    assert device.qubits > 20


REFUSED = {"kyoto": "no coupler that works", "armonk": "no two-qubit gate"}


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_snapshot_that_cannot_be_used_is_refused_with_its_cause(name, cause):
    with pytest.raises(qdcc.UsageError, match=f"`{name}` has .*{cause}"):
        compiled(target="ibm", device=name)


def test_every_other_snapshot_compiles():
    program = qdcc.loads("noun A, B box sees(a, b) scalar s { sees(A, B) test(A) }")
    (exact,) = qdcc.compile(program, random_weights=1, target="logical")
    for name in snapshots().keys() - REFUSED.keys():
        (result,) = qdcc.compile(program, random_weights=1, target="ibm", device=name)
        assert score_of(result.circuit) == close(score_of(exact.circuit)), name


def test_dead_qubits_are_named_as_the_cause_of_a_small_device():
    with pytest.raises(qdcc.QdccError, match="lagos has 3 that work and are connected, of 7 qubits"):
        compiled(target="ibm", device="lagos", reuse="off")


def test_a_name_tells_its_target_and_must_agree_with_one_that_is_given():
    assert compiled(device="ibm_fez").device.target == "ibm"
    with pytest.raises(qdcc.UsageError, match="needs `--target ibm`"):
        compiled(target="quantinuum", device="ibm_fez")
    with pytest.raises(qdcc.UsageError, match="needs `--target quantinuum`"):
        compiled(target="ibm", device="H2-1")


@pytest.mark.parametrize(
    "name", snapshots() if THOROUGH else ["fez", "kingston", "miami", "sherbrooke", "melbourne", "essex"]
)
def test_a_snapshot_reads_as_its_backend_does(name):
    ours, theirs = of_snapshot(snapshots()[name]), read_backend(snapshot_backend(name)).calibration

    def used(figures):
        return {place: figure for place, figure in figures.items() if place[0] in ours.operations - {"rz"}}

    assert ours.operations == theirs.operations - {"id", "rx", "u1", "u2"}
    assert ours.errors == pytest.approx(used(theirs.errors), rel=1e-12, abs=0)
    assert ours.durations == pytest.approx(used(theirs.durations), rel=1e-12, abs=0)
    times = [[time or 0 for pair in calibration.coherence for time in pair] for calibration in (ours, theirs)]
    assert times[0] == pytest.approx(times[1], rel=1e-12, abs=0)
