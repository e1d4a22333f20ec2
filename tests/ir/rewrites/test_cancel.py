"""Cancelling, on steps that lowering never makes but that a user's pass may."""

import pytest

from qdcc.ir import parse
from qdcc.ir.rewrites.cancel import cancel
from qdcc.testing import score
from tests.helpers import close

WORDS = "word pure(1) { ry(1) q0 }; word mixed(1) ancillas=1 { ry(1) q0; cx q0, q1 }"


@pytest.mark.parametrize(
    ("prepared", "tested", "steps_left"),
    [("pure", "pure", 0), ("pure'", "pure'", 0), ("pure'", "pure", 2), ("pure", "pure'", 2), ("mixed", "mixed", 2)],
)
def test_a_state_cancels_only_against_a_test_that_it_always_passes(prepared, tested, steps_left):
    diagram = parse(f"{WORDS}; diagram a; prepare {prepared} a; test {tested} a; score zeros")
    assert len(cancel(diagram).steps) == steps_left
    assert score(cancel(diagram), {}) == close(score(diagram, {}))
