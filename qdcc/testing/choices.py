"""The source of chance that programs are made from, so that Hypothesis or a plain seed can drive one generator."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

_Option = TypeVar("_Option")


@dataclass(frozen=True)
class Choices:
    """The lowest number always makes the simplest choice, since Hypothesis shrinks towards it."""

    number: Callable[[int, int], int]
    """Gives an integer between two bounds, both included."""

    def pick(self, options: Sequence[_Option]) -> _Option:
        return options[self.number(0, len(options) - 1)]

    def one_in(self, n: int) -> bool:
        return self.number(1, n) == n

    def distinct(self, options: Iterable[_Option], count: int) -> tuple[_Option, ...]:
        left = list(options)
        return tuple(left.pop(self.number(0, len(left) - 1)) for _ in range(count))

    def seed(self) -> int:
        return self.number(0, 2**16)
