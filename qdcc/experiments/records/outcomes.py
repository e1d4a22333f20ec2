"""The ways in which tools write the outcome of a shot: as bits, as one number, or as a number for each register."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from qdcc.experiments.records.folder import Entry, Folder
from qdcc.support.diagnostics import Message, QdccError, listed

BAD_BITS = Message(
    "{where}: `{key}` is not an outcome of `{file}`", note="that circuit's registers are {sizes}", help="{advice}"
)
UNNAMED = Message(
    "{where}: the number `{key}` does not say which registers of `{file}` it holds",
    note="that circuit's registers are {sizes}",
    help="name each register, as in `{example}`",
)

_PUNCTUATION = re.compile(r"[\s,()\[\]]")  # Qiskit spaces its registers, and pytket's keys are tuples
_DECIMAL = re.compile(r"0|[1-9][0-9]{0,999}")
_PREFIXED = re.compile(r"0x[0-9a-f]+|0b[01]+", re.IGNORECASE)
# One register of `c=2 out=1`, of `(('c', 2), ('out', 1))` or of `{"c": 2, "out": 1}`.
_NAMED = re.compile(rf"""["']?\b([a-z]+[0-9]*)["']?\s*[=:,]\s*({_DECIMAL.pattern})\b""")
_BETWEEN_NAMED = re.compile(r"[\s,;()\[\]{}]*")


def shows_integers(keys: Iterable[str]) -> bool:
    """Whether plain keys have a digit that is no bit, and so are decimal numbers."""
    return any(_DECIMAL.fullmatch(key.strip()) and key.strip().strip("01") for key in keys)


def _is_plainly_bits(key: str) -> bool:
    """Whether a key is of zeros and ones, and has a leading zero or punctuation, as no integer does."""
    return bool(re.fullmatch("[01]+", _PUNCTUATION.sub("", key))) and not _DECIMAL.fullmatch(key.strip())


@dataclass(frozen=True)
class Notation:
    """How the keys of one circuit's counts are read. In a number, bit 0 is the least significant."""

    file: str
    scored: Mapping[str, int]
    registers: Mapping[str, int]
    """The size of every register, the scored ones first."""
    width: int | None
    """The length of each string of bits, or None if plain digits are decimal numbers."""
    is_ordered: bool
    """Whether it is certain that a number for the whole circuit holds the scored registers first."""

    @classmethod
    def of(cls, folder: Folder, entry: Entry, keys: Sequence[str], has_integers: bool) -> Self:
        """`has_integers` says that other keys, or the user, have shown the counts to be of decimal numbers."""
        scored = dict(entry.registers)
        registers = scored | folder.register_sizes(entry)
        # With one register, 0 and 1 score the same as numbers and as bits that a spreadsheet has cut short.
        is_harmless = len(registers) == 1 and {key.strip() for key in keys} <= {"0", "1"}
        is_decimal = (has_integers or is_harmless) and not any(map(_is_plainly_bits, keys))
        width = None if is_decimal else len(_PUNCTUATION.sub("", keys[0]))
        # QASM and QPY declare their registers in order. pytket goes by name, which puts `m` before `out`.
        is_ordered = len(scored) == 1 or folder.format not in ("pytket", "qir")
        return cls(entry.file, scored, registers, width, is_ordered)

    def read(self, key: str, order: str, where: str) -> dict[str, str]:
        """Return the bits of each register that a key gives, bit 0 first. `order` is that of a string of bits."""
        text = key.strip()
        if _PREFIXED.fullmatch(text):
            if not self.is_ordered:
                raise self._unnamed(key, where)
            return self._from_number(int(text, 0), key, where)
        if self.width is None and _DECIMAL.fullmatch(text):
            # A QIR runtime gives an integer for each register, and Qiskit one for them all.
            if len(self.scored) > 1:
                raise self._unnamed(key, where)
            return self._from_number(int(text), key, where)
        if (named := _NAMED.findall(text)) and _BETWEEN_NAMED.fullmatch(_NAMED.sub("", text)):
            return self._from_names(named, key, where)
        if self.width is None:
            raise self._bad(key, where, "the other outcomes are integers, so give this one in plain digits too")
        return self._from_bits(_PUNCTUATION.sub("", text), order, key, where)

    def _from_number(self, number: int, key: str, where: str) -> dict[str, str]:
        total = sum(self.registers.values())
        if number.bit_length() > total:
            raise self._bad(key, where, f"as a number it has {number.bit_length()} bits, and they hold {total}")
        return _divided(_bits(number, total), self.registers)

    def _from_names(self, named: list[tuple[str, str]], key: str, where: str) -> dict[str, str]:
        values = {name: int(digits) for name, digits in named}
        if len(values) < len(named) or not values.keys() >= self.scored.keys():
            raise self._bad(key, where, f"name each of {listed(self.scored)} once")
        for name, value in values.items():
            # A folder of QIR does not tell the registers that only condition gates.
            if name not in self.registers and not re.fullmatch("m[0-9]*", name):
                raise self._bad(key, where, f"it has no register `{name}`")
            if name in self.registers and value.bit_length() > self.registers[name]:
                raise self._bad(key, where, f"`{name}` cannot hold {value}")
        return {name: _bits(value, self.registers.get(name, 1)) for name, value in values.items()}

    def _from_bits(self, bits: str, order: str, key: str, where: str) -> dict[str, str]:
        """Qiskit reverses the circuit's order. pytket goes by name, so `m` precedes `out`."""
        registers = self.scored if len(bits) == sum(self.scored.values()) else self.registers
        if bits.strip("01") or len(bits) != sum(registers.values()) or len(bits) != self.width:
            together = " together" if len(self.scored) > 1 else ""
            every = ", or all bits" if self.registers != self.scored else ""
            advice = (
                f"give the bits of {listed(self.scored)}{together}{every}, alike in every outcome; a spreadsheet "
                "drops leading zeros from a number\nif the outcomes are integers, give `--bit-order integer`, "
                "or name each register as in `c=2`"
            )
            raise self._bad(key, where, advice)
        return _divided(bits, dict(sorted(registers.items()))) if order == "pytket" else _divided(bits[::-1], registers)

    @property
    def _sizes(self) -> str:
        return listed(f"{name}[{size}]" for name, size in self.registers.items())

    def _bad(self, key: str, where: str, advice: str) -> QdccError:
        return BAD_BITS.error(where=where, key=key, file=self.file, sizes=self._sizes, advice=advice)

    def _unnamed(self, key: str, where: str) -> QdccError:
        example = " ".join(f"{name}=0" for name in self.scored)
        return UNNAMED.error(where=where, key=key, file=self.file, sizes=self._sizes, example=example)


def _bits(number: int, size: int) -> str:
    return format(number, f"0{size}b")[::-1]


def _divided(bits: str, sizes: Mapping[str, int]) -> dict[str, str]:
    registers, start = {}, 0
    for name, size in sizes.items():
        registers[name] = bits[start : start + size]
        start += size
    return registers
