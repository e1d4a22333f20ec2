"""A pipeline as data: an immutable list of named passes. `levels.py` has the standard ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

from qdcc.support.diagnostics import UsageError, did_you_mean, listed, printable

if TYPE_CHECKING:
    from pytket.passes import BasePass

PassFunction: TypeAlias = "Callable[..., Any] | BasePass"
PassLike: TypeAlias = "Pass | PassFunction"


class Form(Enum):
    """What a pass may rely on. A pass takes the form that the one before it gives."""

    TASK = "task"
    DIAGRAM = "diagram"
    BLOCKS = "blocks"
    """A circuit of blocks. No qubit is reset, no gate is conditional, and the measurements come last."""
    GROUPS = "groups"
    """Blocks, each of which is to be synthesised whole."""
    PAIRS = "pairs"
    """Blocks on at most two qubits."""
    ALLOCATED = "allocated"
    """Blocks and resets, on no more qubits than are allowed. For a device, the blocks are pairs."""
    ROUTED = "routed"
    """Pairs and resets on a lattice, with each pair on a coupler."""
    GATES = "gates"
    """One-qubit gates and the device's entangler, which on a lattice is on couplers."""
    NATIVE = "native"
    """The device's own gates, or for the target `logical` the language's."""


@dataclass(frozen=True)
class Pass:
    """One named rewrite of a diagram or a circuit."""

    name: str
    function: PassFunction
    """A pytket pass, or a function of the diagram or circuit. If it has a second parameter, that is a `Context`."""
    takes: Form | None = None
    """By default, the form that it finds at its place in the pipeline."""
    gives: Form | None = None
    """By default, the form that it takes."""
    preserves: str = "the score"
    summary: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise UsageError("a `Pass` takes its name first, and then its function")
        if isinstance(self.function, type):
            raise UsageError(f"`{self.function.__name__}` is a class; give an instance, `{self.function.__name__}()`")
        if not (callable(self.function) or is_pytket_pass(self.function)):
            kind = type(self.function).__name__
            raise UsageError(f"a pass is a function, a `Pass` or a pytket pass, but this is of the type `{kind}`")
        if not all(form is None or isinstance(form, Form) for form in (self.takes, self.gives)):
            raise UsageError("`takes` and `gives` must be members of `qdcc.compiler.pipeline.Form`")

    @staticmethod
    def of(thing: PassLike) -> Pass:
        """A function or a pytket pass gets the name that it already has."""
        return thing if isinstance(thing, Pass) else Pass(_name_of(thing), thing)


@dataclass(frozen=True)
class Pipeline:
    """Passes in order. Each method returns a new pipeline, and a compile checks that its passes fit together."""

    passes: Sequence[Pass]
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The options that it was made for, which a compile that runs it need not repeat."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "passes", tuple(map(Pass.of, self.passes)))
        if repeated := [name for name in self.names if self.names.count(name) > 1]:
            raise UsageError(f"the pipeline has more than one pass called `{repeated[0]}`")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(own.name for own in self.passes)

    def __iter__(self) -> Iterator[Pass]:
        return iter(self.passes)

    def __len__(self) -> int:
        return len(self.passes)

    def __getitem__(self, name: str) -> Pass:
        return self.passes[self.index(name)]

    def __contains__(self, name: object) -> bool:
        return name in self.names or name in self.passes

    def index(self, name: str) -> int:
        if name not in self.names:
            hint = did_you_mean(str(name), self.names) or f"it has {listed(self.names, most=len(self))}"
            raise UsageError(f"the pipeline has no pass `{name}`; {hint}")
        return self.names.index(name)

    def insert_after(self, name: str, *passes: PassLike) -> Pipeline:
        """A new pass whose name is taken gets a number, as in `cancel-2`."""
        place = self.index(name) + 1
        return self._spliced(place, place, map(Pass.of, passes))

    def without(self, *names: str) -> Pipeline:
        dropped = {self.index(name) for name in names}
        return replace(self, passes=[own for place, own in enumerate(self.passes) if place not in dropped])

    def replace(self, name: str, other: PassLike) -> Pipeline:
        """The other pass must do this one's job, so by default it takes and gives the same forms."""
        place, new = self.index(name), Pass.of(other)
        if new.takes is None and new.gives is None:
            new = replace(new, takes=self[name].takes, gives=self[name].gives)
        return self._spliced(place, place + 1, [new])

    def _spliced(self, start: int, end: int, passes: Iterable[Pass]) -> Pipeline:
        taken = {*self.names[:start], *self.names[end:]}
        renamed = []
        for own in passes:
            numbered = (f"{own.name}-{number}" for number in count(2))
            name = next(name for name in numbered if name not in taken) if own.name in taken else own.name
            taken.add(name)
            renamed.append(replace(own, name=name))
        return replace(self, passes=[*self.passes[:start], *renamed, *self.passes[end:]])

    def forms(self) -> list[tuple[Form, Form]]:
        """What each pass takes and gives, at its place."""
        forms, current = [], Form.TASK
        for own in self.passes:
            takes = own.takes or current
            current = own.gives or takes
            forms.append((takes, current))
        return forms

    def to_json(self) -> list[dict[str, str]]:
        return [
            {"pass": own.name, "takes": takes.value, "gives": gives.value}
            | {"preserves": own.preserves, "summary": own.summary}
            for own, (takes, gives) in zip(self.passes, self.forms(), strict=True)
        ]

    def __str__(self) -> str:
        width = max(map(len, self.names), default=0)
        lines = (f"{row['pass']:{width}}  {row['gives']:9}  {row['summary']}" for row in self.to_json())
        return "\n".join(printable(line.rstrip()) for line in lines)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def is_pytket_pass(thing: object) -> bool:
    """This does not import pytket, which is slow to load."""
    return any(kind.__name__ == "BasePass" and kind.__module__.startswith("pytket") for kind in type(thing).__mro__)


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        return _name_of(function.func)
    if is_pytket_pass(function):
        try:
            return str(function.to_dict()["StandardPass"]["name"])
        except (KeyError, RuntimeError):  # it is made of other passes, or of a function
            return type(function).__name__
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
