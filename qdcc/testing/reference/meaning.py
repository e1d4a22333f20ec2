"""The scores of a program's tasks, from state vectors that keep every ancilla and discarded qubit."""

import numpy as np

from qdcc.testing.reference import gates
from qdcc.testing.reference.ansatzes import angle_count
from qdcc.testing.reference.program import Call, Closest, Question, Scalar, Similarity
from qdcc.testing.reference.sandwich import Word, flatten


def scores(program, angles):
    """`{task: {label: score}}`, where `angles` is the `words` table of a weights file."""

    def lookup(key, count):
        if len(angles.get(key, ())) != count:
            raise ValueError(f"{key} needs {count} angles")
        return angles.get(key, ())

    return evaluate(program, lookup)


def evaluate(program, lookup):
    """Like `scores`, but asks `lookup(key, count)` for the angles of each word that it meets."""
    return {name: _task(program, lookup, task) for name, task in program.tasks.items()}


def _task(program, lookup, task):
    def run(body):
        state = State(program, lookup)
        for step in flatten(program, body):
            state.do(step)
        return state

    match task:
        case Question(text, answers):
            return {label: _overlap(run([Call(text)]), run(body)) for label, body in answers.items()}
        case Similarity(first, second):
            return {"value": _similarity(run([Call(first)]), run([Call(second)]))}
        case Closest(text, candidates):
            return {other: _similarity(run([Call(text)]), run([Call(other)])) for other in candidates}
        case Scalar(body):
            return {"value": _squared_norm(run(body).tensor)}


def _squared_norm(tensor):
    return float(np.sum(np.abs(tensor) ** 2))


def _overlap(text, answer):
    """tr(rho_text (rho_answer x I)), once the text has gained the answer's nouns."""
    wires = list(answer.wires)
    axes = text.axes(wires), answer.axes(wires)
    return _squared_norm(np.tensordot(text.tensor, answer.tensor.conj(), axes))


def _similarity(first, second):
    second.axes(first.wires)
    return _overlap(first, second)


class State:
    """An unnormalised state with an axis for each qubit. A qubit that is on no open wire is discarded."""

    def __init__(self, program, lookup):
        self.program = program
        self.lookup = lookup
        self.tensor = np.ones((), dtype=complex)
        self.qubits = []
        self.wires = {}
        self.closed = set()

    def do(self, step):
        match step:
            case Word(key, wires, ansatz, ancillas, inverse):
                axes = self.axes(wires) + [self.qubits.index(q) for q in self._add(_zeros(ancillas))]
                self.tensor = self._word(key, ansatz, self.tensor, axes, inverse)
            case Call("swap", (a, b)):
                self.axes([a, b])
                self.wires[a], self.wires[b] = self.wires[b], self.wires[a]
            case Call("cap", (a, b)):
                if a == b or {a, b} & (self.closed | set(self.wires)):
                    raise ValueError(f"cap({a}, {b}) needs two new wires")
                new = self._add(self._bell())
                self.wires[a], self.wires[b] = new[: self.program.qubits], new[self.program.qubits :]
            case Call("cup", (a, b)):
                self._test([a, b], self._bell())
            case Call("test", (wire,)):
                self._test([wire], self._noun(wire))
            case Call("test", (wire, noun)):
                self._test([wire], self._noun(noun))
            case Call("discard", (wire,)):
                self.axes([wire])
                self._close(wire)
            case _:
                raise ValueError(f"{step} is not declared")

    def axes(self, wires):
        """The axes of those wires' qubits. A noun's wire opens at its first use."""
        if len(set(wires)) < len(wires) or self.closed & set(wires):
            raise ValueError(f"a wire of {wires} is closed or named twice")
        for wire in wires:
            if wire not in self.wires:
                self.wires[wire] = self._add(self._noun(wire))
        return [self.qubits.index(qubit) for wire in wires for qubit in self.wires[wire]]

    def _add(self, tensor):
        new = [object() for _ in range(tensor.ndim)]
        self.tensor = np.multiply.outer(self.tensor, tensor)
        self.qubits += new
        return new

    def _close(self, wire):
        del self.wires[wire]
        self.closed.add(wire)

    def _test(self, wires, state):
        axes = self.axes(wires)
        self.tensor = np.tensordot(self.tensor, state.conj(), (axes, range(state.ndim)))
        self.qubits = [qubit for axis, qubit in enumerate(self.qubits) if axis not in axes]
        for wire in wires:
            self._close(wire)

    def _bell(self):
        size = 2**self.program.qubits
        return np.eye(size).reshape([2] * (2 * self.program.qubits)) / np.sqrt(size)

    def _noun(self, name):
        key = self.program.nouns[name].alias_of or name
        ansatz = self.program.nouns[key].ansatz or self.program.ansatz
        return self._word(key, ansatz, _zeros(self.program.qubits), range(self.program.qubits))

    def _word(self, key, ansatz, tensor, axes, inverse=False):
        angles = iter(self.lookup(key, angle_count(ansatz, len(axes))))
        circuit = ansatz.gates(len(axes), lambda: next(angles))
        for name, values, qubits in reversed(circuit) if inverse else circuit:
            unitary = gates.matrix(name, *values)
            tensor = gates.apply(unitary.conj().T if inverse else unitary, tensor, [axes[i] for i in qubits])
        return tensor


def _zeros(count):
    return np.eye(1, 2**count, dtype=complex).reshape([2] * count)
