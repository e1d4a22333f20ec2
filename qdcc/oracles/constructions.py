"""The candidates for V and W.

For a `closest`, V prepares the given text and W the indexed one. For a `question`, W prepares the story, brings the
indexed answer's nouns to the compared qubits, and undoes that answer there. V then prepares zeros.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qdcc.oracles.by_pair import by_pair
from qdcc.oracles.by_word import by_word
from qdcc.oracles.cores import cores_of
from qdcc.oracles.designs import MOST_MULTIPLEXED, Design, Method, decoded, from_rows, index_for, most_rows, rough_cost
from qdcc.oracles.paper import noun_mux, paper_design
from qdcc.oracles.problem import Corpus, Problem, Text
from qdcc.oracles.routine import Bank, Block, Routine
from qdcc.oracles.stages import Layout, Stage, Turns
from qdcc.oracles.tables import width_for
from qdcc.support import limits


class Candidate(NamedTuple):
    design: Design
    w: Routine


def qubits_of(corpus: Corpus) -> tuple[int, ...]:
    return Bank.WIRES.take(corpus.wires * corpus.qubits)


def given_state(problem: Problem, precision: int) -> Routine:
    """V. Its angles are not rounded."""
    compared = qubits_of(problem.choices)[: problem.compared * problem.choices.qubits]
    if problem.arguments is not None:
        return Routine(Block([]), {"compared": compared, "discarded": ()})
    qubits = qubits_of(problem.given)
    block = _fixed(problem.given, qubits, precision, "text", set(qubits[len(compared) :]))
    return Routine(block, _wires(block, compared))


def candidates(problem: Problem, precision: int, unitary: bool) -> Iterator[Candidate]:
    texts, corpus = len(problem.labels), problem.choices
    story, gathering, qubits = Block([]), list[Stage](), qubits_of(corpus)
    if problem.arguments is not None:
        story, layout = _story(problem, precision), Layout(texts, problem.given.placed(qubits_of(problem.given)))
        sites = [layout.gather(wires, in_order=False) for wires in np.array(problem.arguments).T]
        gathering, qubits = [*layout.taken()], tuple(q for site in sites for q in layout.sites[site])

    schedules = dict(_schedules(corpus, qubits, precision))
    costs = {name: rough_cost(stages, precision) for name, stages in schedules.items()}
    for name, stages in schedules.items():
        if problem.arguments is not None:
            stages = gathering + [_as_part(stage.inverse(), "answers") for stage in reversed(stages)]
        for method in (Method(precision, gradient, unitary) for gradient in (True, False)):
            # Decoding a long index takes as many qubits in either schedule, so a much dearer one cannot win.
            may_win = texts <= MOST_MULTIPLEXED or (method.gradient and costs[name] <= 1.25 * min(costs.values()))
            designs = [decoded(stages, texts, method)] if may_win else []
            if name == "word" and (method.gradient or most_rows(stages) <= MOST_MULTIPLEXED):
                designs += from_rows(stages, texts, method)
            for design in designs:
                whole = design._replace(
                    name=f"a slot for each {name}, {design.name}", block=Block([story, design.block])
                )
                yield _candidate(problem, whole, qubits, unitary)


def paper_candidate(problem: Problem, precision: int, unitary: bool) -> Candidate:
    corpus = problem.choices
    if problem.arguments is None:
        return _candidate(problem, paper_design(corpus, qubits_of(corpus), precision), qubits_of(corpus), unitary)

    # Appendix C's bAbI oracle: nouns that all answers share stay where they are, and so do boxes.
    arguments, wires = np.array(problem.arguments, np.int64), problem.given.placed(qubits_of(problem.given))
    varies = (arguments != arguments[0]).any(axis=0)
    movable, ranks = np.unique(arguments[:, varies], return_inverse=True)
    code = Bank.ROW.take(width_for(max(1, len(movable))))
    mux, _ = noun_mux(ranks.reshape(len(arguments), -1), [wires[wire] for wire in movable], code)
    sites = arguments[0].copy()
    sites[varies] = movable[: varies.sum()]
    qubits = tuple(q for site in sites for q in wires[site])
    shared = Block([])
    if len({text.boxes for text in corpus.texts}) == 1:
        boxes = by_word(
            replace(corpus, texts=(Text((None,) * corpus.wires, corpus.texts[0].boxes),)), qubits, precision
        )
        shared = _constant([stage.inverse() for stage in reversed(boxes)], precision, "answers")
        corpus = replace(corpus, texts=tuple(Text(text.starts, ()) for text in corpus.texts))
    design = paper_design(corpus, qubits, precision, inverse=True)
    whole = design._replace(block=Block([_story(problem, precision), mux, shared, design.block]))
    return _candidate(problem, whole, qubits, unitary)


def _schedules(
    corpus: Corpus, qubits: Sequence[int], precision: int, unread: Collection[int] = ()
) -> Iterator[tuple[str, list[Stage]]]:
    sizes = {body: len(cores_of(body).cores) for body in {box.body for text in corpus.texts for box in text.boxes}}
    if (
        len(corpus.texts) * max(sum(sizes[body] for body, _ in text.boxes) for text in corpus.texts)
        <= limits.ORACLE_CELLS
    ):
        yield "pair", by_pair(corpus, qubits, unread)
    yield "word", by_word(corpus, qubits, precision)


def _fixed(corpus: Corpus, qubits: Sequence[int], precision: int, part: str, unread: Collection[int]) -> Block:
    """The cheaper circuit for a corpus of one text."""
    blocks = (_constant(stages, precision, part) for _, stages in _schedules(corpus, qubits, precision, unread))
    return min(blocks, key=lambda block: Routine(block, {}).counts.priced(precision))


def _constant(stages: Sequence[Stage], precision: int, part: str) -> Block:
    return decoded([_as_part(stage, part) for stage in stages], 1, Method(precision, False, True)).block


def _story(problem: Problem, precision: int) -> Block:
    qubits = qubits_of(problem.given)
    wires = problem.given.placed(qubits)
    asked = {q for own in problem.arguments or () for wire in own for q in wires[wire]}
    return _fixed(problem.given, qubits, precision, "story", set(qubits) - asked)


def _as_part(stage: Stage, part: str) -> Stage:
    return replace(stage, part=part) if isinstance(stage, Turns) else stage


def _candidate(problem: Problem, design: Design, qubits: Sequence[int], unitary: bool) -> Candidate:
    wires = _wires(design.block, qubits[: problem.compared * problem.choices.qubits])
    return Candidate(design, Routine(design.block, {"index": index_for(len(problem.labels)), **wires}, unitary))


def _wires(block: Block, compared: Sequence[int]) -> dict[str, Sequence[int]]:
    return {"compared": compared, "discarded": Bank.WIRES.among(block.qubits.difference(compared))}
