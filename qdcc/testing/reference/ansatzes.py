"""What a word may have as its ansatz: a standard one, or a custom circuit that fits any width."""

from dataclasses import dataclass
from math import pi

from qdcc.testing.reference import gates


@dataclass(frozen=True)
class Standard:
    name: str = "sim4"
    layers: int | None = None

    def setting(self):
        return self.name if self.layers is None else f"{self.name}(layers = {self.layers})"

    def gates(self, n, angle):
        return gates.ansatz(self.name, n, 3 if self.layers is None else self.layers, angle)


@dataclass(frozen=True)
class Angle:
    """A sum of `(coefficient, name)` terms, where a name is `?`, `pi` or one that `let` binds."""

    terms: tuple

    def source(self):
        text = ""
        for coefficient, name in self.terms:
            size = abs(coefficient)
            term = {1: name, 0.5: f"{name} / 2"}.get(size, f"{size} * {name}")
            if coefficient < 0:
                text = f"{text or 0} - {term}"
            elif text:
                text = f"{text} + {term}"
            else:
                text = term
        return text

    def value(self, names, angle):
        return sum(coefficient * (angle() if name == "?" else names[name]) for coefficient, name in self.terms)


@dataclass(frozen=True)
class Step:
    """A gate, which a word with too few qubits leaves out."""

    gate: str
    qubits: tuple
    angle: Angle | None = None

    def source(self):
        arguments = [self.angle.source()] if self.angle else []
        arguments += [f"q[{i}]" for i in self.qubits]
        call = f"{self.gate}({', '.join(arguments)})"
        return f"if len(q) > {max(self.qubits)} {{ {call} }}" if max(self.qubits) else call


@dataclass(frozen=True)
class Custom:
    name: str
    steps: tuple = ()
    shared: tuple = ()

    def setting(self):
        return self.name

    def source(self):
        lines = [f"let {name} = ?" for name in self.shared] + [step.source() for step in self.steps]
        return f"circuit {self.name}(q) {{\n" + "".join(f"  {line}\n" for line in lines) + "}"

    def gates(self, n, angle):
        names = {"pi": pi} | {name: angle() for name in self.shared}
        return [
            (step.gate, (step.angle.value(names, angle),) if step.angle else (), step.qubits)
            for step in self.steps
            if max(step.qubits) < n
        ]


def angle_count(ansatz, qubits):
    asked = []
    ansatz.gates(qubits, lambda: asked.append(None) or 0.0)
    return len(asked)


def _steps(text):
    """Fixed gates from shorthand: `h:0 cx:01` is h(q[0]) cx(q[0], q[1])."""
    pairs = (word.split(":") for word in text.split())
    return tuple(Step(gate, tuple(map(int, qubits))) for gate, qubits in pairs)


def _turn(gate, qubits, *terms):
    return Step(gate, qubits, Angle(terms))


CLIFFORDS = (
    Custom("nothing"),
    Custom("exchange", _steps("swap:01")),
    Custom("exchange_by_cx", _steps("cx:01 cx:10 cx:01")),
    Custom("cycle", _steps("swap:02 swap:13 swap:01")),
    Custom("hadamards", _steps("h:0 h:1 h:2")),
    Custom("cnot", _steps("cx:01 cx:12")),
    Custom("paulis", _steps("x:0 y:1 z:2")),
    Custom("phases", _steps("s:0 cz:01 sdg:1 cz:20")),
    Custom("clifford", _steps("h:0 s:0 sx:1 cy:01 sdg:1 h:1 cz:12 y:0 cx:20 sx:3 cx:31")),
)

OTHERS = (
    Custom("toffolis", _steps("h:0 t:0 sx:0 h:1 cx:01 tdg:1 ccx:012 h:2 cswap:201 ccx:310")),
    Custom(
        "fixed_turns",
        (
            _turn("ry", (0,), (0.3, "pi")),
            _turn("rxx", (0, 1), (0.5, "pi")),
            _turn("cry", (1, 0), (-0.7, "pi")),
            _turn("rzz", (2, 0), (0.25, "pi")),
        ),
    ),
    Custom(
        "tied",
        (
            _turn("ry", (0,), (1, "t")),
            _turn("rz", (0,), (0.5, "t"), (-1, "b")),
            _turn("rx", (1,), (-2, "t"), (0.5, "pi")),
            _turn("crz", (0, 1), (1, "?"), (1.5, "b")),
            _turn("cry", (1, 2), (1, "t"), (1, "b")),
            _turn("crx", (1, 0), (3, "?")),
        ),
        shared=("t", "b"),
    ),
    Custom(
        "ising",
        (
            _turn("rx", (0,), (1, "?"), (-0.5, "?")),
            _turn("rxx", (0, 1), (1, "?")),
            _turn("ryy", (1, 0), (1, "a")),
            _turn("rzz", (0, 1), (-1, "a"), (1, "pi")),
            _turn("ryy", (1, 2), (2, "?")),
            _turn("rxx", (3, 0), (0.5, "a")),
        ),
        shared=("a",),
    ),
)
