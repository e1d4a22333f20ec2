"""The outcomes of a diagram, wherever a pass has left its measurements."""

import pytest

from qdcc.exact.memory import DEFAULT_MEMORY
from qdcc.exact.scores import Query, chances, conditioned
from qdcc.ir import parse
from qdcc.ir.embedding.weights import Weights
from qdcc.testing import score
from tests.helpers import close

START = """
    word f(1, 2, 1) { ry(1) q0; ry(2) q1; cry(0.7) q0, q2; cry(1.9) q1, q3 }; word g(1) { ry(0.3) q0 }
    diagram a, b(2), c; prepare f a, b, c
"""


@pytest.mark.parametrize(
    "end", ["test g c; measure a, b", "measure b, a; test g c", "measure b; test g c; measure a", "measure a, b"]
)
def test_the_outcomes_are_those_of_the_reference(end):
    diagram = parse(f"{START}{end}; score outcome")
    [joint] = chances([Query.of_outcomes("it", diagram, 8)], Weights({}), DEFAULT_MEMORY)
    assert [float(share.value) for share in conditioned(joint)] == close(score(diagram, {}))
