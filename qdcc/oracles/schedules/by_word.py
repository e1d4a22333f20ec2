"""A schedule with a slot for each box. A slot's angles depend only on its word, so a text's row of data is short.

No permutation is ever undone. Routing runs backwards from the final layout, and the layout that it reaches at the start
is free, since every wire starts at zero.
"""

from collections.abc import Sequence

import numpy as np

from qdcc.ir.gates import Body
from qdcc.oracles.problem import Corpus
from qdcc.oracles.routines.tables import Integers
from qdcc.oracles.schedules.stages import Layout, Stage, Turns, padded
from qdcc.oracles.schedules.templates import PauliTemplate, template_of


def by_word(corpus: Corpus, qubits: Sequence[int], precision: int) -> list[Stage]:
    """From zeros, text i's settings prepare its state on these qubits, up to phase."""
    texts = corpus.texts
    layout = Layout(len(texts), corpus.placed(qubits))
    words = _numbers([box.body for text in texts for box in text.boxes])
    template = template_of(list(words), precision)
    backwards: list[Stage] = []
    for slot in reversed(range(max(len(text.boxes) for text in texts))):
        boxes = [text.boxes[slot] if slot < len(text.boxes) else (None, ()) for text in texts]
        arguments = padded([wires for _, wires in boxes])
        on = [q for wires in arguments.T for q in layout.sites[layout.gather(wires)]]
        backwards += [route.inverse() for route in layout.pop_routes()]
        backwards.append(_turns("boxes", template, np.array([words[body] for body, _ in boxes]), on))

    nouns = _numbers([start for text in texts for start in text.starts])
    template = template_of(list(nouns), precision, fresh=True)
    starts = np.array([[nouns[start] for start in text.starts] for text in texts], np.int64)
    by_site = np.take_along_axis(starts, np.argsort(layout.site_of), axis=1)
    preparing = [_turns("nouns", template, own, site) for own, site in zip(by_site.T, layout.sites, strict=True)]
    return [*preparing, *reversed(backwards)]


def _numbers(bodies: Sequence[Body | None]) -> dict[Body | None, int]:
    """A number for each distinct body. None is the identity, and has the number 0."""
    return {body: number for number, body in enumerate(dict.fromkeys([None, *bodies]))}


def _turns(part: str, template: PauliTemplate, words: Integers, qubits: Sequence[int]) -> Turns:
    """The stage that runs the word `words[i]` in text i, with only those rotations that some such word uses."""
    present, rows = np.unique(words, return_inverse=True)
    angles = template.angles[present]
    used = np.flatnonzero(angles.any(axis=0)).tolist()
    paulis = tuple(tuple((qubits[q], axis) for q, axis in template.paulis[column]) for column in used)
    return Turns(part, paulis, angles[:, used], rows)
