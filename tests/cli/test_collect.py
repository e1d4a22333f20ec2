import json
from dataclasses import replace

import numpy as np
import pytest

import qdcc
from qdcc.compiler.devices import quantinuum
from qdcc.experiments.records.folder import read_folder
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.ir.readout import Readout
from qdcc.ir.scoring import Scoring
from tests.helpers import ROOT, close, run_command

CSV = "task,label,bits,count\nq,yes,00,30\nq,yes,01,10\nq,no,00,1\nq,no,11,39\n"


def folder_with(folder, tested=2, scratch=0, readout=Readout.ZEROS, format="qasm"):
    """The task `q` with the labels `yes` and `no`, on exactly these bits."""
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1)
    width = tested + scratch
    circuit = Circuit(width, tested, tuple(Gate("measure", (q,), bit=q) for q in range(width)), readout)
    circuits = (replace(compilation.circuits[0], task="q", label=x, stem=x, circuit=circuit) for x in ("yes", "no"))
    replace(compilation, circuits=tuple(circuits), expects={"q": "yes"}).write(folder, format)
    return folder


def collected(capsys, folder, name, text, *flags):
    (folder / name).write_text(text, "utf-8", newline="")
    return run_command(capsys, "collect", folder, "--counts", folder / name, "--json", *flags)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", CSV),
        (
            "c.csv",
            "\ufeffMy run\r\n\r\n" + CSV.replace(",", "; ").replace("\n", ";\r\n").replace("task", "Task") + ";;;\r\n",
        ),
        ("c.tsv", CSV.replace(",", "\t")),
        ("c.json", '{"q": {"yes": {"00": 30, "01": 10}, "no": {"(0, 0)": 1, "(1, 1)": 39.0}}}'),
    ],
)
def test_counts_as_people_save_them(capsys, tmp_path, name, text):
    document = json.loads(collected(capsys, folder_with(tmp_path), name, text)[1])
    assert document["tasks"]["q"]["scores"] == {"yes": 0.75, "no": 0.025}
    assert (document["accuracy"], document["tasks"]["q"]["too_close"]) == (1, False)


@pytest.mark.parametrize("format", ["qasm", "qasm3", "pytket", "qpy"])
def test_the_order_of_bits_is_never_guessed(tmp_path, format):
    folder_with(tmp_path, scratch=1, format=format)
    counts = {"q": {"yes": {"1 00": 3, "0 01": 1}, "no": {"000": 1}}}
    with pytest.raises(qdcc.QdccError, match="depends on the order of the bits"):
        qdcc.collect(tmp_path, counts=counts)
    scores = [
        qdcc.collect(tmp_path, counts=counts, bit_order=order).scores["q"]["yes"] for order in ("qiskit", "pytket")
    ]
    assert scores == [0.75, 0.25]


def test_the_bell_readout_needs_no_order(tmp_path):
    counts = {(1, 1, 0, 1): 1, (0, 1, 1, 0): 7, (1, 1, 1, 1): 2}
    result = qdcc.collect(folder_with(tmp_path, 4, readout=Readout.BELL), counts={"q": {"yes": counts, "no": counts}})
    assert result.scores["q"] == close({"yes": 0.8, "no": 0.8})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.csv", CSV.replace(",01,", ",1,"), "c.csv:3: `1` is not an outcome"),
        ("c.csv", CSV.replace("30", "0.75"), "c.csv:2: the count of `00` is `0.75`"),
        ("c.csv", CSV.replace("30", "1.000"), "the count of `00` is `1.000`"),
        ("c.csv", CSV.replace("30", "1,000"), "the header has 4 cells, and this row 5"),
        ("c.csv", CSV + "q,no,11,2\n", "given twice"),
        ("c.csv", CSV.replace("yes", "Yes"), "did you mean `yes`"),
        ("c.csv", CSV.replace("bits", "state"), "has no row that names"),
        ("c.json", '{"q": {"yes": {"0": 1, "3": 1, "N/A": 1}}}', "`N/A` is not an outcome"),
        ("c.json", '{"q": {"yes": {"01": 1, "12": 1}}}', "`12` is not an outcome"),
        ("c.json", '{"00": 7}', "no counts in a form that qdcc reads"),
        ("c.json", '{"q": {"yes": {"00": -1}}}', "whole number of shots"),
        ("c.json", '{"q": {"yes": {"00": 1}, "no": {"00": 0}}}', "no task has counts for all of its labels"),
    ],
)
def test_bad_counts(capsys, tmp_path, name, text, message):
    status, out, messages = collected(capsys, folder_with(tmp_path), name, text)
    assert (status, out) == (1, "")
    assert message in messages


def test_without_jobs_or_counts(capsys, tmp_path):
    assert "no job is on record" in run_command(capsys, "collect", folder_with(tmp_path))[2]
    assert "is not a folder of circuits" in run_command(capsys, "collect", tmp_path / "absent")[2]


def discourse_in(folder, format="qasm", ones=()):
    """The task `d` with three topics, on the registers c[1], out[2] and m[1]."""
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1)
    gates = (*(Gate("x", (q,)) for q in ones), *(Gate("measure", (q,), bit=q) for q in range(4)))
    circuit = Circuit(4, 1, gates, Readout.OUTCOME, outcome=2)
    compiled = replace(compilation.circuits[0], task="d", label="out", circuit=circuit)
    scoring = Scoring(("x", "y", "z"), ("out",), 3, (1.0,))
    replace(compilation, circuits=(compiled,), expects={}, scorings={"d": scoring}).write(folder, format)
    return folder


@pytest.mark.parametrize(
    ("format", "order", "outcomes"),
    [
        ("qasm", "qiskit", ["10 0", "01 0", "11 0", "00 1"]),
        ("qpy", "qiskit", ["1 10 0", "1 01 0", "1 11 0", "1 00 1"]),
        ("pytket", "qiskit", ["1 10 0", "1 01 0", "1 11 0", "1 00 1"]),
        ("qasm", "pytket", [(0, 1, 0, 1), (0, 1, 1, 0), (0, 1, 1, 1), (1, 1, 0, 0)]),  # c, m, out
        ("qir", "pytket", ["001", "010", "011", "100"]),
    ],
)
def test_a_discourses_counts(tmp_path, format, order, outcomes):
    counts = {"d": {"out": dict(zip(outcomes, [30, 10, 7, 53], strict=True))}}
    result = qdcc.collect(discourse_in(tmp_path, format), counts=counts, bit_order=order)
    assert (result.scores["d"], result["d"].parts[0].pass_chance) == ({"x": 0, "y": 0.75, "z": 0.25}, 0.4)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ({"0x0": 30, "0x1": 10}, {"0x0": 1, "0X03": 39}),
        ({"0b0": 30, "0b1": 10}, {"00": 1, "11": 39}),
        ({"0": 30, "1": 10}, {"0": 1, "3": 39}),
        ({0: 30, 1: 10}, {np.int64(0): 1, np.int64(2): 39}),
        ({"c=0": 30, "c=1": 10}, {(("c", 0), ("m", 1)): 1, '{"c": 3, "m": 0}': 39}),
        ({(np.uint8(0), np.uint8(0)): 30, (1, 1): 10}, {"c=0": 1, "c=2": 39}),
    ],
)
@pytest.mark.parametrize("format", ["qasm", "qir"])
def test_outcomes_as_numbers(tmp_path, yes, no, format):
    result = qdcc.collect(folder_with(tmp_path, scratch=1, format=format), counts={"q": {"yes": yes, "no": no}})
    assert result.scores["q"] == {"yes": 0.75, "no": 0.025}


def test_integers_that_could_be_bits_without_their_zeros_are_not_guessed(tmp_path):
    counts = {"q": {"yes": {"0": 3, "10": 1}, "no": {"1": 1}}}
    with pytest.raises(qdcc.QdccError, match="--bit-order integer"):
        qdcc.collect(folder_with(tmp_path, tested=1, scratch=3), counts=counts)
    assert qdcc.collect(tmp_path, counts=counts, bit_order="integer").scores["q"] == {"yes": 1, "no": 0}


@pytest.mark.parametrize("format", ["qasm3", "qpy"])
def test_aers_own_hexadecimal_keys_give_the_right_outcome(tmp_path, format):
    """Only out[1] and the scratch bit are set, so any other order of the bits gives another topic or no shot."""
    from qiskit import qasm3, qpy
    from qiskit_aer import AerSimulator

    (file,) = discourse_in(tmp_path, format, ones=(2, 3)).glob("where*")
    with file.open("rb") as stream:
        circuit = qpy.load(stream)[0] if format == "qpy" else qasm3.load(file)
    result = AerSimulator().run(circuit, shots=20).result()
    assert result.data()["counts"] == {"0xc": 20}
    for counts, order in ((result.data()["counts"], None), (result.get_counts(), "qiskit")):
        scores = qdcc.collect(tmp_path, counts={"d": {"out": counts}}, bit_order=order).scores
        assert scores["d"] == {"x": 0, "y": 1, "z": 0}


def test_helios_registers_are_read_by_name(tmp_path):
    counts = {
        (("c", 0), ("m", 0), ("out", 2)): 20,
        (("c", 0), ("m", 1), ("out", 2)): 10,
        "out=1 c=0": 10,
        "c=1,out=0": 9,
    }
    result = qdcc.collect(discourse_in(tmp_path, "qir"), counts={"d": {"out": counts}})
    assert result.scores["d"] == {"x": 0, "y": 0.75, "z": 0.25}


@pytest.mark.parametrize(
    ("format", "keys", "message"),
    [
        ("qasm", ["2"], "does not say which registers"),
        ("pytket", ["0x2"], "does not say which registers"),
        ("qasm", ["0x10"], "it has 5 bits, and they hold 4"),
        ("qasm", ["0x1", "0x01"], "given twice"),
        ("qir", ["out=1"], "name each of `c`, `out` once"),
        ("qir", ["c=2 out=1"], "`c` cannot hold 2"),
        ("qir", ["c=0 out=1 k=1"], "no register `k`"),
        ("qir", [(("c", "0"), ("out", "1"))], "is not an outcome"),
        ("qir", [(0, 2)], "name each register"),
    ],
)
def test_numbers_that_are_ambiguous_or_wrong(tmp_path, format, keys, message):
    with pytest.raises(qdcc.QdccError, match=message):
        qdcc.collect(discourse_in(tmp_path, format), counts={"d": {"out": dict.fromkeys(keys, 50)}})


def test_a_folder_with_a_register_of_63_bits_is_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(quantinuum, "_H2", replace(quantinuum._H2, register_width=63))
    folder = read_folder(folder_with(tmp_path, tested=64))
    assert [register.size for register in folder.pytket_circuit(folder.entries[0]).c_registers] == [63, 1]
    counts = {"c=0 c1=0": 1, f"c={2**62} c1=0": 2, hex(2**63): 1}
    assert qdcc.collect(tmp_path, counts={"q": {"yes": counts, "no": counts}}).scores["q"]["yes"] == 0.25


def test_a_discourses_counts_need_both_registers(tmp_path):
    with pytest.raises(qdcc.QdccError, match="give the bits of `c`, `out` together"):
        qdcc.collect(discourse_in(tmp_path), counts={"d": {"out": {"01": 50}}})


@pytest.mark.parametrize("damage", [{"parts": ["in"]}, {"weights": [2]}, {"weights": None}, {"outcomes": 5}, {"x": 1}])
def test_a_damaged_scoring_is_refused(tmp_path, damage):
    manifest = json.loads((path := discourse_in(tmp_path) / "manifest.json").read_text())
    manifest["scoring"]["d"] |= damage
    path.write_text(json.dumps(manifest))
    with pytest.raises(qdcc.QdccError, match="is not a manifest that qdcc wrote"):
        qdcc.collect(tmp_path, counts={"d": {"out": {"000": 50}}})
