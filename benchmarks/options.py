"""The choices that every section is given."""

from dataclasses import dataclass

from qdcc.compiler.options import DEFAULT_LEVEL


@dataclass(frozen=True)
class Options:
    level: int = DEFAULT_LEVEL
    only: tuple[str, ...] = ()
    """The workloads to run, or none for all."""
    target: str | None = None
    sample: int | None = None
    """How many tasks of each workload to take."""
