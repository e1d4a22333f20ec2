"""From lambeq's symbols, whose values are in turns, to qdcc's weights."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import fmod, isfinite, tau
from typing import Any

from qdcc.ir.embedding.weights import Model, Weights
from qdcc.ir.word import Word
from qdcc.readers.lambeq import diagrams, messages
from qdcc.support.diagnostics import counted, listed

_PERIOD = 2  # turns, for a controlled rotation


def weights_from(
    symbols: object, origin: str, words: Iterable[Word], origins: Mapping[str, diagrams.Word], model: Model
) -> Weights:
    """A word's k-th symbol is its circuit's k-th `?`. Symbols of other words are left out."""
    values = _by_word(symbols, origin)
    angles, missing = {}, []
    for word in dict.fromkeys(words):
        if not (count := word.template.angles) and word.key not in origins:
            continue
        prefix = origins[word.key].symbol
        if not (own := values.get(prefix, {})) and count:
            missing.append(origins[word.key])
        elif len(own) != count:
            qubits = counted(word.qubits, "qubit")
            fields = {"wanted": counted(count, "angle"), "given": counted(len(own), "symbol"), "qubits": qubits}
            name = origins[word.key].name
            raise messages.WRONG_COUNT.error(
                None, word=name, ansatz=word.ansatz, origin=origin, prefix=prefix, **fields
            )
        elif gaps := [index for index in range(count) if str(index) not in own]:
            raise messages.SYMBOL_GAP.error(origin=origin, symbol=f"{prefix}_{gaps[0]}")
        else:
            angles[word] = [tau * fmod(own[str(index)], _PERIOD) for index in range(count)]
    if missing:
        names = listed(dict.fromkeys(word.name for word in missing))
        raise messages.MISSING_SYMBOLS.error(origin=origin, words=names, symbol=f"{missing[0].symbol}_0")
    return Weights.of(angles, model)


def _by_word(symbols: object, origin: str) -> dict[str, dict[str, float]]:
    if not isinstance(symbols, Mapping):
        raise messages.NOT_SYMBOLS.error(origin=origin, cause="it is no mapping")
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for symbol, value in symbols.items():
        prefix, _, index = str(symbol).rpartition("_")
        if (number := _number(value)) is None:
            raise messages.NOT_SYMBOLS.error(origin=origin, cause=f"`{symbol}` has `{value!r:.40}`")
        values[prefix][index] = number
    return values


def _number(value: Any) -> float | None:
    """numpy's and torch's scalars count."""
    try:
        return None if isinstance(value, str | bytes | bool) or not isfinite(value) else float(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None
