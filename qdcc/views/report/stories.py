"""The size of each task's story, and bins of sizes."""

from collections.abc import Collection, Iterator
from itertools import count, groupby
from typing import Literal

from qdcc.language.check.checked import CheckedDiscourse, Predefined
from qdcc.language.sllm.formulas import wires_of
from qdcc.lower.program import Program, TextTask
from qdcc.views.explanation.sentences import sentence_count

Size = Literal["nouns", "sentences"]
BINS = 10


def story_sizes(program: Program, size: Size) -> dict[str, int]:
    """The size of each task's story. Its answers and candidates are no part of that."""
    sizes = {}
    for checked in program.checked.tasks:
        if isinstance(checked, CheckedDiscourse):
            sizes[checked.name] = _discourse_size(checked, size)
        elif size == "sentences":
            sizes[checked.name] = sentence_count(checked.text)
        elif isinstance(task := program.tasks[checked.name], TextTask):
            sizes[checked.name] = len(_wires(task) & program.checked.nouns.keys())
    return sizes


def _wires(task: TextTask) -> set[str]:
    names: set[str] = set()
    for action in task.text.actions:
        # The last name of a test is the state that is tested for.
        names.update(action.wires[:1] if action.what is Predefined.TEST else action.wires)
    return names


def _discourse_size(task: CheckedDiscourse, size: Size) -> int:
    parts = task.parts if task.kind == "bag" else task.parts[:1]  # a `resolve` has the same sentences in each part
    sentences = [sentence for part in parts for sentence in part.sentences]
    if size == "sentences":
        return len(sentences)
    words = (word for sentence in sentences for word in sentence)
    return len({word.name for word in words if [wire.atom for wire in wires_of(word.type)] == ["n"]})


def bins_of(sizes: Collection[int], most: int) -> list[range]:
    """Group sizes into bins of the least round width that fills at most `most`. Each is trimmed to its own sizes."""
    distinct = sorted(set(sizes))
    if len(distinct) <= most:
        return [range(size, size + 1) for size in distinct]
    return next(bins for width in _round_widths() if len(bins := _bins(distinct, width)) <= most)


def _round_widths() -> Iterator[int]:
    for power in count():
        yield from (digit * 10**power for digit in (1, 2, 5))


def _bins(distinct: list[int], width: int) -> list[range]:
    """A width of 5 gives 1 to 5, 6 to 10, and so on. An empty story joins the first."""
    groups = [list(group) for _, group in groupby(distinct, lambda size: max(size - 1, 0) // width)]
    return [range(group[0], group[-1] + 1) for group in groups]
