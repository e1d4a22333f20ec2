"""W against the reference's states and scores, for every design and not only the chosen one."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import qdcc
from benchmarks.oracles_corpora import SIZES, corpus_source
from qdcc.ir.gates import Gate
from qdcc.oracles.constructions.candidates import candidates, paper_candidate
from qdcc.oracles.routines.operations import Bank, Block, Fixup
from qdcc.oracles.verification.checks import scores, verify
from qdcc.oracles.verification.simulator import simulate
from qdcc.testing.reference import meaning
from qdcc.testing.reference.program import Call, Closest, Question
from qdcc.testing.reference.sandwich import flatten
from tests.helpers import SHARED, THOROUGH, any_examples, close, needs_shared, shared_json

FINE = 24


def every_design(oracle, unitary=False):
    return [
        *candidates(oracle.problem, oracle.precision, unitary),
        paper_candidate(oracle.problem, oracle.precision, unitary),
    ]


def random_oracle(*size, seed=1, **options):
    return qdcc.oracle(qdcc.loads(corpus_source(*size, seed, wide=0.5)), random_weights=seed, **options)


def reference_density(example, text, nouns):
    state = meaning.State(example.program, lambda key, count: example.weights["words"].get(key, ()))
    for step in flatten(example.program, [Call(text)]):
        state.do(step)
    axes = state.axes(nouns)
    rows = np.moveaxis(state.tensor, axes, range(len(axes))).reshape(1 << len(axes), -1)
    return rows @ rows.conj().T


@settings(max_examples=max(1, settings().max_examples * 2 // 3))
@given(any_examples, st.booleans())
def test_every_design_gives_the_reference_states_and_scores(example, unitary):
    tasks = {name: task for name, task in example.program.tasks.items() if isinstance(task, Closest | Question)}
    assume(tasks)
    name, task = next(iter(tasks.items()))
    oracle = qdcc.oracle(qdcc.loads(example.source), task=name, weights=example.weights["words"], precision=FINE)
    wanted = [example.scores[name][label] for label in oracle.labels]
    for design, w in every_design(oracle, unitary):
        assert design.error < 1e-3
        assert list(scores(oracle.v, w, len(wanted))) == close(wanted, design.error + 1e-9), design.name
        if isinstance(task, Closest) and w.named["compared"]:
            for label, state in zip(oracle.labels, simulate(w, len(wanted)), strict=True):
                rows = state.joined(w.named["compared"]).fronted(w.named["compared"])
                gap = rows @ rows.conj().T - reference_density(example, label, oracle.problem.nouns)
                assert np.linalg.norm(gap, 2) <= design.error + 1e-9, design.name
    assert oracle.verify() <= oracle.error + 1e-6


@settings(max_examples=max(1, settings().max_examples // 5))
@given(st.integers(1, 21), st.integers(1, 6), st.integers(0, 3), st.integers(5, 12), st.integers(0, 99))
def test_every_index_of_a_corpus_is_within_the_stated_error(texts, nouns, boxes, precision, seed):
    oracle = random_oracle(texts, nouns, nouns + boxes, nouns + 5, seed=seed, precision=precision)
    for design, w in every_design(oracle):
        assert verify(oracle.problem, oracle.v, w, design.error, None) <= design.error + 1e-6
        simulate(w, 1 << len(w.named["index"]))  # an index past the last text leaves clean ancillas too


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("cases/text*.qdc"))[:: 1 if THOROUGH else 10], ids=lambda p: p.stem)
def test_the_shared_cases_have_their_expected_scores(path):
    program, expected = qdcc.load(path), shared_json(f"cases/{path.stem}.expected.json")
    for task in (task for task in program.tasks.values() if task.kind in ("closest", "question")):
        oracle = qdcc.oracle(program, task=task.name, weights=path.with_suffix(".weights.json"), precision=FINE)
        assert oracle.scores() == close(expected[task.name], oracle.error + 1e-8)


def test_words_without_gates():
    source = """circuit nothing(q) { } model { ansatz = nothing } noun A box a(x), b(x), c(x)
        text r { a(A) a(A) } text s { b(A) b(A) } text t { c(A) b(A) } closest near to r among r, s, t"""
    assert qdcc.oracle(qdcc.loads(source)).scores() == close(dict.fromkeys("rst", 1))


def test_a_thousand_texts():
    oracle = random_oracle(*(SIZES[2][:4] if THOROUGH else (1024, 3, 6, 7)))
    designs = every_design(oracle)
    for kind in ("pair, decoded index, phase", "bits, phase", "select-swap", *["paper"] * THOROUGH):
        design, w = next(candidate for candidate in designs if kind in candidate.design.name)
        assert 0 < verify(oracle.problem, oracle.v, w, design.error, None) <= design.error < 0.3


@pytest.mark.parametrize(
    ("size", "toffolis", "qubits", "factor"),
    [(SIZES[0], 2_598, 21, 10), (SIZES[1], 61_220, 34, 40), (SIZES[2], 2_364_450, 53, 400)],
)
def test_the_papers_cost_and_ours(size, toffolis, qubits, factor):
    ours = random_oracle(*size[:4], precision=size.precision)
    assert ours.w.counts.priced(size.precision) * factor <= toffolis
    paper = paper_candidate(ours.problem, size.precision, False).w
    assert (paper.counts.toffolis, paper.qubits) == (toffolis, qubits)


def test_each_limit_on_qubits_gets_the_cheapest_design_that_fits():
    program = qdcc.loads(corpus_source(40, 4, 8, 8, 1))
    frontier = qdcc.oracle(program, random_weights=1).frontier
    assert len(frontier) > 3
    for point, wider in zip(frontier[::2], frontier[1::2], strict=False):
        oracle = qdcc.oracle(program, random_weights=1, max_qubits=wider.qubits - 1)
        assert (oracle.w.qubits, oracle.w.counts.toffolis) == (point.qubits, point.toffolis)
    assert qdcc.oracle(program, random_weights=1, construction="narrowest").w.qubits == frontier[0].qubits


@pytest.mark.parametrize("construction", ["cheapest", "paper"])
def test_a_babi_oracle_multiplexes_the_candidates_alone(construction):
    rooms = ["hall", "yard", "loft", "shed", "barn"]
    answers = " ".join(f"{room} {{ is_in(Mina, {room}) }}" for room in rooms)
    program = qdcc.loads(
        f"""noun Mina, Omar, {", ".join(rooms)} box goes(who, where), is_in(who, where)
        text story {{ goes(Mina, yard) goes(Omar, yard) goes(Omar, loft) goes(Mina, loft) }}
        question where about story {{ {answers} }}"""
    )
    oracle = qdcc.oracle(program, random_weights=1, construction=construction)
    exact = qdcc.evaluate(program, random_weights=1)["where"].scores
    assert oracle.scores() == close(exact, oracle.error)
    assert oracle.error < 0.02
    assert not any(oracle.v.counts)
    swaps = [gate for gate in oracle.w.gates() if gate.name == "cswap"]
    assert construction == "paper" or len(swaps) == len(rooms) - 1


def without(block, is_dropped):
    """The block without the first operation that is picked out."""
    done = []

    def kept(op):
        if not done and is_dropped(op):
            done.append(op)
            return []
        return (
            [Block([k for inner in op.ops for k in kept(inner)], op.part, op.diagonal)]
            if isinstance(op, Block)
            else [op]
        )

    (result,) = kept(block)
    assert done
    return result


def is_gate(name, bank=None):
    return lambda op: isinstance(op, Gate) and op.name == name and (bank is None or bank.among(op.qubits[-1:]))


@pytest.mark.parametrize(
    "is_dropped",
    [
        is_gate("cswap"),
        is_gate("unand", Bank.MONOMIALS),
        is_gate("cz", Bank.GRADIENT),
        is_gate("cx", Bank.GRADIENT),
        is_gate("t", Bank.GRADIENT),
        is_gate("reset"),
        is_gate("h", Bank.WIRES),
        lambda op: isinstance(op, Fixup),
    ],
)
def test_verifying_finds_one_missing_operation(is_dropped):
    oracle = random_oracle(16, 3, 5, 8)
    design, w = [c for c in every_design(oracle) if "rows" in c.design.name and "gradient" in c.design.name][-1]
    with pytest.raises(qdcc.QdccError, match="the oracle is wrong"):
        verify(oracle.problem, oracle.v, replace(w, block=without(w.block, is_dropped)), design.error, None)
