"""Amounts of memory, as users write them."""

import re

from qdcc.support.diagnostics import UsageError

DEFAULT_MEMORY = 4 * 10**9
_PREFIXES = ("", "k", "M", "G", "T", "P")


def bytes_in(memory: float | str) -> float:
    """A number of bytes, or text such as `500MB` or `8 GiB`."""
    amount = memory
    if isinstance(memory, str) and (
        match := re.fullmatch(r"(?ai)\s*(\d+(?:\.\d+)?)\s*(?:([kmgtp])(i?))?b?\s*", memory)
    ):
        power = [prefix.lower() for prefix in _PREFIXES].index((match[2] or "").lower())
        amount = float(match[1]) * (1024 if match[3] else 1000) ** power
    if not isinstance(amount, int | float) or not amount >= 1000:
        raise UsageError(f"the memory should be a size of at least 1kB, such as `500MB` or `8GB`, not `{memory}`")
    return amount


def size_text(amount: float) -> str:
    for power, prefix in enumerate(_PREFIXES):
        if amount < 999.5 * 1000**power:
            return f"{amount / 1000**power:.3g} {prefix}B"
    return f"over 1,000 {_PREFIXES[-1]}B"
