"""Choosing a construction, and what is known of the result."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, log2
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from qdcc.oracles.choices import DEFAULT_PRECISION, PRECISIONS, Construction, OracleFormat, require_precision
from qdcc.oracles.constructions import Candidate, candidates, given_state, paper_candidate
from qdcc.oracles.problem import Problem
from qdcc.oracles.routine import Counts, Routine
from qdcc.support.diagnostics import Message, UsageError, counted
from qdcc.support.progress import Progress

if TYPE_CHECKING:
    from qdcc.compiler.devices.device import Device
    from qdcc.oracles.devices import Placed
    from qdcc.support.files import StrPath

TOO_FEW_QUBITS = Message(
    "the oracle for `{task}` does not fit in {limit}",
    note="{which} needs {least:,}",
    help="allow more qubits, or compare texts with fewer nouns",
)


class Point(NamedTuple):
    """What W costs in one design."""

    design: str
    qubits: int
    toffolis: int
    rotations: int
    toffolis_with_qram: int


@dataclass(frozen=True)
class Oracle:
    """V and W for a task. Index i is `labels[i]`, and its score is tr(ρσ) on the two `compared` registers."""

    problem: Problem
    precision: int
    design: str
    v: Routine
    w: Routine
    error: float
    """For any index, a bound on the distance of W's state from the true one, up to phase, and on its score's error."""
    errors: Mapping[str, float]
    """The same for each part of W."""
    load_once: Counts
    """Lookups at W's two ends, which an algorithm that calls W and its inverse in turn need make only once."""
    frontier: tuple[Point, ...]
    """The designs that no other beats on both qubits and priced Toffolis, narrowest first."""
    placed: Mapping[str, Placed]
    """`V` and `W` in a device's own gates, if there is a device."""

    @property
    def task(self) -> str:
        return self.problem.task

    @property
    def labels(self) -> tuple[str, ...]:
        return self.problem.labels

    @property
    def toffolis_with_qram(self) -> int:
        """W's Toffolis, if hardware answered its lookups."""
        return _toffolis_with_qram(self.w)

    def scores(self) -> dict[str, float]:
        """The scores that V and W give, with their rounded angles."""
        from qdcc.oracles.verifying import scores

        return dict(zip(self.labels, scores(self.v, self.w, len(self.labels)), strict=True))

    def verify(self, progress: Progress | None = None) -> float:
        """Simulate every index. Returns the largest error, and raises `QdccError` if it is above `error`."""
        from qdcc.oracles.verifying import verify

        return verify(self.problem, self.v, self.w, self.error, progress)

    def to_json(self) -> dict[str, Any]:
        """The figures at the top level are W's."""
        touched = {part: len(tally.qubits) for part, tally in self.w.block.tallies.items()}
        parts = {
            part: {**counts._asdict(), "qubits": touched[part], "error": self.errors.get(part, 0.0)}
            for part, counts in self.w.parts.items()
        }
        return {
            "qdcc_oracle": 1,
            "task": self.task,
            "design": self.design,
            "precision": self.precision,
            **self._described("W"),
            "error": self.error,
            "toffolis_with_qram": self.toffolis_with_qram,
            "parts": parts,
            "v": self._described("V"),
            "frontier": [point._asdict() for point in self.frontier],
            "labels": list(self.labels),
            **({"nouns": list(self.problem.nouns)} if self.problem.arguments is None else {}),
        }

    def _described(self, name: Literal["V", "W"]) -> dict[str, Any]:
        routine = self.v if name == "V" else self.w
        described = {**routine.counts._asdict(), "priced_toffolis": routine.counts.priced(self.precision)}
        device = {"device": self.placed[name].to_json()} if self.placed else {}
        return {**described, "qubits": routine.qubits, "registers": routine.registers, **device}

    def write(self, folder: StrPath, format: OracleFormat = "qasm") -> dict[str, Any]:
        """Write V, W and oracle.json, whose content is returned. A failure changes no old file."""
        from qdcc.oracles.writing import write_oracle

        return write_oracle({"V": self.v, "W": self.w}, self.placed, self.to_json(), folder, format)

    def plot(self, path: StrPath) -> None:
        """Toffolis against qubits, as an .svg, .png or .pdf file."""
        from qdcc.oracles.plot import plot

        paper = _point(paper_candidate(self.problem, self.precision, self.w.unitary))
        ours = self.frontier
        if self.design == paper.design:
            ours = tuple(
                map(_point, _frontier(candidates(self.problem, self.precision, self.w.unitary), self.precision))
            )
        chosen = Point(
            self.design, self.w.qubits, self.w.counts.toffolis, self.w.counts.rotations, self.toffolis_with_qram
        )
        plot(path, ours, paper, chosen, self.precision)


def require_sizes(precision: int, max_qubits: int | None) -> None:
    require_precision(precision)
    if max_qubits is not None and max_qubits < 1:
        raise UsageError(f"the most qubits must be at least 1, not {max_qubits}")


def build(
    problem: Problem,
    precision: int,
    construction: Construction = "cheapest",
    max_qubits: int | None = None,
    unitary: bool = False,
    device: Device | None = None,
) -> Oracle:
    """On a device the circuits are unitary, and the cheapest is the one with the fewest two-qubit gates."""
    require_sizes(precision, max_qubits)
    unitary = unitary or device is not None
    is_paper = construction == "paper"
    found = [paper_candidate(problem, precision, unitary)] if is_paper else [*candidates(problem, precision, unitary)]
    frontier, v = _frontier(found, precision), given_state(problem, precision)
    least = max(frontier[0].w.qubits, v.qubits)
    limits = [(max_qubits, "")] * (max_qubits is not None) + ([(device.qubits, f" of {device.name}")] if device else [])
    limit, whose = min(limits, default=(None, ""))
    if limit is not None and least > limit:
        which = "the paper's construction" if is_paper else "the narrowest construction"
        raise TOO_FEW_QUBITS.error(task=problem.task, limit=counted(limit, "qubit") + whose, which=which, least=least)

    fitting = [c for c in (found if device else frontier) if limit is None or c.w.qubits <= limit]
    design, w = frontier[0] if construction == "narrowest" else fitting[-1]
    placed = {}
    if device:
        from qdcc.oracles.devices import entanglers, place

        if construction == "cheapest":
            design, w = min(fitting, key=lambda candidate: (entanglers(candidate.w), candidate.w.qubits))
        placed = {name: place(routine, device) for name, routine in (("V", v), ("W", w))}
    errors = {part: float(bounds.max()) for part, bounds in design.errors.items()}
    error = design.error
    once = w.parts.get("lookups", Counts()) if design.loads_once else Counts()
    return Oracle(problem, precision, design.name, v, w, error, errors, once, tuple(map(_point, frontier)), placed)


def fine_enough(built_at: Callable[[int], Oracle], error: float) -> Oracle:
    """The oracle at the default precision, or with as many more bits as bring its bound within `error`."""
    found = built_at(DEFAULT_PRECISION)
    while found.error > error and found.precision < PRECISIONS[-1]:
        more = ceil(log2(found.error / error))  # each bit halves the bound
        found = built_at(min(found.precision + more, PRECISIONS[-1]))
    return found


def _frontier(found: Iterable[Candidate], precision: int) -> Sequence[Candidate]:
    def cost(candidate: Candidate) -> int:
        return candidate.w.counts.priced(precision)

    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda c: (c.w.qubits, cost(c), c.w.counts.cliffords)):
        if not kept or cost(candidate) < cost(kept[-1]):
            kept.append(candidate)
    return kept


def _point(candidate: Candidate) -> Point:
    design, w = candidate
    return Point(design.name, w.qubits, w.counts.toffolis, w.counts.rotations, _toffolis_with_qram(w))


def _toffolis_with_qram(w: Routine) -> int:
    return w.counts.toffolis - w.parts.get("lookups", Counts()).toffolis
