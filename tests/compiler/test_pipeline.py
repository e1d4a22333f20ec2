import pytest

import qdcc
from tests.helpers import close, score_of

CHAIN = qdcc.loads(
    f"noun {', '.join(f'n{i}' for i in range(130))} box meets(a, b)"
    f"scalar short {{ {' '.join(f'meets(n{i}, n0)' for i in range(1, 9))} test(n0) }}"
    f"scalar long {{ {' '.join(f'meets(n{i}, n0)' for i in range(1, 130))} test(n0) }}"
)


def compiled(task="short", **options):
    return qdcc.compile(CHAIN, tasks=[task], random_weights=3, **options).circuits[0]


def test_qubits_are_traded_for_depth():
    program = qdcc.loads(
        "noun a, b, c, d, e, f, g, h box meets(x, y)"
        "scalar s { meets(a, b) meets(c, d) meets(e, f) meets(g, h) meets(a, c) meets(e, g) meets(a, e) test(a) }"
    )
    options = [{"max_qubits": 4}, {"max_qubits": 6}, {"reuse": "off"}]
    results = [qdcc.compile(program, random_weights=1, level=1, **more).circuits[0] for more in options]
    assert [result.cost.qubits for result in results] == [4, 5, 8]
    assert results[0].cost.two_qubit_depth > results[2].cost.two_qubit_depth
    assert results[2].cost.resets == 0
    assert [score_of(result.circuit) for result in results[:2]] == [close(score_of(results[2].circuit))] * 2


def test_logical_keeps_a_wire_for_each_noun_unless_limited():
    assert compiled(target="logical").cost.qubits == 9
    assert compiled(target="logical", max_qubits=2).cost.qubits == 2


@pytest.mark.parametrize("level", [1, 2])
def test_ibm_reuses_qubits_to_fit(level):
    limited = compiled(target="ibm", max_qubits=3, level=level)
    assert limited.cost.qubits <= 3
    assert score_of(limited.circuit) == close(score_of(compiled().circuit))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "long", "reuse": "off"}, "needs 130 qubits, but H2-2 has 56"),
        ({"task": "long", "level": 0, "device": "helios"}, "needs 130 qubits, but Helios-1 has 98"),
        ({"max_qubits": 1}, "needs 2 qubits, but the limit is 1"),
        (
            {"task": "long", "target": "ibm", "device": "miami"},
            r"needs 130 qubits, but miami has 1\d\d(?s:.*)cannot reset",
        ),
    ],
)
def test_a_circuit_that_does_not_fit_is_refused_with_both_sizes(options, message):
    with pytest.raises(qdcc.QdccError, match=message):
        compiled(**options)
