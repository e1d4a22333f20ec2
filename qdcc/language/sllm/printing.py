"""Proofs as text, LaTeX and JSON."""

import re
from collections.abc import Iterator

from qdcc.language.sllm.proofs import Proof
from qdcc.support.diagnostics import printable

_TOKEN = re.compile(r'"(?P<quoted>[^"]*)"|->|[\\/*!@(), ]|(?P<name>[^\\/*!@(), ]+)')
_SYMBOLS = {"->": r"\longrightarrow", "\\": r"\backslash ", "*": r"\cdot ", "!": "{!}", "@": r"\nabla "}
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_text(proof: Proof) -> str:
    """One numbered line for each step, so that a long proof grows down and not sideways."""
    lines = [(printable(str(step.conclusion)), step.rule, premises) for step, premises in _numbered(proof)]
    digits, width = len(str(len(lines))), max(len(sequent) for sequent, _, _ in lines)
    return "\n".join(
        f"{number:{digits}}. {sequent:{width}}   {rule} {', '.join(map(str, premises))}".rstrip()
        for number, (sequent, rule, premises) in enumerate(lines, 1)
    )


def as_json(proof: Proof) -> list[dict[str, object]]:
    return [
        {"sequent": str(step.conclusion), "rule": step.rule, "premises": premises}
        for step, premises in _numbered(proof)
    ]


def as_latex(proof: Proof) -> str:
    """For the bussproofs package."""
    lines = [r"\begin{prooftree}"]
    for step in proof.steps():
        if not step.premises:
            lines.append(r"\AxiomC{}")
        symbol, side = step.rule[:-1], step.rule[-1]
        label = f"{_SYMBOLS.get(symbol, symbol)}_{side}" if side in "LR" else rf"\mathit{{{step.rule}}}"
        inference = "BinaryInfC" if len(step.premises) == 2 else "UnaryInfC"
        lines.append(rf"\RightLabel{{${label}$}}\{inference}{{${_TOKEN.sub(_latex, str(step.conclusion))}$}}")
    return "\n".join([*lines, r"\end{prooftree}"])


def _latex(token: re.Match[str]) -> str:
    if token.lastgroup:
        return rf"\mbox{{\itshape {printable(token[token.lastgroup]).translate(_ESCAPES)}}}"
    return _SYMBOLS.get(token[0], token[0])


def _numbered(proof: Proof) -> Iterator[tuple[Proof, list[int]]]:
    """Each step, with the numbers of its premises, counted from 1."""
    stack: list[int] = []
    for number, step in enumerate(proof.steps(), 1):
        yield step, [stack.pop() for _ in step.premises][::-1]
        stack.append(number)
