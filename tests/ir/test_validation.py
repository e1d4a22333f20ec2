"""The faults that a pass can make. Those that the text form can express are in test_parser.py."""

import pytest

from qdcc import QdccError, UsageError
from qdcc.ir import Affine, Body, Circuit, Diagram, Gate, Op, Step, Wire, validate
from qdcc.ir.spiders import ZERO
from qdcc.ir.word import fixed_word

OPEN = Step(Op.PREPARE, (0,), ZERO)
TOO_WIDE = Gate("cx", (0, 1))


def diagram(*steps):
    return Diagram((Wire("a", 1),), steps)


@pytest.mark.parametrize(
    ("form", "reason", "place"),
    [
        (diagram(OPEN, Step(Op.TEST, (-1,), ZERO)), "there is no wire -1", "step 1 of the diagram"),
        (diagram(OPEN, Step(Op.APPLY, (0,))), "`apply` needs a word", "step 1 of the diagram"),
        (diagram(OPEN, Step(Op.MEASURE, (0,), ZERO)), "`measure` takes no word", "step 1 of the diagram"),
        (diagram(OPEN._replace(word=fixed_word("w", (1,), TOO_WIDE))), "no qubit 1", "gate 0 of the word `<w>`"),
        (Circuit(2, 0, (Body("f", 1, (TOO_WIDE,)).on((0,)),)), "no qubit 1", "gate 0 of the body `f`"),
        (Circuit(1, 0, (Gate("rx", (0,), (Affine(1.0, ()),)),)), "an angle must be", "gate 0 of the circuit"),
        (Circuit(1, -1, ()), "cannot be negative", "in the circuit"),
    ],
)
def test_a_broken_rule_is_named_with_its_place(form, reason, place):
    with pytest.raises(QdccError) as caught:
        validate(form)
    (diagnostic,) = caught.value.diagnostics
    assert reason in diagnostic.title
    assert place in diagnostic.note


def test_only_a_diagram_or_a_circuit_can_be_well_formed():
    assert validate(diagram(OPEN)) is None
    with pytest.raises(UsageError, match="NoneType"):
        validate(None)
