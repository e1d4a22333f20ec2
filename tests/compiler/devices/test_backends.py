"""Any Qiskit or pytket backend gets circuits that it accepts, with the right scores."""

import pickle
from functools import cache

import pytest
from pytket import OpType, predicates
from pytket.extensions.qiskit import AerBackend
from pytket.extensions.quantinuum import QuantinuumAPIOffline, QuantinuumBackend, QuantinuumBackendData
from qiskit_aer import AerSimulator

import qdcc
from tests import read_back
from tests.compiler.devices.backends import (
    EVERY_PAIR,
    GRID,
    QUARTER_TURNS,
    PytketBackend,
    QiskitBackend,
    accepts,
    noisy_aer,
    on_a_grid,
    registered_twist,
    with_gaps,
)
from tests.helpers import THOROUGH, close, score_of

PROGRAM = qdcc.loads("""
    model { ansatz = sim4(layers = 1) }
    noun A, B, C, D
    box sees(a, b)
    scalar s { sees(A, B) sees(C, D) sees(B, C) sees(D, A) sees(C, A) test(A) test(B) }
""")
SCORE = score_of(qdcc.compile(PROGRAM, random_weights=5, target="logical", level=0)["s", "value"].circuit)

BACKENDS = {
    "like IQM": lambda: QiskitBackend(["r", "cz"], GRID, error=1e-3),
    "like IonQ": lambda: QiskitBackend(["rx", "ry", "rz", "rxx"], EVERY_PAIR, error=1e-3),
    "r and rxx": lambda: QiskitBackend(["r", "rxx"], None, reset=True, conditionals=True),
    "r and cz with conditionals": lambda: QiskitBackend(["r", "cz"], None, reset=True, conditionals=True),
    "u and one-way cx": lambda: QiskitBackend(["u", "cx"], GRID, reset=True),
    "iswap": lambda: QiskitBackend(["rz", "rx", "iswap"], GRID, error=1e-3),
    "cp": lambda: QiskitBackend(["p", "sx", "cp"], GRID),
    "XY": lambda: QiskitBackend(["rz", "sx", "xx_plus_yy"], GRID),
    "quarter turns": lambda: QiskitBackend(["rz", *QUARTER_TURNS], GRID),
    "a provider's gate": lambda: QiskitBackend(["u", registered_twist()], GRID),
    "AerSimulator": AerSimulator,
    "H2-2": lambda: QuantinuumBackend("H2-2", api_handler=QuantinuumAPIOffline()),
    "unknown ion trap": lambda: QuantinuumBackend(
        "Other-1", api_handler=QuantinuumAPIOffline(), data=QuantinuumBackendData(8, 100)
    ),
    "AerBackend": AerBackend,
    "noisy AerBackend": noisy_aer,
    "TK1 and ZZMax": lambda: PytketBackend({OpType.TK1, OpType.ZZMax}, on_a_grid, supports_fast_feedforward=True),
    "one-way ECR": lambda: PytketBackend(
        {OpType.Rz, OpType.SX, OpType.ECR, OpType.Reset}, with_gaps, predicates.NoMidMeasurePredicate(), directed=True
    ),
}


@cache
def backend_of(kind):
    return BACKENDS[kind]()


def compiled_for(backend, **options):
    return qdcc.compile(PROGRAM, random_weights=5, device=backend, **options)["s", "value"]


@pytest.mark.parametrize("level", range(4) if THOROUGH else [2])
@pytest.mark.parametrize("kind", BACKENDS)
def test_a_backend_accepts_its_circuit_and_every_format_has_the_score(kind, level):
    compiled = compiled_for(backend_of(kind), level=level)
    assert accepts(backend_of(kind), compiled)
    operations = read_back.from_qiskit(compiled.to_qiskit())
    assert score_of(compiled.circuit, operations) == close(SCORE)
    assert score_of(compiled.circuit, read_back.from_pytket(compiled.to_pytket())) == close(SCORE)
    assert read_back.score(compiled.qasm()) == close(SCORE)


@pytest.mark.parametrize("kind", ["like IQM", "like IonQ", "noisy AerBackend", "TK1 and ZZMax"])
def test_a_backends_circuits_are_verified_run_and_collected(kind, tmp_path):
    options = {"random_weights": 5, "device": backend_of(kind)}
    compilation = qdcc.compile(PROGRAM, **options)
    qdcc.verify(PROGRAM, compilation, random_weights=5)
    assert qdcc.run(PROGRAM, shots=10**5, **options).scores["s"]["value"] == close(SCORE, 0.01)
    assert qdcc.run(PROGRAM, shots=10**5, noise=True, **options).scores["s"]["value"] == close(SCORE, 0.1)
    copy = pickle.loads(pickle.dumps(compilation["s", "value"].device))  # as for a worker that is not forked
    assert compiled_for(copy).to_bytes() == compilation["s", "value"].to_bytes()

    compilation.write(tmp_path)
    assert qdcc.collect(tmp_path, counts={"s": {"value": {"00": 3, "11": 1}}}).scores["s"]["value"] == 0.75
    with pytest.raises(qdcc.QdccError, match="sends jobs only to"):
        qdcc.submit(tmp_path, shots=10, max_cost=1)


def test_each_rotation_on_a_device_like_iqms_is_one_pulse():
    compiled = compiled_for(backend_of("like IQM"))
    counts = compiled.to_qiskit().count_ops()
    assert counts["r"] <= 2 * counts["cz"] + counts["measure"]
    assert compiled.cost.fidelity == close((1 - 1e-3) ** (counts["r"] + counts["measure"]) * (1 - 2e-3) ** counts["cz"])


def test_a_device_like_ionqs_is_not_routed_and_never_reset():
    backend = backend_of("like IonQ")
    assert "route" not in qdcc.pipeline(device=backend)
    assert compiled_for(backend).cost.two_qubit_gates == compiled_for(None, feed_forward="off").cost.two_qubit_gates
    with pytest.raises(qdcc.QdccError, match="cannot reset"):
        compiled_for(backend, max_qubits=3)


def test_pytket_quantinuums_backend_has_the_machines_price():
    assert compiled_for(backend_of("H2-2")).cost == compiled_for("H2-2").cost


def test_a_noise_models_errors_are_the_devices():
    compiled = compiled_for(backend_of("noisy AerBackend"))
    errors = {gate.name: compiled.device.error(gate) for gate in compiled.circuit.gates}
    assert errors["measure"] == close(0.02)
    assert 0.009 < errors["cx"] < 0.02


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: QiskitBackend(["h", "t", "cx"], GRID), "cannot make every rotation"),
        (lambda: QiskitBackend(["u"], None), "no two-qubit gate"),
        (
            lambda: PytketBackend({OpType.U3, OpType.CX}, with_gaps, predicates.NoClassicalBitsPredicate()),
            "NoClassical",
        ),
        (lambda: PytketBackend({OpType.H, OpType.CX}, with_gaps), "pytket cannot rewrite"),
        (lambda: PytketBackend({OpType.U3, OpType.CX}, with_gaps, predicates.CliffordCircuitPredicate()), "Clifford"),
        (lambda: AerBackend, "not the class `AerBackend`"),
        (lambda: 3, "not of the type `int`"),
    ],
)
def test_what_cannot_run_the_circuits_is_refused_with_the_cause(make, cause):
    with pytest.raises(qdcc.UsageError, match=cause):
        compiled_for(make())
