"""Lowering one text by itself."""

import qdcc
from qdcc.lower.diagrams import lower_passage


def test_a_swap_changes_only_the_wires_that_nouns_end_on():
    program = qdcc.loads("noun A, B, C\nbox f(a)\ntext t { swap(A, B); f(A) }\nsimilarity s of t, t")
    diagram, ends = lower_passage(program, program.tasks["s"].text, nouns=["C", "B"])
    lines = str(diagram).split("\n\n")[1].splitlines()
    assert lines == ["diagram C, B, A", "prepare C C", "prepare B B", "prepare A A", "apply f/1 B", "score zeros"]
    assert ends == {"C": 0, "A": 1, "B": 2}
