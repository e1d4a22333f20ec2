"""Writing out texts: each call becomes the text's statements, with its wires put in.

Scores are unchanged, since this is what calling a text means.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from qdcc.language.check.checked import Frame, Predefined, Statement, Text
from qdcc.lower import messages
from qdcc.support.diagnostics import Report, Span, spelled


def write_out(body: Sequence[Statement], report: Report, names: dict[str, str] | None = None) -> tuple[Statement, ...]:
    """Statements that call no text, and whose frames all list their wires. `names` renames the body's own wires."""
    return _written(body, names or {}, False, report)


def _written(body: Sequence[Statement], names: dict[str, str], in_hole: bool, report: Report) -> tuple[Statement, ...]:
    written: list[Statement] = []
    # Texts nest without limit, so they go on a stack. Frames have a limit, and recurse.
    stack: list[tuple[Iterator[Statement], dict[str, str], bool, Span | None]] = [(iter(body), names, False, None)]
    while stack:
        statements, names, inverted, call = stack[-1]
        for statement in statements:
            callee, wires, holes, inverse, span = statement
            if wires and names:
                wires = tuple([names.get(wire, wire) for wire in wires])
            if wires and not in_hole and len(set(wires)) < len(wires) and callee is not Predefined.TEST:
                twice = Counter(wires).most_common(1)[0][0]
                report.add(
                    messages.WIRE_TWICE.at(span, name=twice, context=f"called at {call}" if call and names else "")
                )
                if not isinstance(callee, Predefined):  # one of those still opens or closes the wire
                    continue
            if isinstance(callee, Text):
                inner = reversed(callee.body) if inverse != inverted else iter(callee.body)
                stack.append((inner, dict(zip(callee.parameters, wires or (), strict=True)), inverse != inverted, span))
                break
            if isinstance(callee, Frame):
                holes = tuple([_written(hole, names, True, report) for hole in holes])
                if wires is None:
                    wires = tuple(dict.fromkeys(w for hole in holes for inside in hole for w in inside.wires or ()))
            elif not names and not inverted:
                written.append(statement)
                continue
            written.append(Statement(callee, wires, holes, inverse != inverted, span))
        else:
            stack.pop()
    return tuple(written)


def statement_text(statement: Statement) -> str:
    callee, wires, holes, inverse, _ = statement
    name = callee.value if isinstance(callee, Predefined) else spelled(callee.name)
    blocks = "".join(f" {{ {'; '.join(map(statement_text, hole))} }}" for hole in holes)
    return name + "'" * inverse + f"({', '.join(map(spelled, wires or ()))}){blocks}"
