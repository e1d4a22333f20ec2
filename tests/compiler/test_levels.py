"""What -O2 and -O3 save on stories, and that they keep the score."""

import random
from itertools import permutations

import pytest
from qiskit import qasm3
from qiskit_ibm_runtime.fake_provider import FakeFractionalBackend
from qiskit_ibm_runtime.utils.validations import validate_isa_circuits

import qdcc
from tests.helpers import close, score_of
from tests.read_back import score


def story(seed, nouns=9, sentences=16):
    generator = random.Random(seed)
    names = [f"n{i}" for i in range(nouns)]
    verbs = (generator.choice(["follows", "meets"]) for _ in range(sentences))
    body = " ".join(
        f"{verb}({', '.join(generator.sample(names, 2))}) turns({generator.choice(names)})" for verb in verbs
    )
    return qdcc.loads(f"""
        noun person noun {", ".join(names)} = person
        box follows(a, b) {{ ancillas = 1 }}, meets(a, b), turns(a), likes(a, b)
        text story {{ {body} }}
        question q about story {{ yes {{ likes(n0, n1) }} }}
    """)


def compiled(program, **options):
    return qdcc.compile(program, random_weights=2, **options).circuits[0]


def exact(program):
    return close(score_of(compiled(program, target="logical", level=1).circuit), 1e-8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", ["quantinuum", "ibm"])
def test_each_level_saves_gates(target, seed):
    program = story(seed)
    results = [compiled(program, target=target, level=level) for level in range(4)]
    assert [score_of(result.circuit) for result in results[1:]] == [exact(program)] * 3
    plain, fused, channels, folded = (result.cost.two_qubit_gates for result in results)
    assert plain >= fused > 1.25 * channels
    assert folded < channels if target == "quantinuum" else folded <= channels
    assert [result.cost.folded > 0 for result in results] == [False, False, False, folded < channels]


def test_feed_forward_lowers_the_price_on_quantinuum():
    program = story(0)
    on, off = compiled(program), compiled(program, feed_forward="off")
    assert on.cost.hqc_per_shot < off.cost.hqc_per_shot
    assert ("if(" in on.qasm(), "if(" in off.qasm()) == (True, False)
    assert [score(on.qasm()), score(off.qasm())] == [exact(program)] * 2


def test_feed_forward_on_ibm_waits_to_be_asked():
    program = story(1, 4, 5)
    usual, asked = compiled(program, target="ibm"), compiled(program, target="ibm", feed_forward="on")
    assert ("if (" in usual.qasm(), "if (" in asked.qasm()) == (False, True)
    assert asked.cost.two_qubit_gates < usual.cost.two_qubit_gates
    validate_isa_circuits([qasm3.loads(asked.qasm()), asked.to_qiskit()], asked.device.backend.target)
    assert score(asked.qasm()) == exact(program)
    with pytest.raises(qdcc.UsageError, match="conditional"):
        compiled(program, target="ibm", device="miami", feed_forward="on")


@pytest.mark.parametrize("device", ["miami", "sherbrooke"])
def test_other_lattices(device):
    program = story(1)
    result, before = (compiled(program, target="ibm", device=device, level=level) for level in (2, 1))
    validate_isa_circuits([result.to_qiskit()], result.device.backend.target)
    assert score_of(result.circuit) == exact(program)
    assert result.cost.two_qubit_gates < before.cost.two_qubit_gates / 1.5


@pytest.mark.parametrize("level", [1, 2])
def test_fractional_gates_are_used_where_they_exist(level):
    program, backend = story(2, 3, 4), FakeFractionalBackend()
    result = compiled(program, target="ibm", device=backend, level=level)
    validate_isa_circuits([result.to_qiskit(), qasm3.loads(result.qasm())], backend.target)
    assert "\nrzz(" in result.qasm()
    assert score(result.qasm()) == exact(program)


@pytest.mark.parametrize("target", ["quantinuum", "ibm", "logical"])
def test_the_narrowest_circuit_is_as_narrow_as_any_limit_allows(target):
    program = story(0)
    result = compiled(program, target=target, reuse="narrowest")
    assert score_of(result.circuit) == exact(program)
    with pytest.raises(qdcc.QdccError, match=f"needs {result.cost.qubits} qubits"):
        compiled(program, target=target, max_qubits=result.cost.qubits - 1)


def test_a_dense_story_gets_more_qubits_than_the_least_so_that_they_wait_less():
    program = story(0, 40, 130)
    usual, narrowest = compiled(program), compiled(program, reuse="narrowest")
    assert usual.cost.qubits > narrowest.cost.qubits
    assert usual.cost.fidelity > narrowest.cost.fidelity


def test_four_qubit_boxes_are_fitted_on_a_lattice_too():
    program = qdcc.loads("""
        model { ansatz = sim15, qubits = 2 }
        noun a, b  box likes(x, y), sees(x, y)
        text story { likes(a, b) sees(b, a) }
        scalar s { story test(a) }
    """)
    result = compiled(program, target="ibm")
    assert result.cost.two_qubit_gates <= 6
    assert score_of(result.circuit) == exact(program)


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("target", ["quantinuum", "ibm"])
def test_swaps_inside_words_are_free(target, level):
    source = """
        circuit shuffle(q) { swap(q[0], q[2]) rx(?, q[0]) swap(q[1], q[2]) }
        circuit link(q) { cx(q[0], q[1]) }
        noun a, b, c, d
        box shuffles(x, y, z) { ansatz = shuffle }, links(x, y) { ansatz = link }
        scalar s { links(a, b) shuffles(a, c, d) shuffles(b, d, c) links(a, d) test(a, b) test(d, b) test(c, a) }
    """
    program = qdcc.loads(source)
    result = compiled(program, target=target, level=level)
    assert result.cost.two_qubit_gates <= 2
    assert score_of(result.circuit) == exact(program)
    assert sum(gate.name == "swap" for gate in compiled(program, target="logical").circuit.gates) > 0


def followers(nouns, sentences):
    generator, names = random.Random(1), [f"n{i}" for i in range(nouns)]
    body = " ".join(f"follows({', '.join(generator.sample(names, 2))})" for _ in range(sentences))
    return qdcc.loads(f"""
        noun person noun {", ".join(names)} = person
        box follows(a, b) {{ ancillas = 1 }}
        scalar s {{ {body} {" ".join(f"test({name}, person)" for name in names)} }}
    """)


def test_a_lattice_with_no_reset_can_be_filled_without_sabre(monkeypatch):
    monkeypatch.delattr("qdcc.compiler.standard_passes.sabre")
    result = compiled(followers(10, 20), target="ibm", device="miami", max_qubits=30)
    assert (result.cost.qubits, result.cost.resets) == (30, 0)


@pytest.mark.parametrize("device", ["fez", "miami"])
def test_a_story_that_cannot_fit_is_refused_before_any_fit(monkeypatch, device):
    monkeypatch.delattr("qdcc.compiler.standard_passes.group")
    with pytest.raises(qdcc.QdccError, match="but the limit is 8"):
        compiled(followers(20, 100), target="ibm", device=device, max_qubits=8)


@pytest.mark.parametrize("gates", ["crx(2 * pi, q[0], q[1]) rzz(pi, q[0], q[1])", "cx(q[0], q[1]) cx(q[0], q[1])"])
@pytest.mark.parametrize("wires", [2, 3])
def test_words_that_entangle_nothing_are_not_routed(gates, wires):
    uses = " ".join(f"idles({', '.join(names)})" for names in permutations("abcde", wires))
    program = qdcc.loads(f"""
        circuit apart(q) {{ rx(?, q[0]) {gates} }}
        noun a, b, c, d, e
        box idles({", ".join("xyz"[:wires])}) {{ ansatz = apart }}
        scalar s {{ {uses} test(a, b) test(b, a) test(c, a) test(d, a) test(e, a) }}
    """)
    result = compiled(program, target="ibm")
    assert result.cost.two_qubit_gates == 0
    assert score_of(result.circuit) == exact(program)
