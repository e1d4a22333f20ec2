"""The fixed words that a discourse is wired with."""

from functools import cache

from qdcc.ir.gates import Gate
from qdcc.ir.word import Word, fixed_word

ZERO = fixed_word("zero", (1,))
CNOT = fixed_word("cnot", (1, 1), Gate("cx", (0, 1)))
"""Onto a zero it copies a wire. Before a test for zero it merges two, multiplying their amplitudes pointwise."""


@cache
def basis_state(bits: str) -> Word:
    """The state of one wire whose qubits have these bits, such as `01`."""
    if bits == "0":
        return ZERO
    flips = [Gate("x", (qubit,)) for qubit, bit in enumerate(bits) if bit == "1"]
    return fixed_word(bits, (len(bits),), *flips)


@cache
def spider(legs: int) -> Word:
    """The GHZ state. On one leg it is the uniform superposition."""
    copies = [Gate("cx", (q - 1, q)) for q in range(1, legs)]
    return fixed_word("spider", (1,) * legs, Gate("h", (0,)), *copies)


def is_spider(word: Word) -> bool:
    return word is spider(len(word.wires))
