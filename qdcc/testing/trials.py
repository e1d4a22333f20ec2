"""One score of one generated program, on its way through a pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from qdcc.compiler.job import Job
from qdcc.compiler.options import CompileOptions, PipelineOptions
from qdcc.compiler.pipeline import Pipeline
from qdcc.compiler.plan import Plan
from qdcc.compiler.width import TOO_WIDE
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.readout import OverlapTest
from qdcc.lower.program import Program, load_program
from qdcc.support.diagnostics import QdccError, Source
from qdcc.testing.choices import Choices
from qdcc.testing.example import Example
from qdcc.testing.reference.discourses import Discourse
from qdcc.testing.scoring import Score

_TESTS: tuple[OverlapTest, ...] = ("inverse", "inverse", "swap", "bell")


class CheckOptions(PipelineOptions, total=False):
    """The options of a compile, less those that a generated program brings with it."""

    pipeline: Pipeline | None
    test: OverlapTest
    """By default, each program gets one at random."""


@dataclass(frozen=True)
class Trial:
    example: Example
    task: str
    label: str
    """It is ignored for a discourse, whose one circuit gives the scores of all its labels."""
    test: OverlapTest

    @property
    def is_discourse(self) -> bool:
        return isinstance(self.example.program, Discourse)

    @property
    def expected(self) -> Score:
        """The score that the reference gives the program."""
        scores = self.example.scores[self.task]
        return list(scores.values()) if self.is_discourse else scores[self.label]

    def stages(self, options: CompileOptions) -> Iterator[tuple[str, Diagram | Circuit]]:
        """Each pass's name and result."""
        own: CompileOptions = {"weights": self.example.words, "test": self.test, "tasks": [self.task]}
        job = Job(loaded(self.example.source), **(options | own))
        score = next(iter(job.diagrams)) if self.is_discourse else (self.task, self.label)
        return job.stages(*score)


def random_trial(example: Example, choose: Choices, test: OverlapTest | None = None) -> Trial:
    task = choose.pick(list(example.scores))
    return Trial(example, task, choose.pick(list(example.scores[task])), test or choose.pick(_TESTS))


def loaded(source: str) -> Program:
    return load_program(Source("<generated>", source))


def plan_for(options: CheckOptions) -> Plan:
    return Plan.of(cast(CompileOptions, options))


def job_options(plan: Plan) -> CompileOptions:
    """The options that repeat a plan, without finding its device or its installed passes again."""
    found: CompileOptions = {"device": plan.device, "pipeline": plan.pipeline, "insert": None, "skip": ()}
    return plan.options | found


def is_too_wide(error: Exception) -> bool:
    """Whether the program does not fit the device, which says nothing of any pass."""
    return isinstance(error, QdccError) and error.diagnostics[0].kind is TOO_WIDE
