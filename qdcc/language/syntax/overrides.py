"""Model settings that come from outside a program, and take the place of its own."""

from collections.abc import Sequence

from qdcc.language.syntax import tree
from qdcc.language.syntax.parser import parse
from qdcc.support.diagnostics import QdccError, Report, Source, UsageError


def with_model(declarations: Sequence[tree.Declaration], settings: str) -> list[tree.Declaration]:
    """`settings` is what stands between the braces of `model { }`. Settings that it does not name are kept."""
    report = Report()
    parsed = parse(Source("<model>", f"model {{ {settings} }}"), report)
    if faults := report.sorted():
        raise QdccError(faults)
    if len(parsed) != 1 or not isinstance(parsed[0], tree.ModelDeclaration):
        raise UsageError(f"a model is a list of settings, such as `qubits = 2, ansatz = iqp`, not `{settings}`")
    named = {setting.name.text for setting in parsed[0].settings.entries}

    def trimmed(model: tree.ModelDeclaration) -> tree.ModelDeclaration:
        return tree.ModelDeclaration(
            tree.Settings(tuple(e for e in model.settings.entries if e.name.text not in named))
        )

    return [*(trimmed(own) if isinstance(own, tree.ModelDeclaration) else own for own in declarations), *parsed]
