"""Each pass's time and savings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from qdcc.compiler.compiled import Compilation
from qdcc.compiler.passes.expand import expand
from qdcc.compiler.pipeline import Pipeline
from qdcc.compiler.runner import Stage
from qdcc.compiler.synthesis.three_qubit import without_three_qubit_gates
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.gates import CACHED_BODIES, Body, Gate
from qdcc.support.tables import Table


class Sample(NamedTuple):
    """One pass on one circuit."""

    seconds: float
    qubits: int
    two_qubit_gates: int


class PassTiming(NamedTuple):
    """One pass, summed over the circuits. The sizes are those after it, and a saving may be negative."""

    name: str
    gives: str
    seconds: float
    qubits: int
    two_qubit_gates: int
    qubits_saved: int
    two_qubit_gates_saved: int


@dataclass(frozen=True)
class Timings:
    """Iterate over it, or look a pass up by its name."""

    passes: tuple[PassTiming, ...] = ()

    @staticmethod
    def of(pipeline: Pipeline, samples: Sequence[Sequence[Sample]], lowering: float) -> Timings:
        """`samples` has a row for each circuit. `lowering` is the time that the first pass took, for all of them."""
        passes: list[PassTiming] = []
        columns = zip(*samples, strict=True)
        for name, (_, gives), column in zip(pipeline.names, pipeline.forms(), columns, strict=False):
            seconds, qubits, gates = map(sum, zip(*column, strict=True))
            if passes:
                saved = passes[-1].qubits - qubits, passes[-1].two_qubit_gates - gates
                passes.append(PassTiming(name, gives.value, seconds, qubits, gates, *saved))
            else:
                passes.append(PassTiming(name, gives.value, seconds + lowering, qubits, gates, 0, 0))
        return Timings(tuple(passes))

    def __iter__(self) -> Iterator[PassTiming]:
        return iter(self.passes)

    def __getitem__(self, name: str) -> PassTiming:
        return {own.name: own for own in self.passes}[name]

    def to_json(self) -> list[dict[str, object]]:
        return [own._asdict() for own in self.passes]

    def table(self) -> Table:
        header = ["pass", "gives", "seconds", "qubits", "2q gates", "qubits saved", "2q saved"]
        rows = [
            [name, form, f"{seconds:.3f}", *(f"{count:,}" for count in counts)]
            for name, form, seconds, *counts in self.passes
        ]
        return Table(header, rows, ["total", "", f"{sum(own.seconds for own in self):.3f}", "", "", "", ""])

    def __str__(self) -> str:
        from io import StringIO

        text = StringIO()
        self.table().print(text)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def _repr_html_(self) -> str:
        return self.table().html()


@dataclass(frozen=True)
class TimedCompilation(Compilation):
    timings: Timings = Timings()


def sample_of(stage: Stage, embedding: Embedding) -> Sample:
    """A diagram is measured as the circuit that it would expand to, and a block as the gates inside it."""
    circuit = expand(stage.result, embedding) if isinstance(stage.result, Diagram) else stage.result
    return Sample(stage.seconds, len(circuit.used_qubits()), _two_qubit_gates(circuit.gates))


def _two_qubit_gates(gates: Iterable[Gate]) -> int:
    return sum(_within(gate.body) if gate.body else len(gate.qubits) == 2 for gate in without_three_qubit_gates(gates))


@lru_cache(CACHED_BODIES)
def _within(body: Body) -> int:
    return _two_qubit_gates(body.gates)
