"""Rewiring, on any wiring at all: cycles, self-loops, spiders and joins included."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.compiler.passes.expand import expand
from qdcc.ir.diagram import Diagram, Op, Step, Wire
from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.embedding.weights import Model, Weights
from qdcc.ir.gates import SIGNATURES, Affine, Gate
from qdcc.ir.readout import Readout
from qdcc.ir.rewrites.rewire import rewire
from qdcc.ir.spiders import CNOT, ZERO, spider
from qdcc.ir.word import Template, Word
from qdcc.testing import score
from qdcc.testing.scoring import circuit_outcomes
from tests.helpers import close


def word(width):
    """With every gate that fits, since each has its own transpose."""
    gates, count = [], 0
    for turn, (name, (angles, qubits)) in enumerate([*SIGNATURES.items(), *SIGNATURES.items()]):
        if qubits <= width:
            on = tuple((turn + i) % width for i in range(qubits))
            gates.append(Gate(name, on, (Affine(0.0, ((count, 1.0),)),) * angles))
            count += angles
    return Word(f"word/{width}", (1,) * width, 0, Template(tuple(gates), count))


WORDS = {width: word(width) for width in (1, 2, 3)}
EMBEDDING = Embedding(WORDS.values(), Weights.random(WORDS.values(), Model("", 1), 1))


@st.composite
def wirings(draw):
    steps, count = [], 0
    for kind, width in draw(st.lists(st.tuples(st.sampled_from("wwwsc"), st.integers(1, 3)), min_size=1, max_size=5)):
        wires = tuple(range(count, count := count + (2 if kind == "c" else width)))
        steps.append(
            Step(Op.CAP, wires)
            if kind == "c"
            else Step(Op.PREPARE, wires, (WORDS.get if kind == "w" else spider)(width))
        )
    loose = draw(st.permutations(range(count)))
    while len(loose) > 2 and (len(loose) > 4 or draw(st.booleans())):
        steps.append(Step(Op.CUP, (loose.pop(), loose.pop())))
    join = draw(st.sampled_from([CNOT, WORDS[2]]))
    for wire in loose[2:] if draw(st.booleans()) else loose[1:]:
        steps += [Step(Op.APPLY, (loose[0], wire), join), Step(Op.TEST, (wire,), ZERO)]
        loose.remove(wire)
    return Diagram((Wire("w", 1),) * count, (*steps, Step(Op.MEASURE, tuple(loose))), Readout.OUTCOME)


def test_the_outcome_keeps_its_distribution():
    narrower = []

    @settings(max_examples=150)
    @given(wirings())
    def keeps_it(diagram):
        chance, outcomes = circuit_outcomes(expand(diagram, EMBEDDING))
        assume(chance > 1e-7)
        rewired = rewire(diagram)
        assert score(rewired, EMBEDDING.weights) == close(outcomes, 1e-7)
        narrower.append(len(rewired.wires) < len(diagram.wires))

    keeps_it()
    assert sum(narrower) > len(narrower) / 3


def test_a_sentence_needs_one_qubit_for_each_link_between_its_content_words():
    program = qdcc.loads("""
        use std.english word cook, soup : n word hot : n/n word makes : n\\s/n
        discourse d { the cook does makes the hot soup. }
    """)
    plain, wired = (qdcc.compile(program, random_weights=1, target="logical", level=n).circuits[0] for n in (0, 1))
    assert (plain.cost.qubits, plain.circuit.tested) == (15, 14)
    assert (wired.cost.qubits, wired.circuit.tested) == (4, 3)
    assert wired.pass_chance > 100 * plain.pass_chance
