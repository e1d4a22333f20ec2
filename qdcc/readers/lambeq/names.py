"""Turning lambeq's names, which may be any text, into names that source can spell."""

from collections.abc import Hashable, Iterable
from unicodedata import normalize

from qdcc.support.diagnostics import printable


class NameSpace:
    """One name space. Different things never share a name."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)
        self._given: dict[Hashable, str] = {}
        self._repeats: dict[str, int] = {}

    def of(self, thing: Hashable, wanted: str) -> str:
        if thing not in self._given:
            name = stem = normalize("NFC", printable(wanted)).replace('"', "”")
            while name in self._taken:
                self._repeats[stem] = self._repeats.get(stem, 1) + 1
                name = f"{stem}_{self._repeats[stem]}"
            self._taken.add(name)
            self._given[thing] = name
        return self._given[thing]
