"""The choices that the command line and the API share. This imports nothing heavy, so `--help` stays quick."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from qdcc.ir.readout import OverlapTest

if TYPE_CHECKING:
    from qdcc.lower.angles import WeightsLike

Target = Literal["quantinuum", "ibm", "logical"]
Reuse = Literal["auto", "narrowest", "off"]
FeedForward = Literal["auto", "on", "off"]
Format = Literal["qasm", "qasm2", "qasm3", "pytket", "qpy", "qir"]
Pass = Literal[
    "write-out",
    "sandwich",
    "lower",
    "rewire",
    "cancel",
    "light-cone",
    "expand",
    "gate-cone",
    "fuse",
    "fold",
    "route",
    "synthesise",
    "feed-forward",
    "allocate",
    "native",
]

DEFAULT_LEVEL = 2


class CompileOptions(TypedDict, total=False):
    """The options of `qdcc compile`, with its defaults. For the target `ibm`, `device` may be a Qiskit backend."""

    target: Target
    device: Any
    weights: WeightsLike | None
    random_weights: int | None
    symbolic: bool
    level: int
    test: OverlapTest
    reuse: Reuse
    feed_forward: FeedForward
    max_qubits: int | None
    tasks: Iterable[str]
