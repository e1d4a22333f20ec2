"""Amounts of memory, as users write them."""

import re

from qdcc.support.diagnostics import UsageError

DEFAULT_MEMORY = 4 * 10**9
_PREFIXES = ("", "k", "M", "G", "T", "P")
_SIZE = re.compile(r"(?ai)\s*(?P<number>\d+(?:\.\d+)?)\s*(?:(?P<prefix>[kmgtp])(?P<binary>i?))?b?\s*")


def bytes_in(memory: float | str) -> float:
    """The bytes in an amount, which is a number or text such as `500MB` or `8 GiB`."""
    amount = memory
    if isinstance(memory, str) and (match := _SIZE.fullmatch(memory)):
        power = [prefix.lower() for prefix in _PREFIXES].index((match["prefix"] or "").lower())
        base = 1024 if match["binary"] else 1000
        amount = float(match["number"]) * base**power
    if not isinstance(amount, int | float) or not amount >= 1000:
        raise UsageError(f"the memory should be a size of at least 1kB, such as `500MB` or `8GB`, not `{memory}`")
    return amount


def size_text(amount: float) -> str:
    """An amount of bytes to three digits, such as `1.5 GB`."""
    for power, prefix in enumerate(_PREFIXES):
        if amount < 999.5 * 1000**power:
            return f"{amount / 1000**power:.3g} {prefix}B"
    return f"over 1,000 {_PREFIXES[-1]}B"
