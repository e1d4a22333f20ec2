"""A compiler for quantum text circuits. docs/api.md describes this interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from qdcc.support.notebook import Illustrated

__version__ = "0.1.0"

if TYPE_CHECKING:
    from qdcc.api.compiling import compile as compile
    from qdcc.api.compiling import ir_text as ir_text
    from qdcc.api.converting import from_lambeq as from_lambeq
    from qdcc.api.devices import cancel as cancel
    from qdcc.api.devices import collect as collect
    from qdcc.api.devices import submit as submit
    from qdcc.api.drawing import draw as draw
    from qdcc.api.evaluating import evaluate as evaluate
    from qdcc.api.evaluating import verify as verify
    from qdcc.api.explaining import explain as explain
    from qdcc.api.hardness import check_hardness as check_hardness
    from qdcc.api.hardness import random_text as random_text
    from qdcc.api.hardness import reduce as reduce
    from qdcc.api.oracles import oracle as oracle
    from qdcc.api.programs import diagnose as diagnose
    from qdcc.api.programs import load as load
    from qdcc.api.programs import loads as loads
    from qdcc.api.proving import prove as prove
    from qdcc.api.reading import read as read
    from qdcc.api.running import run as run
    from qdcc.api.searching import search as search
    from qdcc.api.sweeping import sweep as sweep
    from qdcc.api.training import objective as objective
    from qdcc.api.training import train as train
    from qdcc.compiler.compiled import Compilation as Compilation
    from qdcc.compiler.compiled import CompiledCircuit as CompiledCircuit
    from qdcc.editor.formatter import format_source as format_source
    from qdcc.exact.results import Results as Results
    from qdcc.ir.embedding.weights import Weights as Weights
    from qdcc.lower.program import Program as Program
    from qdcc.readers.generators.following import following as following
    from qdcc.support.diagnostics import Diagnostic as Diagnostic
    from qdcc.support.diagnostics import QdccError as QdccError
    from qdcc.support.diagnostics import UsageError as UsageError
else:
    # Each name is imported at first use, so that a command loads only the libraries that it needs.
    _EXPORTS = {
        "api.compiling": ("compile", "ir_text", "pipeline"),
        "api.building": ("ProgramBuilder",),
        "compiler.pipeline": ("Pass", "Pipeline"),
        "compiler.devices.device": ("Device",),
        "api.devices": ("cancel", "collect", "submit"),
        "api.evaluating": ("evaluate", "verify"),
        "api.oracles": ("oracle",),
        "api.searching": ("search",),
        "api.hardness": ("check_hardness", "random_text", "reduce"),
        "api.drawing": ("draw",),
        "api.explaining": ("explain",),
        "api.converting": ("from_lambeq",),
        "editor.formatter": ("format_source",),
        "api.proving": ("prove",),
        "api.reading": ("read",),
        "exact.results": ("Results",),
        "api.running": ("run",),
        "api.sweeping": ("sweep",),
        "api.training": ("objective", "torch_module", "train"),
        "readers.generators.following": ("following",),
        "api.programs": ("diagnose", "load", "loads"),
        "support.diagnostics": ("Diagnostic", "QdccError", "UsageError"),
        "ir.embedding.weights": ("Weights",),
        "compiler.compiled": ("Compilation", "CompiledCircuit"),
        "lower.program": ("Program",),
    }
    __all__ = [name for names in _EXPORTS.values() for name in names]

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"qdcc.{module}"), name)
        if name in ("ir", "testing"):
            return import_module(f"qdcc.{name}")
        raise AttributeError(f"module 'qdcc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


def _notebook_svg(subject: "Program | CompiledCircuit") -> str | None:
    from qdcc.views.drawing.views import notebook_svg

    return notebook_svg(subject)


Illustrated.draw_svg = _notebook_svg
