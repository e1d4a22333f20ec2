"""A generated program with its source, its weights, and the scores that the reference gives it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import pi
from typing import Any, Literal

from qdcc.testing.reference import discourses, meaning, program
from qdcc.testing.reference.ansatzes import Lookup
from qdcc.testing.reference.discourses import Discourse
from qdcc.testing.reference.meaning import Scores
from qdcc.testing.reference.program import Program

SPECIAL_ANGLES = (0.0, 0.0, pi / 2, pi, -pi / 2, -pi, 3 * pi / 2, 2 * pi, 4 * pi)
_NUDGES = (0.0, 0.0, 0.004, -0.0005)  # these catch a pass that takes a small angle for none
_LEAST_CHANCE = 1e-4  # a discourse that passes less often than this magnifies rounding


class Unscorable(ValueError):
    """A discourse so seldom passes its tests that its scores would be mostly rounding."""


@dataclass(frozen=True)
class Angles:
    """Made-up angles. A word's depend only on its key, so they stay as they are while a program shrinks.

    They come from a seed because Hypothesis's own floats are mostly round numbers, which hide mistakes in signs.
    """

    seed: int
    kind: Literal["generic", "special", "mixed"] = "generic"
    """Special angles are multiples of π/2. Among mixed ones, some are generic and some are at or near special ones."""
    decimals: int = 6

    def __call__(self, key: str, count: int) -> list[float]:
        generator = random.Random(f"{self.seed} {key}")
        return [self._angle(generator) for _ in range(count)]

    def _angle(self, generator: random.Random) -> float:
        if self.kind == "special":
            return generator.choice(SPECIAL_ANGLES)
        if self.kind == "mixed" and generator.random() < 0.3:
            return generator.choice(SPECIAL_ANGLES) + generator.choice(_NUDGES)
        return round(generator.uniform(-2 * pi, 2 * pi), self.decimals)


@dataclass(frozen=True, repr=False)
class Example:
    """A program to test with: `qdcc.evaluate(qdcc.loads(example.source), weights=example.words)` gives its scores."""

    source: str
    words: dict[str, list[float]]
    """The angles of each word, by its key."""
    scores: Scores
    """The reference's scores, by task and then by label."""
    program: Program | Discourse
    """The program as the reference holds it."""
    angles: Angles

    @property
    def weights(self) -> dict[str, Any]:
        """The contents of a weights file."""
        return {"qdcc_weights": 1, "words": self.words}

    def __repr__(self) -> str:
        return f"Example(\n{self.source}\nwords={self.words}\nscores={self.scores})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print every field."""
        printer.text(repr(self))


def example_of(data: Program | Discourse, angles: Angles) -> Example:
    words: dict[str, list[float]] = {}

    def recording(key: str, count: int) -> Sequence[float]:
        if count and key not in words:
            words[key] = angles(key, count)
        return words.get(key, ())

    scores = scores_of(data, recording)
    return Example(source_of(data), words, scores, data, angles)


def source_of(data: Program | Discourse) -> str:
    return program.source(data) if isinstance(data, Program) else discourses.source(data)


def scores_of(data: Program | Discourse, lookup: Lookup) -> Scores:
    """A discourse's labels are its outcomes, in binary."""
    if isinstance(data, Program):
        return meaning.evaluate(data, lookup)
    chances = abs(discourses.amplitudes(data, lookup)) ** 2
    if chances.sum() <= _LEAST_CHANCE:
        raise Unscorable("the discourse almost never passes its tests")
    shares = (chances / chances.sum()).tolist()
    bits = data.qubits["s"]
    return {discourses.TASK: {f"{outcome:0{bits}b}": share for outcome, share in enumerate(shares)}}
