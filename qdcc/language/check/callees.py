"""Finding what a statement calls, and saying why when nothing fits."""

from collections.abc import Mapping, Sequence
from itertools import chain

from qdcc.language.check import messages
from qdcc.language.check.checked import Box, Frame, Predefined, signature
from qdcc.language.check.names import Names
from qdcc.language.check.vocabulary import Vocabulary
from qdcc.language.printer import placeholders
from qdcc.language.syntax import tree
from qdcc.support.diagnostics import Diagnostic, counted

# name -> (widths, example)
_PREDEFINED = {
    "swap": ((2,), "swap(a, b)"),
    "cap": ((2,), "cap(a, b)"),
    "cup": ((2,), "cup(a, b)"),
    "test": ((1, 2), "test(a)` or `test(a, Bob)"),
    "discard": ((1,), "discard(a)"),
}


class Callees:
    """The one name space of boxes, frames, texts and predefined statements."""

    def __init__(self, vocabulary: Vocabulary, texts: Mapping[str, tree.TextDeclaration], names: Names) -> None:
        self._boxes, self._frames, self._texts, self._names = vocabulary.boxes, vocabulary.frames, texts, names
        for name, text in texts.items():
            if word := self._frames.get(name) or next(iter(self._boxes.get(name, {}).values()), None):
                kind = "frame" if isinstance(word, Frame) else "box"
                names.report.add(messages.NAME_TAKEN.at(text.name.span, name=name, kind=kind, first=word.span))

    def find(self, call: tree.Call) -> Box | Frame | tree.TextDeclaration | Predefined | None:
        name, given = call.name.text, len(call.wires or ())
        if call.holes:
            frame = self._frames.get(name)
            return frame if frame and len(frame.parameters) == len(call.holes) else None
        if box := self._boxes.get(name, {}).get(given):
            return box
        if (text := self._texts.get(name)) and len(text.parameters) == given:
            return text
        return Predefined(name) if name in _PREDEFINED and given in _PREDEFINED[name][0] else None

    def report_missing(self, call: tree.Call) -> None:
        """For a call that `find` finds nothing for."""
        name = call.name.text
        if self._names.may_be_lost(name):
            return
        if any(name in space for space in (self._boxes, self._frames, self._texts, _PREDEFINED)):
            self._names.report.add(self._misfit(call))
        else:
            known = self._frames if call.holes else chain(self._boxes, self._texts, _PREDEFINED)
            self._names.unknown(messages.UNKNOWN_CALLEE, call.name, known, declaration=_declaration(call))

    def _misfit(self, call: tree.Call) -> Diagnostic:
        name, given = call.name.text, len(call.wires or ())
        widths, frame, text = self._boxes.get(name), self._frames.get(name), self._texts.get(name)
        if frame and (call.holes or not widths):
            wanted, shown = counted(len(frame.parameters), "hole"), signature(name, frame.parameters)
            return messages.WRONG_HOLES.at(
                call.span, name=name, wanted=wanted, given=len(call.holes), first=frame.span, signature=shown
            )
        if call.holes:
            return messages.NOT_A_FRAME.at(call.span, name=name, declaration=_declaration(call))
        if widths:
            box = min(widths.values(), key=lambda box: abs(len(box.parameters) - given))
            wanted, first, shown = _wires(sorted(widths)), box.span, signature(name, box.parameters)
            hint = f"to use it on {counted(given, 'wire')} too, declare `{_declaration(call)}`" if given else ""
        elif text:
            parameters = tuple(parameter.text for parameter in text.parameters)
            wanted, first, shown, hint = _wires([len(parameters)]), text.name.span, signature(name, parameters), ""
        else:
            counts, example = _PREDEFINED[name]
            return messages.PREDEFINED_WIDTH.at(
                call.span, name=name, wanted=_wires(counts), given=given, example=example
            )
        return messages.WRONG_WIDTH.at(
            call.span, hint=hint, name=name, wanted=wanted, given=given, first=first, signature=shown
        )


def _declaration(call: tree.Call) -> str:
    """Source that would make this call right."""
    kind, count = ("frame", len(call.holes)) if call.holes else ("box", len(call.wires or ()))
    shown = signature(call.name.text, tuple(placeholders(count)))
    return f"{kind} {shown}" if count else f"text {shown} {{ … }}"


def _wires(widths: Sequence[int]) -> str:
    return " or ".join([*map(str, widths[:-1]), counted(widths[-1], "wire")])
