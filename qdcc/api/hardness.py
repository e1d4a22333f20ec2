"""The hardness toolkit: testing words against Theorem 3's conditions, and the reductions of Theorems 3 and 6."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from qdcc.api.programs import ProgramLike, loads
from qdcc.hardness import random_texts
from qdcc.hardness.conditions import Hardness, hardness_of
from qdcc.hardness.decision import Decision, decision_of
from qdcc.hardness.qasm import read_qasm
from qdcc.hardness.vocabulary import ASSUMED, NEEDS_PROGRAM, Vocabulary, declarations_of, declared_words, vocabulary_of
from qdcc.ir.embedding.weights import Weights
from qdcc.lower.angles import WeightsLike, as_weights, weights_for
from qdcc.lower.program import Program, load_program
from qdcc.support import limits
from qdcc.support.diagnostics import Message, QdccError, Source, UsageError
from qdcc.support.files import StrPath, read_source
from qdcc.support.keywords import checks_keywords
from qdcc.support.progress import Progress

if TYPE_CHECKING:
    from qdcc.hardness.reduction import Reduction

TOLERANCE = 1e-3
"""A Clifford word whose angles were rounded to four decimals still has a margin below this."""
ERROR = 0.01

NO_ROOM = Message(
    "a random text of {boxes:,} boxes has too few verbs that occur once to hold this circuit",
    note="such a text has about {verbs:,} of them, shared among all pairs of its {nouns} nouns",
    help="try another `--seed`, more `--boxes`, or a smaller circuit; `qdcc reduce` takes far larger ones",
)
FEW_NOUNS = Message("the circuit needs {needed:,} nouns, and the text {problem}", help="`qdcc reduce` takes any number")

_PLAIN_WORDS = "noun person box happy(who), tired(who), meets(who, whom)"


@checks_keywords()
def check_hardness(
    words: ProgramLike | WeightsLike,
    *,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    tolerance: float = TOLERANCE,
) -> Hardness:
    """Test a program's words, or a weights file's, against Theorem 3. A margin up to `tolerance` counts as zero."""
    if not 1e-12 <= tolerance <= 0.1:
        raise UsageError(f"`tolerance` must be from 1e-12 to 0.1, not {tolerance}")
    return hardness_of(_vocabulary(words, weights, random_weights), tolerance)


@checks_keywords()
def reduce(
    circuit: StrPath | Source,
    *,
    error: float = ERROR,
    qubit: int | None = None,
    bit: int | None = None,
    words: ProgramLike | None = None,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    progress: Progress | None = None,
) -> Reduction:
    """A story whose scores are within `error` of the chances of 0 and 1 on one qubit of an OpenQASM circuit.

    The output is the circuit's first measurement, unless `qubit` or `bit` chooses another.
    The story's words are the witnesses of `check_hardness` for `words` or `weights`, or else three random words.
    """
    from qdcc.hardness.reduction import reduction_of

    if not 1e-9 <= error < 0.5:
        raise UsageError(f"`error` must be at least 1e-9 and below 0.5, not {error}")
    if qubit is not None and bit is not None:
        raise UsageError("`qubit` and `bit` both choose the output, so give only one")
    if words is not None:
        vocabulary = _vocabulary(words, weights, random_weights)
    elif weights is not None:
        vocabulary = _vocabulary(as_weights(weights), None, random_weights)
    else:
        vocabulary = _vocabulary(loads(_PLAIN_WORDS), None, random_weights or 0)
    return reduction_of(_decision(circuit, qubit, bit), vocabulary, hardness_of(vocabulary, TOLERANCE), error, progress)


@checks_keywords()
def random_text(
    nouns: int | None = None,
    *,
    boxes: int | None = None,
    seed: int = 0,
    embed: StrPath | Source | None = None,
    qubit: int | None = None,
) -> str:
    """The source of one of Theorem 6's random texts. With `embed`, its words run that OpenQASM circuit exactly."""
    most = int(limits.STATEMENTS ** (1 / random_texts.GAMMA))
    if nouns is not None and not 2 <= nouns <= most:
        raise UsageError(f"a random text needs from 2 to {most} nouns, not {nouns}")
    if boxes is not None and not 1 <= boxes <= limits.STATEMENTS:
        raise UsageError(f"a random text needs from 1 to {limits.STATEMENTS:,} boxes, not {boxes:,}")
    if embed is None:
        if qubit is not None:
            raise UsageError("`qubit` picks the output of a circuit, so it needs `embed`")
        nouns = nouns or 4
        text = random_texts.random_text(nouns, boxes or random_texts.least_boxes(nouns), seed)
        return random_texts.text_source(text, nouns, seed, None, 0)
    decision = _decision(embed, qubit)
    if (needed := len(decision.qubits)) > (nouns or most):
        raise FEW_NOUNS.error(needed=needed, problem=f"has {nouns}" if nouns else f"can have at most {most}")
    nouns = nouns or max(2, needed)
    length = boxes or random_texts.least_boxes(nouns)
    while (meanings := random_texts.embed(decision, text := random_texts.random_text(nouns, length, seed))) is None:
        if boxes or length == limits.STATEMENTS:
            raise NO_ROOM.error(boxes=length, verbs=round(0.7 * length**0.5), nouns=nouns)
        length = min(4 * length, limits.STATEMENTS)
    return random_texts.text_source(text, nouns, seed, meanings, decision.qubits.index(decision.output))


def _decision(circuit: StrPath | Source, qubit: int | None, bit: int | None = None) -> Decision:
    return decision_of(read_qasm(circuit if isinstance(circuit, Source) else read_source(circuit)), qubit, bit)


def _vocabulary(words: ProgramLike | WeightsLike, weights: WeightsLike | None, seed: int | None) -> Vocabulary:
    if isinstance(words, Program):
        return _of_program(words, weights, seed)
    if isinstance(words, str | PathLike):
        source = read_source(words)
        # No program starts with a bracket.
        if not (source.text.lstrip().startswith(("{", "[")) or source.name.lower().endswith(".json")):
            return _of_program(load_program(source), weights, seed)
    if weights is not None or seed is not None:
        raise UsageError("a weights file has its own angles: other weights, or random ones, need a program")
    return _of_weights(as_weights(words))


def _of_program(program: Program, weights: WeightsLike | None, seed: int | None) -> Vocabulary:
    nouns, boxes = declared_words(program)
    given = as_weights(weights) if weights is not None else program.declared_weights() if seed is None else None
    # Training gives no angles to a word that is declared and never used.
    known = [word for word in (*nouns, *boxes) if given is None or word.key in given.words]
    return vocabulary_of(program.model.qubits, nouns, boxes, weights_for(program, known, given, seed))


def _of_weights(weights: Weights) -> Vocabulary:
    source = declarations_of(weights)
    try:
        program = loads(source, weights.origin)
        found = _of_program(program, replace(weights, model=None), None)
        return found._replace(assumed=None if weights.model else ASSUMED)
    except QdccError as error:
        first = next(diagnostic for diagnostic in error.diagnostics if diagnostic.is_error)
        assumed = "" if weights.model else f"it records no model, so `{ASSUMED}` was tried, and "
        raise NEEDS_PROGRAM.error(path=weights.origin, cause=assumed + first.title) from None
