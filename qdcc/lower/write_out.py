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
    # Texts nest without limit, so they go on a stack. Frames have a limit, and recurse. Each entry has the statements
    # that a text has left, the caller's name for each of its parameters, whether it is inverted, and the call's place.
    stack: list[tuple[Iterator[Statement], dict[str, str], bool, Span | None]] = [(iter(body), names, False, None)]
    while stack:
        statements, names, inverted, call = stack[-1]
        for statement in statements:
            callee, wires, holes, inverse, span = statement
            if wires and names:
                wires = tuple([names.get(wire, wire) for wire in wires])
            if wires and not in_hole and len(set(wires)) < len(wires) and callee is not Predefined.TEST:
                twice = Counter(wires).most_common(1)[0][0]
                context = f"called at {call}" if call and names else ""
                report.add(messages.WIRE_TWICE.at(span, name=twice, context=context))
                if not isinstance(callee, Predefined):  # one of those still opens or closes the wire
                    continue
            is_inverse = inverse != inverted
            if isinstance(callee, Text):
                inner = reversed(callee.body) if is_inverse else iter(callee.body)
                arguments = dict(zip(callee.parameters, wires or (), strict=True))
                stack.append((inner, arguments, is_inverse, span))
                break
            if isinstance(callee, Frame):
                holes = tuple([_written(hole, names, True, report) for hole in holes])
                if wires is None:
                    named = [wire for hole in holes for inside in hole for wire in inside.wires or ()]
                    wires = tuple(dict.fromkeys(named))
            elif not names and not inverted:
                written.append(statement)
                continue
            written.append(Statement(callee, wires, holes, is_inverse, span))
        else:
            stack.pop()
    return tuple(written)


def statement_text(statement: Statement) -> str:
    """A statement on one line, as `--emit ir --after write-out` shows it."""
    callee, wires, holes, inverse, _ = statement
    name = callee.value if isinstance(callee, Predefined) else spelled(callee.name)
    blocks = "".join(f" {{ {'; '.join(map(statement_text, hole))} }}" for hole in holes)
    prime = "'" if inverse else ""
    return f"{name}{prime}({', '.join(map(spelled, wires or ()))}){blocks}"
