"""Importing lambeq's diagrams and weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qdcc.api.programs import loads
from qdcc.editor.formatter import format_source
from qdcc.ir.embedding.weights import Weights
from qdcc.language import printer
from qdcc.lower.program import Program
from qdcc.readers.lambeq.converting import Kind, converted_weights, translated
from qdcc.readers.lambeq.inputs import CountsLike, ansatz_of, diagrams_of
from qdcc.support.diagnostics import Diagnostic, UsageError, printable
from qdcc.support.files import StrPath, json_bytes, write_files
from qdcc.support.keywords import checks_keywords, require_choice


@dataclass(frozen=True)
class Conversion:
    """The program and the weights that lambeq's diagrams became."""

    source: str
    program: Program
    weights: Weights | None
    warnings: tuple[Diagnostic, ...]
    factors: Mapping[str, float]
    """For each diagram without outputs, the ratio of lambeq's score to its task's."""

    def scores(self) -> dict[str, dict[str, float]]:
        """The score of each task and label, normalised as lambeq's `NumpyModel` does it."""
        from qdcc.api.evaluating import evaluate

        found = {}
        for name, task in evaluate(self.program, weights=self.weights).tasks.items():
            factor = self.factors.get(name) or 1 / (sum(task.scores.values()) or 1)
            found[name] = {label: score * factor for label, score in task.scores.items()}
        return found

    def write(self, path: StrPath) -> list[Path]:
        """Write the program and, beside it, any weights, which it then declares. Returns the files."""
        if self.weights is None:
            files = [(Path(path), self.source.encode())]
        else:
            beside = weights_path(path)
            source = printer.weights(beside.name) + self.source
            files = [(beside, json_bytes(self.weights.to_json())), (Path(path), source.encode())]
        write_files(files)
        return [file for file, _ in reversed(files)]


def weights_path(program: StrPath) -> Path:
    path = Path(program).parent / f"{Path(program).stem}.weights.json"
    if '"' in path.name or printable(path.name) != path.name:
        raise UsageError(f"a program cannot declare weights in a file called `{path.name}`")
    return path


@checks_keywords()
def from_lambeq(
    diagrams: Any,
    *,
    ansatz: str,
    weights: Mapping[Any, Any] | StrPath | None = None,
    labels: Any = None,
    qubits: CountsLike = 1,
    ancillas: CountsLike = 0,
    single_qubit_params: int = 3,
    discard: bool = False,
    kind: Kind | None = None,
    holes: str | Sequence[str] = (),
) -> Conversion:
    """A program with a task for each of lambeq's diagrams. docs/lambeq.md describes the options.

    `diagrams` is a diagram, its `to_json()`, a JSON file's path, a list of those, or a mapping from names to them.
    """
    require_choice("kind", kind or "question", Kind)
    settings = ansatz_of(ansatz, qubits, ancillas, single_qubit_params, discard)
    read = diagrams_of(diagrams, holes, settings)
    translation = translated(read, labels, settings, kind)
    source = format_source(translation.source, "<converted>")
    program = loads(source, "<converted>")
    angles = None if weights is None else converted_weights(weights, program, translation)
    return Conversion(source, program, angles, (*settings.unused(read), *translation.warnings), translation.factors)
