"""The shared cases, from emitted QASM as the vendors' own parsers read it."""

from itertools import product

import pytest

import qdcc
from tests.helpers import SHARED, THOROUGH, close, needs_shared, outcomes_of, score_of, shared_json
from tests.read_back import from_qiskit, read, score

CASES = ["fixed_gates", "keywords", *(f"text{number:02}" for number in range(28))]
TARGETS = ["quantinuum", "ibm", "logical"]

# Qiskit reads OpenQASM 3 at 500 gates a second, so by default only short IBM circuits go through their text.


def levels_for(case):
    """The default, and unless the run is thorough one other, in turn."""
    return range(4) if THOROUGH else (2, (0, 1, 3)[sum(case.encode()) % 3])


@needs_shared
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", CASES)
def test_case(case, target):
    program, expected = qdcc.load(SHARED / "cases" / f"{case}.qdc"), shared_json(f"cases/{case}.expected.json")
    for level in levels_for(case):
        compilation = qdcc.compile(
            program, weights=SHARED / "cases" / f"{case}.weights.json", target=target, level=level
        )
        assert {(c.task, c.label) for c in compilation} == {
            (task, label) for task in expected for label in expected[task]
        }
        for compiled in compilation:
            if target == "ibm" and len(compiled.circuit.gates) > 40 and not THOROUGH:
                found = score_of(compiled.circuit, from_qiskit(compiled.to_qiskit()))
            else:
                found = score(compiled.qasm())
            assert found == close(expected[compiled.task][compiled.label], 1e-8), (level, compiled.task, compiled.label)


@needs_shared
@pytest.mark.parametrize("case", [f"discourse{number}" for number in range(6)])
def test_discourse(case):
    program, expected = qdcc.load(SHARED / "cases" / f"{case}.qdc"), shared_json(f"cases/{case}.expected.json")
    weights = SHARED / "cases" / f"{case}.weights.json"
    exact = qdcc.evaluate(program, weights=weights)
    assert {task: exact[task].scores for task in expected} == {task: close(expected[task]) for task in expected}
    for target, level in product(TARGETS, levels_for(case)):
        for compiled in qdcc.compile(program, weights=weights, target=target, level=level):
            is_slow = target == "ibm" and not THOROUGH
            operations = from_qiskit(compiled.to_qiskit()) if is_slow else read(compiled.qasm())
            tested = [("c", bit) for bit in range(compiled.circuit.tested)]
            chance, scores = outcomes_of(operations, tested, [("out", 0)])
            assert scores == close(list(expected[compiled.task].values())), (target, level, compiled.task)
            assert chance == pytest.approx(compiled.pass_chance, rel=1e-7)
            assert not level or chance == pytest.approx(exact[compiled.task].parts[0].pass_chance, rel=1e-7)
