"""Each noun's state, sentence by sentence, by exact tomography.

A coordinate of a qubit's Bloch vector is 2p - 1, where p is the chance of passing a test along that axis. So a state
costs three scores, each of which needs only its own light cone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from qdcc.compiler.synthesis.one_qubit import Vector
from qdcc.exact.scores import Query, quick_chances
from qdcc.ir.diagram import Op, Step
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.gates import Gate
from qdcc.ir.rewrites.split_wires import split_wires
from qdcc.ir.spiders import ZERO
from qdcc.ir.word import fixed_word
from qdcc.language.check.checked import Predefined
from qdcc.lower.diagrams import lower_task
from qdcc.lower.program import Passage, Program, TextTask
from qdcc.lower.sandwich import Action
from qdcc.views.explanation.sentences import Ablation

_AXES = fixed_word("x", (1,), Gate("h", (0,))), fixed_word("y", (1,), Gate("h", (0,)), Gate("s", (0,))), ZERO
_CLOSING = (Predefined.CUP, Predefined.TEST, Predefined.DISCARD)


class State(NamedTuple):
    after: int
    """How many sentences have been read."""
    qubits: tuple[Vector, ...]
    """Each qubit's own state, given that every test so far has passed. Empty if `trouble` says why."""
    trouble: str = ""


def histories(
    program: Program, sentences: Sequence[Ablation], weights: Weights, step: Callable[[], None] = lambda: None
) -> dict[str, list[State]]:
    """Each wire's state at the start, and after each sentence that can change it. Each sentence calls `step`."""
    found: dict[str, list[State]] = {}
    is_open: dict[str, None] = {}
    story: list[Action] = []
    for after, sentence in enumerate(sentences, 1):
        touched: dict[str, None] = {}
        for action in sentence.actions:
            what = action.what
            names = action.wires[:1] if what is Predefined.TEST else action.wires
            for name in names:
                if name not in found:
                    found[name] = [] if what is Predefined.CAP else [*_states(program, [], action, [name], weights, 0)]
            touched |= dict.fromkeys(names)
            is_open |= dict.fromkeys(names)
            if what in _CLOSING:
                for name in names:
                    del is_open[name]
            if what in (Predefined.CUP, Predefined.TEST):  # what passes a test says something of any other wire
                touched |= is_open
        story += sentence.actions
        if changed := [name for name in touched if name in is_open]:
            for name, state in zip(changed, _states(program, story, story[-1], changed, weights, after), strict=True):
                found[name].append(state)
        step()
    return found


def _states(
    program: Program, story: Sequence[Action], near: Action, names: Sequence[str], weights: Weights, after: int
) -> Iterator[State]:
    """The states of the named wires after the story. Any message about them points to the action `near`."""
    # A last step on the named wires says which they are, whatever was swapped.
    marker = Action(ZERO, tuple(names), False, near.span)
    task = TextTask("", "scalar", None, Passage("", (), (*story, marker), None), {"": None})
    lowered = lower_task(program, task)[""]
    whole = split_wires(lowered, range(len(lowered.wires))).diagram
    *steps, marked = whole.steps
    tests = [[Step(Op.TEST, (qubit,), axis)] for qubit in marked.wires for axis in _AXES]
    total, *chances = quick_chances([Query("", [whole.with_steps(steps + test)]) for test in [[], *tests]], weights)
    size = 3 * program.model.qubits
    for start in range(0, len(chances), size):
        own = [chance for chance in chances[start : start + size] if chance is not None]
        if total is None or len(own) < size:
            yield State(after, (), "too entangled to work out quickly")
        elif not total:
            yield State(after, (), "the tests so far never pass")
        else:
            coordinates = [float(2 * chance / total - 1) for chance in own]
            xs, ys, zs = coordinates[0::3], coordinates[1::3], coordinates[2::3]
            yield State(after, tuple(zip(xs, ys, zs, strict=True)))
