"""Finding the angles of a program's words."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

from qdcc.ir.embedding.weights import Weights
from qdcc.ir.word import Word
from qdcc.lower.program import Program
from qdcc.support.diagnostics import Message, UsageError, listed
from qdcc.support.files import StrPath

WeightsLike = Weights | StrPath | Mapping[str, Sequence[float]]

NO_WEIGHTS = Message(
    "there are no angles for {keys}",
    help='give `--weights FILE`, declare `weights "file.json"`, or try it out with `--random-weights SEED`',
)


def weights_for(program: Program, words: Iterable[Word], weights: WeightsLike | None, seed: int | None) -> Weights:
    """The angles to use, checked against these words."""
    trainable = [word for word in dict.fromkeys(words) if word.template.angles]
    if seed is not None:
        if weights is not None:
            raise UsageError("give weights or a seed for random ones, not both")
        return Weights.random(trainable, program.model, seed)
    found = program.declared_weights() if weights is None else as_weights(weights)
    if found is None:
        if trainable:
            raise NO_WEIGHTS.error(keys=listed(word.key for word in trainable))
        found = Weights({})
    return found.covering(trainable, program.model)


def as_weights(weights: WeightsLike) -> Weights:
    """Weights from a file's path or from a mapping of keys to angles."""
    if isinstance(weights, Weights):
        return weights
    return Weights.load(weights) if isinstance(weights, str | PathLike) else Weights(weights)
