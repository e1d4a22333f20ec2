import io
import json
import re

import pyqir
import pytest
import pytket
import sympy
from pytket.qasm import circuit_from_qasm, circuit_from_qasm_str
from qiskit import qasm3, qpy

import qdcc
from qdcc.compiler.devices.ibm import ibm_device
from qdcc.compiler.formats.qasm import qasm
from qdcc.ir.circuit import Circuit, angle_text
from qdcc.ir.gates import SIGNATURES, Gate
from tests.helpers import close, score_of
from tests.read_back import from_pytket, from_qiskit, score


def call(name):
    angles, qubits = SIGNATURES[name]
    return f"{name}({'1 - ? / 2, ' * angles}{', '.join(f'q[{i}]' for i in range(qubits))})"


PROGRAM = qdcc.loads(f"""
    circuit everything(q) {{ {"; ".join(map(call, SIGNATURES))} }}
    noun measure, pi, "E"
    box x(a, b, c) {{ ansatz = everything }}, y(a, b)
    scalar s {{ x(measure, pi, E) y'(E, pi) x'(pi, E, measure) test(measure) test(E) }}
""")
WEIGHTS = {"measure": [1, 2, 3], "pi": [0.5, 0.1, 2], "E": [3, 1, 1e-5], "x/3": range(9), "y/2": range(15)}
SCORE = score_of(qdcc.compile(PROGRAM, weights=WEIGHTS, target="logical", level=0).circuits[0].circuit)
READERS = {
    "qasm2": lambda data, _: score(data.decode()),
    "qasm3": lambda data, _: score(data.decode()),
    "pytket": lambda data, circuit: score_of(circuit, from_pytket(pytket.Circuit.from_dict(json.loads(data)))),
    "qpy": lambda data, circuit: score_of(circuit, from_qiskit(qpy.load(io.BytesIO(data))[0])),
}


@pytest.mark.parametrize("form", READERS)
@pytest.mark.parametrize(("target", "device"), [("logical", None), ("quantinuum", None), ("ibm", "sherbrooke")])
def test_each_format_gives_the_score(form, target, device):
    (result,) = qdcc.compile(PROGRAM, weights=WEIGHTS, target=target, device=device)
    assert READERS[form](result.to_bytes(form), result.circuit) == close(SCORE)


def test_pytket_reads_portable_qasm():
    (result,) = qdcc.compile(PROGRAM, weights=WEIGHTS, target="logical")
    assert score_of(result.circuit, from_pytket(circuit_from_qasm_str(result.qasm()))) == close(SCORE)


def test_symbolic_angles_bind_to_the_weights():
    compilation = qdcc.compile(PROGRAM, symbolic=True, target="logical")
    (result,), named = compilation, compilation.manifest()["parameters"]
    values = {
        name: float(WEIGHTS[named[name]["word"]][named[name]["index"]]) for name in result.describe()["parameters"]
    }
    for circuit in (qasm3.loads(result.qasm()), qpy.load(io.BytesIO(result.to_bytes("qpy")))[0]):
        assert score_of(result.circuit, from_qiskit(circuit.assign_parameters(values))) == close(SCORE)
    circuit = result.to_pytket()
    circuit.symbol_substitution({sympy.Symbol(name): value for name, value in values.items()})
    assert score_of(result.circuit, from_pytket(circuit)) == close(SCORE)
    with pytest.raises(qdcc.UsageError, match="OpenQASM 3"):
        result.qasm(2)


@pytest.mark.parametrize(("target", "device"), [("logical", None), ("quantinuum", "H2-2"), ("quantinuum", "Helios")])
def test_qir_is_valid_and_has_every_measurement(target, device):
    (result,) = qdcc.compile(PROGRAM, weights=WEIGHTS, target=target, device=device)
    text = result.to_bytes("qir").decode()
    assert pyqir.Module.from_ir(pyqir.Context(), text).verify() is None
    assert text.count("call void @__quantum__qis__mz__body") == result.cost.measurements
    if device == "Helios":
        assert set(re.findall(r"__quantum__qis__(\w+)__body", text)) <= {"rx", "rz", "rzz", "mz", "reset"}
        assert text.count("call void @__quantum__qis__rzz__body") == result.cost.two_qubit_gates


def test_helios_gets_qir_by_default(tmp_path):
    compilation = qdcc.compile(PROGRAM, weights=WEIGHTS, device="Helios")
    manifest, (result,) = compilation.write(tmp_path), compilation
    assert (manifest["format"], manifest["circuits"][0]["file"]) == ("qir", "s-value.ll")
    assert (tmp_path / "s-value.ll").read_bytes() == result.to_bytes() == result.to_bytes("qir")
    assert result.to_bytes("qasm").startswith(b"OPENQASM 2")


@pytest.mark.parametrize("target", ["quantinuum", "logical"])
@pytest.mark.parametrize(
    ("test", "sizes"),
    [("inverse", {"c": 32, "c1": 3}), ("bell", {"c": 32, "c1": 32, "c2": 6}), ("swap", {"c": 1})],
)
def test_many_tested_bits_load_in_pytket_as_it_comes_and_keep_their_order(tmp_path, target, test, sizes):
    nouns = [f"n{i}" for i in range(35)]
    first, second = (" ".join(f"{verb}({noun})" for noun in nouns) for verb in ("runs", "sits"))
    source = (
        f"noun {', '.join(nouns)} box runs(a), sits(a) text t {{ {first} }} text u {{ {second} }} similarity s of t, u"
    )
    compilation = qdcc.compile(qdcc.loads(source), random_weights=1, target=target, test=test)
    (entry,) = compilation.write(tmp_path)["circuits"]
    circuit = circuit_from_qasm(tmp_path / entry["file"])
    assert {register.name: register.size for register in circuit.c_registers if register.name[0] == "c"} == sizes
    assert (entry["readout"]["registers"], entry["readout"]["sizes"]) == (list(sizes), sizes)

    # One shot in four has ones in its last two tested bits, which fails each test.
    tested = sum(sizes.values())
    counts = {"0" * tested: 3, ("0" * tested + "11")[-tested:]: 1}
    scores = qdcc.collect(tmp_path, counts={"s": {"value": counts}}, bit_order="pytket").scores
    assert scores["s"]["value"] == (0.75 if test == "inverse" else 0.5)


def test_angles_keep_every_digit_and_a_point():
    assert [angle_text(angle) for angle in (1e-5, -0.1 - 0.2, 3.0)] == ["1.0e-05", "-0.30000000000000004", "3.0"]


def test_a_condition_on_one_bit_is_not_passed_off_as_standard_qasm2():
    circuit = Circuit(2, 1, (Gate("measure", (0,), bit=1), Gate("x", (1,), bit=1), Gate("measure", (1,), bit=0)))
    with pytest.raises(qdcc.UsageError, match="needs OpenQASM 3"):
        qasm(circuit, ibm_device("manila"), version=2)
