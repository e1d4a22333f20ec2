"""Keeping one object for each value, so that equal words and bodies are the same object.

They then compare and hash by identity, at no cost however many gates they hold. That is what lets a pass cache its
work by word, and it holds for a word that was parsed, copied or sent to another process.
"""

from collections.abc import Hashable
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from qdcc.support.diagnostics import UsageError

_instances: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_lock = Lock()


class _Interning(type):
    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        fresh = super().__call__(*arguments, **keywords)
        key = (cls, fresh.identity())
        try:
            with _lock:
                return _instances.setdefault(key, fresh)
        except TypeError as error:
            raise UsageError(f"the sequences in a `{cls.__name__}` and in its gates must be tuples ({error})") from None


class Interned(metaclass=_Interning):
    """The base of a frozen dataclass with `eq=False`. Making an instance equal to a living one returns that one."""

    def identity(self) -> Hashable:
        """What tells two instances apart."""
        return self._values()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._values()

    def _values(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())
