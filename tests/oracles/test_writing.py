"""What is written, read back by Qiskit or pytket and run gate by gate."""

import json
import re
from collections import Counter

import numpy as np
import pytest
import pytket
from hypothesis import given
from hypothesis import strategies as st

import qdcc
from benchmarks.oracles_corpora import corpus_source
from benchmarks.oracles_streaming import gate_by_gate
from qdcc.compiler.formats.qasm import qasm
from qdcc.oracles.constructions.candidates import candidates, paper_candidate
from qdcc.oracles.output.streaming import text_of
from qdcc.oracles.primitives.rotations import multiplexed_rotation
from qdcc.oracles.routines.operations import Block
from qdcc.oracles.routines.routine import Routine
from qdcc.oracles.verification.simulator import simulate
from tests import read_back
from tests.helpers import ROOT, close, run_command
from tests.oracles.sparse import Sparse, assert_parallel

EXAMPLE = ROOT / "examples" / "closest.qdc"
ANGLES = ("--random-weights", "1")


def designs(*size, precision, unitary=False):
    problem = qdcc.oracle(qdcc.loads(corpus_source(*size, 3, wide=0.5)), random_weights=1).problem
    return [*candidates(problem, precision, unitary), paper_candidate(problem, precision, unitary)]


def named(operations, qubit):
    """Qiskit's reader numbers qubits, and pytket's names them."""
    return qubit if isinstance(operations[0].qubits[0], int) else ("q", qubit)


def prepared(operations, w, texts, seed=0, before=None, after=None):
    """The state after W on a superposition of every index, with a row for each."""
    qubits = sorted({*(before or []), *(q for op in operations for q in getattr(op, "qubits", ()))})
    before = before or [named(operations, q) for q in range(w.qubits)]
    after, index = after or before, w.registers["index"]
    start = {frozenset(before[q] for bit, q in enumerate(index) if i >> bit & 1): 1 for i in range(texts)}
    state = Sparse(sorted({*qubits, *before}), start, seed).run(operations)
    return state.tensor([after[q] for q in index], [after[q] for q in w.registers["compared"][::-1]])


def assert_prepares(rows, w, texts):
    for row, state in zip(rows, simulate(w, texts), strict=False):
        assert_parallel(row, state.joined(w.named["compared"]).fronted(w.named["compared"]).ravel())


@pytest.mark.parametrize("kind", ["pair, decoded index, phase", "rows of 2 bits, phase", "select-swap", "paper"])
def test_qasm_prepares_the_simulators_states_whatever_is_measured(kind):
    texts = 3 if kind == "paper" else 27 if kind == "select-swap" else 11
    size = (3, 4, 5) if "decoded" in kind else (2, 3, 5)
    w = next(w for design, w in designs(texts, *size, precision=3) if kind in design.name)
    operations = read_back.read("".join(text_of(w)))
    first, second = (prepared(operations, w, texts, seed) for seed in (0, 1))
    assert_parallel(first, second)
    assert_prepares(first, w, texts)


@pytest.mark.parametrize("unitary", [False, True])
def test_counts_are_those_of_the_text(unitary):
    for design, w in designs(37, 3, 6, 7, precision=6, unitary=unitary):
        text = "".join(text_of(w))
        body = text[text.index("// index") :]
        names = Counter(re.findall(r"(?m)^(?:if\(m\d+==1\) )?([a-z]+)", body))
        assert names.total() == sum(1 for _ in w.gates())
        found = {
            "toffolis": names.pop("ccx", 0) + names["cswap"],
            "rotations": sum(names.pop(name, 0) for name in ("rx", "ry", "rz")),
            "measurements": names.pop("measure", 0),
        }
        found["t_gates"] = 4 * found["toffolis"] + 3 * names.pop("cswap", 0) + names.pop("t", 0) + names.pop("tdg", 0)
        found["cliffords"] = names.total() - names["reset"]
        assert found == w.counts._asdict(), design.name
        assert len({*re.findall(r"q\[(\d+)\]", body)}) == w.qubits
        assert {*re.findall(r"m\d+", body)} == {*re.findall(r"creg (m\d+)", text)}
        assert not (unitary and names["reset"] + found["measurements"])


@given(st.lists(st.floats(-7, 7) | st.integers(-8, 8).map(lambda eighths: eighths * np.pi / 4), min_size=1, max_size=8))
def test_a_multiplexed_rotation_is_counted_as_its_gates_are(angles):
    block = multiplexed_rotation(9, range((len(angles) - 1).bit_length()), np.array(angles))
    counted, expanded = Routine(block, {}), Routine(Block(list(block.leaves())), {})
    assert (counted.counts, counted.qubits) == (expanded.counts, expanded.qubits)


@pytest.mark.parametrize("kind", ["pair, decoded index, phase", "select-swap", "paper"])
def test_the_stream_has_the_lines_that_the_compilers_writer_gives(kind):
    w = next(w for design, w in designs(27, 2, 3, 5, precision=3) if kind in design.name)
    streamed = [line for line in "".join(text_of(w)).splitlines() if not line.startswith("//")]
    assert streamed == "".join(gate_by_gate(w)).splitlines()


def test_the_formats_agree():
    w = next(w for design, w in designs(11, 2, 3, 4, precision=2) if "rows" in design.name)
    circuit = pytket.Circuit.from_dict(json.loads("".join(text_of(w, "pytket"))))
    assert circuit == w.to_pytket()
    for operations in (read_back.from_pytket(circuit), read_back.read("".join(text_of(w, "qasm3")))):
        assert_prepares(prepared(operations, w, 11), w, 11)


def test_a_unitary_oracle_has_an_inverse():
    w = qdcc.oracle(EXAMPLE, random_weights=1, construction="narrowest", unitary=True).w
    circuit = w.to_pytket()
    circuit.append(circuit.dagger())
    assert_parallel(prepared(read_back.from_pytket(circuit), w, 4), np.outer(np.ones(4), np.eye(8)[0]))


@pytest.mark.parametrize("target", ["quantinuum", "ibm"])
def test_a_device_prepares_the_same_states(target, tmp_path):
    oracle = qdcc.oracle(qdcc.loads(corpus_source(4, 3, 4, 5, 1)), random_weights=1, target=target)
    device = oracle.write(tmp_path)["device"]
    text = (tmp_path / "W.qasm").read_text()
    operations = read_back.read(text)
    assert sum(len(op.qubits) == 2 for op in operations) == device["two_qubit_gates"]
    before, after = ([named(operations, site) for site in device[end]] for end in ("sites_before", "sites_after"))
    rows = prepared(operations, oracle.w, 4, before=before, after=after)
    assert_prepares(rows, oracle.w, 4)
    assert_parallel(rows, prepared(read_back.from_pytket(oracle.w.to_pytket()), oracle.w, 4))


def generic_backend(gates, couplers):
    from qiskit.providers.fake_provider import GenericBackendV2

    return GenericBackendV2(8, gates, coupling_map=couplers, noise_info=False, seed=1)


LINE = [[q, q + 1] for q in range(7)]


@pytest.mark.parametrize(
    ("make_device", "gates"),
    [
        (lambda: qdcc.Device("line", 8, gates=["r", "cz"], couplers=LINE), {"r", "cz"}),
        (lambda: qdcc.Device("trap", 8, gates=["rx", "ry", "rz", "rxx"]), {"rx", "ry", "rz", "rxx"}),
        (lambda: generic_backend(["rz", "sx", "cx"], LINE), {"rz", "sx", "cx"}),
    ],
    ids=["a lattice without rz", "all to all", "a Qiskit backend"],
)
def test_any_device_prepares_the_same_states_in_its_own_gates(make_device, gates):
    oracle = qdcc.oracle(qdcc.loads(corpus_source(4, 2, 4, 5, 1)), random_weights=1, device=make_device())
    placed = oracle.placed["W"]
    assert {gate.name for gate in placed.circuit.gates} <= gates
    operations = read_back.read(qasm(placed.circuit, placed.device))
    before, after = ([named(operations, site) for site in sites] for sites in (placed.before, placed.after))
    rows = prepared(operations, oracle.w, 4, before=before, after=after)
    assert_parallel(rows, prepared(read_back.from_pytket(oracle.w.to_pytket()), oracle.w, 4))


def test_the_command_reports_verifies_writes_and_plots(tmp_path, capsys):
    options = ["-o", tmp_path, "--plot", tmp_path / "cost.svg", "--verify", "--json", "--precision", "10"]
    status, out, err = run_command(capsys, "oracle", EXAMPLE, *ANGLES, *options)
    report = json.loads(out)
    assert (status, err.split()[:2]) == (0, ["Verified", "4"])
    assert 0 < report.pop("verified_error") <= report["error"]
    assert report == json.loads((tmp_path / "oracle.json").read_text())
    for name in ("toffolis", "t_gates", "rotations"):
        assert report[name] == sum(part[name] for part in report["parts"].values()) > 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["V.qasm", "W.qasm", "cost.svg", "oracle.json"]

    v = Sparse(range(3), {(): 1}).run(read_back.read((tmp_path / "V.qasm").read_text()))
    w = qdcc.oracle(EXAMPLE, random_weights=1, construction="narrowest").w
    rows = 2 * prepared(read_back.read("".join(text_of(w))), w, 4)
    found = abs(rows.conj() @ v.tensor(report["v"]["registers"]["compared"][::-1])) ** 2
    assert found.tolist() == close(list(qdcc.evaluate(EXAMPLE, random_weights=1)["nearest"].scores.values()))


def test_the_table_names_each_part(capsys):
    status, out, _ = run_command(capsys, "oracle", EXAMPLE, *ANGLES, "--construction", "paper")
    assert status == 0
    assert all(word in out for word in ("nearest, 4 labels", "lookups", "routing", "boxes", "T gates"))
    w = qdcc.oracle(EXAMPLE, random_weights=1, construction="paper").w
    assert f"it would cost {w.counts.priced(12) - w.parts['lookups'].toffolis:,}\n" in out


def test_the_default_precision_keeps_the_error_small():
    program = qdcc.loads(corpus_source(4, 3, 40, 9, seed=1))
    default, fixed = (qdcc.oracle(program, random_weights=1, construction="paper", precision=p) for p in (None, 12))
    assert 0.025 < default.error <= 0.1 < fixed.error
    assert (default.precision > 12, qdcc.oracle(EXAMPLE, random_weights=1).precision) == (True, 12)


@pytest.mark.parametrize(("precision", "warns"), [(2, True), (12, False)])
def test_a_bound_that_says_nothing_is_pointed_out(precision, warns, capsys):
    options = "--construction", "paper", "--precision", precision, "--json"
    status, out, err = run_command(capsys, "oracle", EXAMPLE, *ANGLES, *options)
    assert (status, json.loads(out)["error"] >= 1, "`--precision`" in err) == (0, warns, warns)


MIXED = "noun A box b(x) { ancillas = 1 } text s { b(A) } text t { b(A) } closest c to s among t"


@pytest.mark.parametrize(
    ("source", "options", "status", "message"),
    [
        (MIXED, [], 1, "mixed"),
        (None, ["--precision", "1"], 2, "the precision must be from 2 to 32 bits, not 1"),
        (None, ["--precision", "33"], 2, "the precision must be from 2 to 32 bits, not 33"),
        (None, ["--max-qubits", "4"], 1, "does not fit in 4 qubits\n  = note: the narrowest construction needs"),
        (None, ["--max-qubits", "9", "--construction", "paper"], 1, "the paper's construction needs"),
        (None, ["--task", "nearst"], 1, "did you mean `nearest`?"),
        (None, ["--plot", "cost.txt"], 2, "must end in one of"),
        (None, ["--target", "logical", "--device", "H2-1"], 2, "has no devices"),
        ("noun A text t { } scalar s { test(A) }", [], 1, "has no task with an oracle"),
        ("noun A text t { } scalar s { test(A) }", ["--task", "s"], 1, "the task `s` has no oracle"),
        ("text t { } closest a to t among t closest b to t among t", [], 2, "choose one of `a`, `b`"),
    ],
)
def test_errors(source, options, status, message, tmp_path, capsys):
    path = tmp_path / "bad.qdc"
    path.write_text(source or EXAMPLE.read_text())
    found, out, err = run_command(capsys, "oracle", path, *ANGLES, *options, "-o", tmp_path / "out")
    assert (found, out) == (status, "")
    assert message in err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("limit", "options"),
    [
        ("ORACLE_BOXES", []),
        ("ORACLE_CELLS", []),
        ("ORACLE_GATES", []),
        ("ORACLE_STATE_QUBITS", ["--verify"]),
        ("ORACLE_DEVICE_GATES", ["--target", "quantinuum"]),
    ],
)
def test_limits(limit, options, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(qdcc.support.limits, limit, qdcc.support.limits.Limit(2, limit))
    status, _, err = run_command(capsys, "oracle", EXAMPLE, *ANGLES, *options, "-o", tmp_path)
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert f"QDCC_MAX_{limit}" in err


def test_files_that_are_not_its_own_are_left_alone(tmp_path, capsys):
    (tmp_path / "oracle.json").write_text("{}")
    assert "left alone" in run_command(capsys, "oracle", EXAMPLE, *ANGLES, "-o", tmp_path)[2]
    assert (
        "is an input"
        in run_command(capsys, "oracle", EXAMPLE, "--weights", tmp_path / "oracle.json", "-o", tmp_path)[2]
    )
    (tmp_path / "oracle.json").unlink()
    (tmp_path / "V.qasm").write_text("old")
    (tmp_path / "W.qasm").mkdir()
    assert "cannot write" in run_command(capsys, "oracle", EXAMPLE, *ANGLES, "-o", tmp_path)[2]
    assert (tmp_path / "V.qasm").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("options", [{}, {"construction": "paper"}, {"target": "ibm"}], ids=str)
@pytest.mark.parametrize("task", ["closest c to t among t", "question q about t { a { } b { } }"])
def test_empty_texts(task, options, tmp_path):
    oracle = qdcc.oracle(qdcc.loads(f"text t {{ }} {task}"), **options)
    assert (oracle.verify(), {*oracle.scores().values()}) == (0, {1})
    assert oracle.write(tmp_path, "pytket")["toffolis"] == oracle.write(tmp_path)["rotations"] == 0
