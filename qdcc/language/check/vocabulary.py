"""The nouns, boxes and frames that a program declares."""

from collections.abc import Sequence
from typing import NamedTuple

from qdcc.language.check import messages
from qdcc.language.check.checked import Box, Frame, Noun
from qdcc.language.check.names import Names
from qdcc.language.check.settings import Settings
from qdcc.language.syntax import tree
from qdcc.support.diagnostics import spelled


class Vocabulary(NamedTuple):
    nouns: dict[str, Noun]
    boxes: dict[str, dict[int, Box]]
    """The boxes by name, and then by width."""
    frames: dict[str, Frame]


def read_vocabulary(declarations: Sequence[tree.Declaration], settings: Settings, names: Names) -> Vocabulary:
    vocabulary = Vocabulary(_nouns(declarations, settings, names), {}, {})
    for word in declarations:
        if not isinstance(word, tree.WordDeclaration):
            continue
        name, span = word.name
        kind, part, example = ("frame", "hole", "action") if word.is_frame else ("box", "wire", "who")
        parameters = tuple(parameter.text for parameter in word.parameters)
        ansatz, ancillas = settings.of(kind, word.settings)
        if not parameters:
            names.report.add(messages.NO_PARAMETERS.at(span, kind=kind, part=part, name=spelled(name), example=example))
            parameters = (example,)
        first: Box | Frame
        if word.is_frame:
            first = vocabulary.frames.setdefault(name, Frame(name, span, ansatz, parameters))
        else:
            widths = vocabulary.boxes.setdefault(name, {})
            first = widths.setdefault(len(parameters), Box(name, span, ansatz, parameters, ancillas))
        if first.span != span:
            names.report.add(messages.DECLARED_TWICE.at(span, kind=kind, name=name, first=first.span))
    return vocabulary


def _nouns(declarations: Sequence[tree.Declaration], settings: Settings, names: Names) -> dict[str, Noun]:
    declared = names.unique("noun", ((d.name, d) for d in declarations if isinstance(d, tree.NounDeclaration)))
    states: dict[str, Noun] = {}
    for name, noun in declared.items():
        if noun.state and noun.settings.entries:
            names.report.add(messages.SHARED_STATE_SETTINGS.at(noun.name.span, name=name, state=noun.state.text))
        chain = {name: None}
        while noun.state and noun.name.text not in states:
            if noun.state.text not in declared:
                names.unknown(messages.UNKNOWN_NOUN, noun.state, (n for n in declared if n != name))
                break
            if noun.state.text in chain:
                names.report.add(messages.NOUN_CYCLE.at(noun.name.span, name=noun.name.text))
                break
            noun = declared[noun.state.text]
            chain[noun.name.text] = None
        state = states.get(noun.name.text) or Noun(*noun.name, settings.of("noun", noun.settings).ansatz)
        states |= dict.fromkeys(chain, state)
    return states
