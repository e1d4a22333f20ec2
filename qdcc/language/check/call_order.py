"""Ordering texts so that each comes after those that it calls."""

from collections.abc import Iterator, Mapping

from qdcc.language.check import messages
from qdcc.language.check.callees import Callees
from qdcc.language.syntax import tree
from qdcc.support.diagnostics import Report


def callees_first(
    texts: Mapping[str, tree.TextDeclaration], callees: Callees, report: Report
) -> Iterator[tree.TextDeclaration]:
    """A depth-first search without recursion, since each text may call the one before. Cycles are reported."""

    def calls(name: str) -> Iterator[tree.Call]:
        blocks = [texts[name].body]
        for block in blocks:
            for call in block:
                blocks += call.holes
                if call.name.text in texts and isinstance(callees.find(call), tree.TextDeclaration):
                    yield call

    done: set[str] = set()
    cyclic: set[str] = set()
    for root in texts:
        path = {} if root in done else {root: calls(root)}
        while path:
            caller = next(reversed(path))
            call = next(path[caller], None)
            if call is None:
                done.add(path.popitem()[0])
                yield texts[caller]
            elif (callee := call.name.text) not in path:
                if callee not in done:
                    path[callee] = calls(callee)
            elif callee not in cyclic:
                cyclic.add(callee)
                report.add(messages.TEXT_CYCLE.at(call.span, name=callee, chain=_chain(list(path), callee)))


def _chain(path: list[str], callee: str) -> str:
    cycle = [*path[path.index(callee) :], callee]
    shown = cycle if len(cycle) < 9 else [*cycle[:4], "…", *cycle[-3:]]
    return " calls ".join(f"`{name}`" for name in shown)
