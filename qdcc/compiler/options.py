"""The options of a compile, with their types and defaults. This imports nothing heavy, so `--help` stays quick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from qdcc.ir.readout import OverlapTest
from qdcc.support.diagnostics import UsageError
from qdcc.support.keywords import require_choice

if TYPE_CHECKING:
    from qdcc.compiler.pipeline import PassLike, Pipeline
    from qdcc.lower.angles import WeightsLike

Target = Literal["quantinuum", "ibm", "logical"]
Reuse = Literal["auto", "narrowest", "off"]
FeedForward = Literal["auto", "on", "off"]
Format = Literal["qasm", "qasm2", "qasm3", "pytket", "qpy", "qir"]

LEVELS = range(4)
DEFAULT_LEVEL = 2
DEFAULT_TEST: OverlapTest = "inverse"


class PipelineOptions(TypedDict, total=False):
    """The options that choose the passes, and steer them."""

    target: Target | None
    """By default, that of the device."""
    device: Any
    """A name, a `Device` or a backend. By default, the target's usual one."""
    level: int
    reuse: Reuse
    feed_forward: FeedForward
    max_qubits: int | None
    insert: Mapping[str, PassLike | str | Sequence[PassLike | str]] | None
    """What to run after each named pass. A string names a pass that an installed package offers."""
    skip: Iterable[str]
    """The names of passes to leave out."""


class CompileOptions(PipelineOptions, total=False):
    """The options of `qdcc compile`."""

    pipeline: Pipeline | None
    """The passes to run in place of the standard ones."""
    weights: WeightsLike | None
    random_weights: int | None
    symbolic: bool
    test: OverlapTest | None
    """By default `inverse`, except that a planned run chooses for itself."""
    tasks: Iterable[str]


DEFAULTS: CompileOptions = {
    "target": None,
    "device": None,
    "level": DEFAULT_LEVEL,
    "reuse": "auto",
    "feed_forward": "auto",
    "max_qubits": None,
    "insert": None,
    "skip": (),
    "pipeline": None,
    "weights": None,
    "random_weights": None,
    "symbolic": False,
    "test": None,
    "tasks": (),
}


def with_defaults(given: CompileOptions) -> CompileOptions:
    """Every option. This refuses those that are wrong whatever the device."""
    options = DEFAULTS | given
    if options["target"] is not None:
        require_choice("target", options["target"], Target)
    if options["test"] is None:
        options["test"] = DEFAULT_TEST
    require_choice("test", options["test"], OverlapTest)
    require_choice("reuse", options["reuse"], Reuse)
    require_choice("feed_forward", options["feed_forward"], FeedForward)
    limit = options["max_qubits"]
    if options["level"] not in LEVELS or not (limit is None or (isinstance(limit, Integral) and limit >= 1)):
        raise UsageError("the level must be from 0 to 3, and the most qubits a whole number from 1 up")
    if options["symbolic"] and (options["weights"] is not None or options["random_weights"] is not None):
        raise UsageError("symbolic angles take the place of weights, so give only one of them")
    if options["symbolic"] and options["test"] == "joint":
        raise UsageError("the `joint` test is worked out from the weights, so symbolic angles need another test")
    return options
