"""The report of a pass's fault."""

import json
from collections.abc import Mapping, Sequence
from textwrap import indent

import numpy as np

from qdcc.testing.judging import Fault
from qdcc.testing.scoring import Score

_VISIBLE = 1e-4  # scores that differ by less are shown with more digits


class PassFailure(AssertionError):
    """A pass went wrong on the program that this holds."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(_report(fault))
        self.source = fault.trial.example.source
        self.words = fault.trial.example.words
        """The angles of each word, as the option `weights` takes them."""
        self.test = fault.trial.test
        self.before = fault.before
        """The diagram or circuit that the pass was given."""
        self.after = fault.after
        """The pass's result, or None if it had none that could be used."""


def _report(fault: Fault) -> str:
    trial = fault.trial
    test = "" if trial.test == "inverse" else f", compiled with `--test {trial.test}`"
    sections = [
        fault.headline.rstrip(),
        f"The program{test}:\n{indent(trial.example.source.rstrip(), '    ')}",
        f"Its weights:\n{indent(_weights_file(trial.example.words), '    ')}",
    ]
    if fault.scores:
        sections.append(_score_lines(fault.scores))
    return "\n\n".join(sections)


def _weights_file(words: Mapping[str, Sequence[float]]) -> str:
    """The weights as JSON, with a line for each word."""
    lines = [f"\n  {json.dumps(key, ensure_ascii=False)}: {json.dumps(angles)}" for key, angles in words.items()]
    return '{"qdcc_weights": 1, "words": {' + ",".join(lines) + "}}"


def _score_lines(scores: Mapping[str, Score]) -> str:
    right, wrong = scores.values()
    are_close = np.shape(right) == np.shape(wrong) and np.allclose(right, wrong, rtol=0, atol=_VISIBLE)
    digits = 12 if are_close else 6
    noun = "scores" if isinstance(right, list) else "score"
    lines = []
    for where, found in scores.items():
        values = ", ".join(f"{value:z.{digits}f}" for value in np.atleast_1d(found))
        lines.append(f"The {noun} {where}: {values}")
    return "\n".join(lines)
