"""What threads, processes and clusters have in common."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol


class Future(Protocol):
    def result(self) -> Any: ...


class Pool(NamedTuple):
    submit: Callable[[Any], Future]
    """Starts the pool's one function on an argument."""
    size: int
