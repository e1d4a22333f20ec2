"""The labels of a lambeq data set, as the outcomes that tasks expect."""

from collections.abc import Sequence
from typing import Any

from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.ansatz import Ansatz
from qdcc.readers.lambeq.diagrams import StringDiagram
from qdcc.support import limits
from qdcc.support.diagnostics import counted


def expected_outcomes(labels: Any, origin: str, diagrams: Sequence[StringDiagram], ansatz: Ansatz) -> dict[str, str]:
    """The outcome that each task expects. A label is an outcome's number, or is one-hot, or is None."""
    labels = _plain(labels)
    if not isinstance(labels, list) or len(labels) != len(diagrams):
        raise messages.BAD_LABELS.error(origin=origin, count=counted(len(diagrams), "label"))
    expects = {}
    for diagram, label in zip(diagrams, map(_plain, labels), strict=True):
        if label is None:
            continue
        qubits, number = ansatz.size(diagram.cod), label
        outcomes = 1 << qubits if 0 < qubits <= limits.OUTCOME_QUBITS else 0
        if isinstance(label, list):
            flat = label
            for _ in range(qubits):  # lambeq's outputs have an axis for each qubit
                flat = [each for row in flat for each in (row if isinstance(row, list) else [row])]
            is_one_hot = len(flat) == outcomes and flat.count(1) == 1 and flat.count(0) == outcomes - 1
            number = flat.index(1) if is_one_hot else None
        if not isinstance(number, int | float) or number not in range(outcomes):
            fields = {"label": f"{label!r:.40}", "outcomes": counted(outcomes, "outcome")}
            raise messages.BAD_LABEL.error(None, place=diagram.place, hint="", **fields)
        expects[diagram.name] = f"{int(number):0{qubits}b}"
    return expects


def _plain(value: Any) -> Any:
    """Arrays and tuples as lists."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value
