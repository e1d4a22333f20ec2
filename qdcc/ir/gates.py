"""Gates, their angles, and the blocks that keep a word's gates together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import pi
from typing import Literal, NamedTuple

CACHED_BODIES = 1 << 14
"""The size of each cache of work done by body."""


@dataclass(frozen=True)
class Affine:
    """An angle that is linear in some parameters: `constant` plus the sum of `factor * parameters[index]`."""

    constant: float
    terms: tuple[tuple[int, float], ...]

    def __neg__(self) -> Affine:
        return self.scaled(-1.0)

    def __float__(self) -> float:
        raise TypeError("a symbolic angle has no value")

    def scaled(self, by: float) -> Affine:
        return Affine(self.constant * by, tuple((index, factor * by) for index, factor in self.terms))

    def at(self, parameters: Sequence[float]) -> float:
        return self.constant + sum(factor * parameters[index] for index, factor in self.terms)


Angle = float | Affine

# The gates of the circuit language: name -> (angles, qubits).
SIGNATURES: dict[str, tuple[int, int]] = {
    **dict.fromkeys(("h", "x", "y", "z", "s", "sdg", "t", "tdg", "sx"), (0, 1)),
    **dict.fromkeys(("cx", "cy", "cz", "swap"), (0, 2)),
    **dict.fromkeys(("ccx", "cswap"), (0, 3)),
    **dict.fromkeys(("rx", "ry", "rz"), (1, 1)),
    **dict.fromkeys(("crx", "cry", "crz", "rxx", "ryy", "rzz"), (1, 2)),
}

# The further gates that synthesis and devices use. `phased_x` is pytket's name for `r`, and the rest are Qiskit's.
DEVICE_SIGNATURES: dict[str, tuple[int, int]] = {
    **dict.fromkeys(("id", "sxdg"), (0, 1)),
    **dict.fromkeys(("ecr", "iswap"), (0, 2)),
    **dict.fromkeys(("p", "u1"), (1, 1)),
    **dict.fromkeys(("phased_x", "r", "u2"), (2, 1)),
    **dict.fromkeys(("u", "u3"), (3, 1)),
}

Entangler = Literal["rzz", "cz"]
"""The two-qubit gate to synthesise with. `rzz` may have any angle."""

_new = tuple.__new__  # moving gates is the inner loop of most passes, and this halves its cost
_ADJOINT_NAMES = {"s": "sdg", "sdg": "s", "t": "tdg", "tdg": "t"}


class Gate(NamedTuple):
    """One instruction of a circuit.

    Besides the gates of the language and of devices, `name` may be `measure` (into `bit`), `reset`, or `block` (the
    gates of `body`). A gate of any other name, such as a backend's own, has a `body` that defines it at its angles.
    Any gate but a measurement that has a `bit` acts only if that bit is 1.
    """

    name: str
    qubits: tuple[int, ...]
    angles: tuple[Angle, ...] = ()
    bit: int | None = None
    body: Body | None = None

    def on(self, qubits: tuple[int, ...]) -> Gate:
        return _new(Gate, (self[0], qubits, self[2], self[3], self[4]))

    def resources(self) -> tuple[int, ...]:
        """What orders this gate among others: its qubits, and its bit b as the negative number ~b."""
        return self.qubits if self.bit is None else (*self.qubits, ~self.bit)

    def adjoint(self) -> Gate:
        """The inverse of a gate of the language, up to a global phase."""
        if self.name == "sx":
            return Gate("rx", self.qubits, (-pi / 2,))
        return Gate(_ADJOINT_NAMES.get(self.name, self.name), self.qubits, tuple(-a for a in self.angles))

    def conjugate(self) -> tuple[Gate, ...]:
        """The complex conjugate of a gate of the language, up to a global phase. Most are symmetric matrices."""
        if self.name in ("ry", "cry"):
            return (self,)
        return (self, Gate("z", self.qubits[:1])) if self.name == "cy" else (self.adjoint(),)


@dataclass(frozen=True, eq=False)
class Body:
    """A unitary, as gates on qubits 0 to `width` - 1.

    Bodies hash by identity, and every use of a word shares one. That is what lets passes cache their work by word.
    """

    name: str
    width: int
    gates: tuple[Gate, ...]

    def on(self, qubits: tuple[int, ...]) -> Gate:
        return Gate("block", qubits, body=self)


def placed(gates: Iterable[Gate], qubits: Sequence[int] | dict[int, int]) -> list[Gate]:
    """The gates with each qubit q moved to `qubits[q]`."""
    return [
        _new(Gate, (name, (qubits[on[0]],) if len(on) == 1 else tuple([qubits[q] for q in on]), angles, bit, body))
        for name, on, angles, bit, body in gates
    ]


def flatten(gates: Iterable[Gate]) -> list[Gate]:
    """The gates with every body written out. The gates of a conditional block each take its condition."""
    flat: list[Gate] = []
    for gate in gates:
        if gate.body is None:
            flat.append(gate)
            continue
        inside = placed(flatten(gate.body.gates), gate.qubits)
        flat += inside if gate.bit is None else [each._replace(bit=gate.bit) for each in inside]
    return flat


def enclose(name: str, gates: Sequence[Gate], qubits: tuple[int, ...] = ()) -> Gate:
    """One block of these gates, by default on just the qubits that they touch. Equal gates give the same body."""
    qubits = qubits or tuple(dict.fromkeys([q for gate in gates for q in gate.qubits]))
    local = {q: index for index, q in enumerate(qubits)}
    return _interned(name, len(qubits), tuple(placed(gates, local))).on(qubits)


_interned = lru_cache(CACHED_BODIES)(Body)
