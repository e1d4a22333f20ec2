"""Hypothesis strategies for programs, diagrams and circuits."""

from typing import Unpack, cast

from hypothesis import reject
from hypothesis import strategies as st

from qdcc.compiler.pipeline import Form
from qdcc.compiler.plan import require_pass
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.support.diagnostics import QdccError, UsageError
from qdcc.support.keywords import checks_keywords
from qdcc.testing.choices import Choices
from qdcc.testing.example import Example, Unscorable
from qdcc.testing.random_discourses import random_discourse
from qdcc.testing.random_programs import random_program
from qdcc.testing.random_stories import random_echoes, random_story
from qdcc.testing.trials import CheckOptions, is_too_wide, job_options, plan_for, random_trial


def _choices(draw: st.DrawFn) -> Choices:
    return Choices(lambda low, high: draw(st.integers(low, high)))


@st.composite
def examples(draw: st.DrawFn, degenerate: bool = False) -> Example:
    """Programs that use every core construct. Degenerate ones have special angles and many Clifford words."""
    return random_program(_choices(draw), degenerate)


@st.composite
def stories(draw: st.DrawFn, qubits: int = 1, least_nouns: int = 3, least_verbs: int = 5) -> Example:
    """Longer stories of verbs on two nouns, each with a question about a few of its nouns."""
    return random_story(_choices(draw), qubits, least_nouns, least_verbs)


@st.composite
def echoes(draw: st.DrawFn) -> Example:
    """Short stories in which each statement is repeated or undone, either exactly or nearly."""
    return random_echoes(_choices(draw))


@st.composite
def discourses(draw: st.DrawFn) -> Example:
    """Discourses of typed words, with adjectives, coordination and pronouns. Their labels are their outcomes."""
    try:
        return random_discourse(_choices(draw))
    except Unscorable:
        reject()


def programs() -> st.SearchStrategy[Example]:
    """Programs of all those kinds, each with its source, its weights and its scores."""
    return st.one_of(echoes(), examples(), examples(degenerate=True), stories(), discourses())


@checks_keywords(CheckOptions)
def diagrams(
    after: str = "lower", *, of: st.SearchStrategy[Example] | None = None, **options: Unpack[CheckOptions]
) -> st.SearchStrategy[Diagram]:
    """The diagrams that a pass of the pipeline gives, for `programs()` or for the programs `of` another strategy."""
    return cast(st.SearchStrategy[Diagram], _results(Diagram, after, of, options))


@checks_keywords(CheckOptions)
def circuits(
    after: str = "expand", *, of: st.SearchStrategy[Example] | None = None, **options: Unpack[CheckOptions]
) -> st.SearchStrategy[Circuit]:
    """The circuits that a pass of the pipeline gives, for `programs()` or for the programs `of` another strategy."""
    return cast(st.SearchStrategy[Circuit], _results(Circuit, after, of, options))


def _results(
    wanted: type, after: str, of: st.SearchStrategy[Example] | None, options: CheckOptions
) -> st.SearchStrategy[Diagram | Circuit]:
    plan = plan_for(options)
    require_pass(after, plan.pipeline, plan.options["level"])
    _, form = plan.pipeline.forms()[plan.pipeline.index(after)]
    if (form is Form.DIAGRAM) != (wanted is Diagram):
        raise UsageError(f"the pass `{after}` does not give a {wanted.__name__.lower()}")
    compile_options, source = job_options(plan), programs() if of is None else of

    @st.composite
    def results(draw: st.DrawFn) -> Diagram | Circuit:
        trial = random_trial(draw(source), _choices(draw), options.get("test"))
        try:
            return next(result for name, result in trial.stages(compile_options) if name == after)
        except QdccError as error:
            if is_too_wide(error):
                reject()
            raise

    return results()
