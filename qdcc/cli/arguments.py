"""Arguments that mean the same in every command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from qdcc.compiler.options import DEFAULT_TEST, DEFAULTS, LEVELS, FeedForward, Reuse, Target
from qdcc.exact.memory import DEFAULT_MEMORY, size_text
from qdcc.ir.readout import OverlapTest
from qdcc.support.limits import cores

Decorator = Callable[[Any], Any]

# Click does not look at the path: a missing file is a fault in the input, not a wrong call.
PATH = click.Path(path_type=Path, readable=False)


def choice(flag: str, choices: Any, default: str | None, help: str) -> Decorator:
    """`choices` is a `Literal` type."""
    return click.option(flag, type=click.Choice(get_args(choices)), default=default, show_default=True, help=help)


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


file = click.argument("file", type=PATH)
json = click.option("--json", is_flag=True, help="Print the result as one JSON document.")

folder = click.argument("folder", type=PATH)
tasks = click.option("--task", "tasks", metavar="NAME", multiple=True, help="Only this task. May be repeated.")
confidence = click.option("--confidence", default=0.95, show_default=True, metavar="P", help="Of each interval.")

workers = together(
    click.option(
        "-j", "--jobs", type=click.IntRange(1), default=cores, metavar="N", help="Cores to use (default all)."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster in their place. It must be trusted."),
)

memory = click.option(
    "--memory", default=size_text(DEFAULT_MEMORY), show_default=True, metavar="SIZE", help="The most for tensors."
)

angles = together(
    click.option("--weights", type=PATH, metavar="FILE", help="The words' angles."),
    click.option("--random-weights", type=int, metavar="SEED", help="Use random angles."),
)
scores = together(tasks, angles)
one_task = together(click.option("--task", metavar="NAME", help="The task (default the first)."), angles)


def _insertions(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    """The passes to insert after each named pass, in the order given."""
    insertions: dict[str, list[str]] = {}
    for value in values:
        after, _, name = value.partition("=")
        if not (after and name):
            raise click.BadParameter(f"write it as PASS=NAME, such as light-cone=my-pass, and not as {value!r}")
        insertions.setdefault(after, []).append(name)
    return insertions


circuits = together(
    choice(
        "--target",
        Target,
        DEFAULTS["target"],
        f"The kind of device.  [default: that of --device, or {get_args(Target)[0]}]",
    ),
    click.option("--device", metavar="NAME", help="A built-in or installed device. It selects its own target."),
    click.option(
        "-O",
        "--level",
        type=click.IntRange(min(LEVELS), max(LEVELS)),
        default=DEFAULTS["level"],
        show_default=True,
        help="How hard to optimise. 0 is the paper's circuit.",
    ),
    choice("--test", OverlapTest, DEFAULTS["test"], f"How to read an overlap.  [default: {DEFAULT_TEST}]"),
    choice("--reuse", Reuse, DEFAULTS["reuse"], "Whether finished qubits may be reset and used again."),
    choice(
        "--feed-forward",
        FeedForward,
        DEFAULTS["feed_forward"],
        "Measure qubits early to save gates. Auto is on where any two qubits can meet.",
    ),
    click.option(
        "--max-qubits",
        type=click.IntRange(1),
        metavar="N",
        help="Use at most N qubits, and spare ones only if they raise the fidelity.",
    ),
    click.option(
        "--insert",
        metavar="PASS=NAME",
        multiple=True,
        callback=_insertions,
        help="After PASS, run the pass NAME that an installed package offers. May be repeated.",
    ),
    click.option("--skip", metavar="PASS", multiple=True, help="Leave a pass out. May be repeated."),
)
