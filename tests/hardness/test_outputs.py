"""Which outcome a reduction asks about, in circuits that measure, reset and branch."""

from math import sin

import pytest

import qdcc
from qdcc.hardness.decision import decision_of
from qdcc.hardness.qasm import read_qasm
from qdcc.support.diagnostics import Source
from qdcc.testing.reference import simulate
from tests.hardness.support import scores_of
from tests.helpers import close, reference_matrix, run_command

TWO = 'OPENQASM 2.0; include "qelib1.inc"; qreg q[3]; creg c[2]; creg d[1];'
THREE = 'OPENQASM 3; include "stdgates.inc"; qubit[3] q; bit[2] c; bit[1] d;'
COINS = "ry(1) q[0]; ry(2) q[1]; measure q[0] -> c[0]; measure q[1] -> c[1];"
FIRST, SECOND = sin(0.5) ** 2, sin(1) ** 2
STORY = """
noun Ida, Jon, Kit, Lea, Max
box calls(a, b)
text story { calls(Kit, Jon) calls(Lea, Jon) calls(Max, Jon) calls(Jon, Ida) }
scalar unmoved { story test(Ida) }
"""


def chance_of_one(text, qubit=None, bit=None):
    decision = decision_of(read_qasm(Source("c.qasm", text)), qubit, bit)
    gates = [gate for block in decision.blocks for gate in qdcc.ir.gates.flatten([block])]
    operations = [simulate.Gate(reference_matrix(gate), gate.qubits, None) for gate in gates]
    return 1 - simulate.zeros([*operations, simulate.Measure(decision.output, ("c", 0))], [("c", 0)])


@pytest.mark.parametrize(
    ("text", "options", "chance"),
    [
        (TWO + "ry(1) q[2]; measure q[2] -> c[1]; measure q[0] -> c[0];", {}, FIRST),
        (TWO + "ry(1) q[0];", {}, FIRST),
        (TWO + "reset q; ry(1) q[0]; measure q[0] -> c[0]; reset q;", {}, FIRST),
        (TWO + "h q[0]; cx q[0], q[1]; reset q[0]; ry(2) q[0];", {}, SECOND),
        (TWO + "h q[0]; cx q[0], q[1]; reset q[0]; h q[1];", {"qubit": 1}, 0.5),
        (TWO + "h q[0]; measure q[0] -> c[0]; h q[0]; measure q[0] -> c[0];", {"bit": 0}, 0.5),
        (TWO + COINS + "x q[0]; measure q[0] -> d[0];", {"qubit": 0}, FIRST),
        (TWO + COINS + "x q[0]; measure q[0] -> d[0];", {"bit": 2}, 1 - FIRST),
        (TWO + COINS + "if (c == 1) x q[0]; measure q[0] -> d[0];", {"bit": 2}, FIRST * SECOND),
        (TWO + COINS + "if (c == 2) x q[2];", {"qubit": 2}, (1 - FIRST) * SECOND),
        (TWO + "if (c == 1) x q[0]; if (c == 4) x q[0]; if (c == 0) ry(1) q[0];", {}, FIRST),
        (THREE + COINS + "if (c == 3) { } else { x q[2]; }", {"qubit": 2}, 1 - FIRST * SECOND),
        (THREE + COINS + "if (c[0]) { if (c[1] == 0) { x q[2]; } }", {"qubit": 2}, FIRST * (1 - SECOND)),
        (THREE + COINS + "if (c[0]) { if (!c[0]) { h q[2]; } else { x q[2]; } }", {"qubit": 2}, FIRST),
    ],
)
def test_the_output_has_the_circuits_chance(text, options, chance):
    assert chance_of_one(text, **options) == close(chance)


@pytest.mark.parametrize(
    ("target", "format"),
    [(target, format) for target in ("logical", "quantinuum", "ibm") for format in ("qasm2", "qasm3")],
)
def test_qdccs_own_circuits_keep_their_score(target, format, tmp_path, capsys):
    (program := tmp_path / "story.qdc").write_text(STORY)
    more = ["--feed-forward=on"] if (target, format) == ("ibm", "qasm3") else []
    arguments = ("--random-weights=1", f"--target={target}", f"--emit={format}", "--reuse=narrowest", *more)
    status, text, _ = run_command(capsys, "compile", program, *arguments)
    assert (status, "reset" in text, "if" in text) == (0, True, target == "quantinuum" or bool(more))
    score = qdcc.evaluate(program, random_weights=1)["unmoved"].scores["value"]
    assert 1 - chance_of_one(text, bit=0) == close(score, 1e-7)


def test_the_command_names_the_measurement_that_it_reads(tmp_path, capsys):
    (circuit := tmp_path / "c.qasm").write_text(TWO + "x q[2]; measure q[2] -> c[1]; measure q[0] -> c[0]; reset q;")
    for options, named, label in [((), "2, as measured into bit 1", "1"), (("--bit=0",), "0, as measured into", "0")]:
        _, source, err = run_command(capsys, "reduce", circuit, *options)
        assert f"on qubit {named}" in err
        assert scores_of(source)[label] > 0.99
    assert "measures nothing into bit 2" in run_command(capsys, "reduce", circuit, "--bit=2")[2]
    assert run_command(capsys, "reduce", circuit, "--bit=0", "--qubit=0")[0] == 2
