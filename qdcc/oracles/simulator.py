"""A sparse simulator, which runs a routine's own gates on every index at once.

With the index fixed, only the wires and the phase gradient are in superposition. Every other qubit is held as an
integer with one bit for each index. What happens to the wires is noted as small matrices, and a state vector is made
for one index at a time. A diagonal block runs on each value of its wires, and on random values of the gradient, whose
phase must not depend on them. Measurements are not sampled: the sign that each outcome leaves must cancel.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from math import pi
from operator import xor

import numpy as np

from qdcc.ir.embedding.matrices import I2, Matrix, matrix_of
from qdcc.ir.gates import Gate
from qdcc.oracles.paulis import PHASES
from qdcc.oracles.routine import ONE, Bank, Block, Op, Parity, Routine, chosen
from qdcc.oracles.states import MOST_FUSED, State
from qdcc.oracles.tables import Flags, Integers, columns_of, unpacked
from qdcc.support.diagnostics import Message, QdccError

LANES = 8
"""The copies of each index: one for each value of a diagonal block's three wires, at most."""
_TOLERANCE = 1e-9

FAULTY = Message(
    "the oracle is wrong: {cause}",
    help="this is a fault in qdcc: please report it, and try `--construction paper`",
)


def simulate(routine: Routine, texts: int) -> Iterator[State]:
    """The wires' state for each index, up to phase. Raises `QdccError` unless all else ends as it began."""
    machine = _Machine(routine, texts)
    before = {q: value for q, value in machine.values.items() if value}
    machine.run(routine.block)
    if {q: value for q, value in machine.values.items() if value} != before:
        raise _fault("an ancilla does not come back to zero, or the index changes")
    if any(sign not in (0, machine.ones) for sign in machine.signs.values()):
        raise _fault("a measurement leaves a sign that depends on the index")
    if any(abs(state[1]) > _TOLERANCE for state in machine.gradient.values()):
        raise _fault("the phase gradient does not come back to zero")
    return machine.wires.states()


def _fault(cause: str) -> QdccError:
    return FAULTY.error(cause=cause)


class _Wires:
    """Gates on the wires, multiplied out between swaps. A swap only renames qubits, in the texts where it acts."""

    def __init__(self, qubits: Sequence[int], texts: int) -> None:
        self.texts = texts
        self.names = {q: np.full(texts, q) for q in qubits}
        self.open: dict[int, tuple[tuple[int, ...], Matrix]] = {}
        self.steps: list[tuple[Integers, Matrix]] = []

    def apply(self, matrices: Matrix, qubits: tuple[int, ...]) -> None:
        """One matrix, or one for each text."""
        if len({*qubits, *(other for q in qubits if q in self.open for other in self.open[q][0])}) > MOST_FUSED:
            self.close(qubits)
        on, product = tuple[int, ...](), np.ones((1, 1, 1), complex)
        for q in qubits:
            if q not in on:
                more, factor = self.open.get(q, ((q,), I2[None]))
                on += more
                product = product[:, :, None, :, None] * factor[:, None, :, None, :]
                product = product.reshape(-1, 1 << len(on), 1 << len(on))
        order = (*qubits, *(q for q in on if q not in qubits))
        axes = [1 + on.index(q) for q in order]
        tensor = product.reshape(-1, *[2] * (2 * len(on))).transpose(0, *axes, *(len(on) + axis for axis in axes))
        product = (matrices @ tensor.reshape(len(tensor), 1 << len(qubits), -1)).reshape(-1, *product.shape[1:])
        self.open |= dict.fromkeys(order, (order, product))

    def close(self, qubits: Sequence[int]) -> None:
        for q in qubits:
            if q in self.open:
                on, product = self.open[q]
                self.steps.append((np.stack([self.names[other] for other in on], axis=1), product))
                for other in on:
                    del self.open[other]

    def swap(self, texts: Flags, a: int, b: int) -> None:
        self.close((a, b))
        first, second = self.names[a], self.names[b]
        self.names[a], self.names[b] = np.where(texts, second, first), np.where(texts, first, second)

    def states(self) -> Iterator[State]:
        self.close(list(self.open))
        steps = [(names, product, _acts(product, names.shape[1])) for names, product in self.steps]
        for text in range(self.texts):
            state, final = State(), {int(names[text]): q for q, names in self.names.items()}
            for names, product, acts in steps:
                own = text % len(product)
                if any(acts[own]):  # a qubit that is only passed by must not join the cluster
                    part = tuple(slice(None) if act else 0 for act in acts[own] * 2)
                    qubits = [final[q] for q, act in zip(names[text].tolist(), acts[own], strict=True) if act]
                    state.apply(product[own].reshape([2] * len(part))[part].reshape(1 << len(qubits), -1), qubits)
            yield state


def _acts(matrices: Matrix, width: int) -> list[list[bool]]:
    """For each matrix and each of its qubits, whether it does anything there."""
    tensor = matrices.reshape(-1, *[2] * (2 * width))
    blocks = [np.moveaxis(tensor, (1 + q, 1 + width + q), (0, 1)) for q in range(width)]
    gaps = [(abs(b[0, 0] - b[1, 1]) + abs(b[0, 1]) + abs(b[1, 0])).reshape(len(matrices), -1) for b in blocks]
    acts: list[list[bool]] = (np.stack([gap.max(axis=1) for gap in gaps], axis=1) > 1e-13).tolist()
    return acts


class _Machine:
    def __init__(self, routine: Routine, texts: int) -> None:
        self.texts, self.size = texts, LANES * texts
        self.ones, self.lane = (1 << self.size) - 1, (1 << texts) - 1
        index = routine.named.get("index", ())
        numbers = columns_of(np.tile(np.arange(texts), LANES), len(index))
        self.values = defaultdict(int, {ONE: self.ones, **dict(zip(index, numbers, strict=True))})
        self.wires = _Wires(Bank.WIRES.among(routine.numbers), texts)
        self.gradient = dict.fromkeys(Bank.GRADIENT.among(routine.numbers), I2[0])
        self.superposed = {*self.wires.names, *self.gradient}
        self.signs: defaultdict[int | None, int] = defaultdict(int)
        """For each measured bit, the lanes that have a factor -1 if it was 1."""
        self.phases = np.zeros(self.size)
        self.draw = random.Random(0)

    def run(self, op: Op) -> None:
        if isinstance(op, Gate):
            self.classical(op) if self.superposed.isdisjoint(op.qubits) else self.quantum(op)
        elif isinstance(op, Parity):
            self.values[op.target] ^= reduce(xor, map(self.values.__getitem__, chosen(op.sources, op.mask)), 0)
        elif isinstance(op, Block) and op.diagonal:
            self.diagonal(op)
        else:
            for inner in op.ops if isinstance(op, Block) else op.gates():
                self.run(inner)

    def classical(self, gate: Gate) -> None:
        name, on, values = gate.name, gate.qubits, self.values
        if name == "cx":
            values[on[1]] ^= values[on[0]]
        elif name == "x":
            values[on[0]] ^= self.ones
        elif name in ("and", "unand"):
            both = values[on[0]] & values[on[1]]
            if values[on[2]] != (both if name == "unand" else 0):
                raise _fault("an AND does not find its target as it should be")
            values[on[2]] ^= both
        elif name in ("swap", "cswap"):
            moved = (values[on[-1]] ^ values[on[-2]]) & values[on[0] if name == "cswap" else ONE]
            values[on[-1]] ^= moved
            values[on[-2]] ^= moved
        elif name == "erase":
            self.signs[gate.bit] ^= values.pop(on[0], 0)
        elif name in ("z", "cz") and gate.bit is not None:
            self.signs[gate.bit] ^= values[on[0]] & values[on[-1]]
        elif name in ("rz", "z", "cz", "s", "sdg", "t", "tdg"):
            phase = float(gate.angles[0]) if gate.angles else PHASES[name][1]
            self.phases += phase * unpacked(values[on[0]] & values[on[-1]], self.size)
        else:
            raise _fault(f"`{name}` acts on a qubit that should hold a plain bit")

    def quantum(self, gate: Gate) -> None:
        name, on = gate.name, gate.qubits
        if len(on) == 1 and on[0] in self.gradient:
            self.gradient[on[0]] = I2[0] if name == "reset" else matrix_of(gate) @ self.gradient[on[0]]
        elif all(q in self.wires.names for q in on):
            self.wires.apply(matrix_of(gate), on)
        elif name == "cswap" and on[0] not in self.superposed and all(q in self.wires.names for q in on[1:]):
            self.wires.swap(unpacked(self.values[on[0]] & self.lane, self.texts), on[1], on[2])
        else:
            raise _fault(f"`{name}` entangles an ancilla")

    def diagonal(self, block: Block) -> None:
        wires, gradient, states = block.diagonal, Bank.GRADIENT.among(block.qubits), 1 << len(block.diagonal)
        lanes = np.repeat(np.arange(LANES) % states, self.texts)
        given = dict(zip(wires, columns_of(lanes, len(wires))[::-1], strict=True))
        self.values |= given | {q: self.draw.getrandbits(self.size) for q in gradient}
        self.superposed -= {*wires, *gradient}
        self.phases = self.gradient_phases(gradient)
        for op in block.ops:
            self.run(op)
        factors = np.exp(1j * (self.phases - self.gradient_phases(gradient))).reshape(-1, states, self.texts)
        self.superposed |= {*wires, *gradient}
        left = {q: self.values.pop(q) for q in (*wires, *gradient)}
        others = [self.values[q] for q in block.qubits if q not in left]
        is_entangled = any(value >> self.texts != value & self.ones >> self.texts for value in others)
        if is_entangled or any(left[q] != given[q] for q in wires) or abs(factors - factors[0]).max() > _TOLERANCE:
            raise _fault("a rotation leaves its wires entangled with an ancilla")
        self.wires.apply(factors[0].T[:, :, None] * np.eye(states), wires)

    def gradient_phases(self, qubits: Sequence[int]) -> np.ndarray:
        """The phase of the gradient's amplitude at each lane's value."""
        phases = np.zeros(self.size)
        for q in qubits:
            zero, one = self.gradient[q]
            if abs(abs(zero) - abs(one)) > _TOLERANCE:
                raise _fault("the phase gradient is used before it is made")
            phases += np.angle(one / zero) % (2 * pi) * unpacked(self.values[q], self.size)
        return phases
