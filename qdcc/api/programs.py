"""Loading and checking programs, and finding their angles."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict, get_args

from qdcc.compiler.options import FeedForward, Reuse, Target
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.readout import OverlapTest
from qdcc.ir.word import Word
from qdcc.lower.program import Program, load_program
from qdcc.support.diagnostics import Diagnostic, Message, QdccError, Source, UsageError, listed
from qdcc.support.files import StrPath, read_source
from qdcc.support.keywords import checks_keywords

ProgramLike = Program | StrPath
WeightsLike = Weights | StrPath | Mapping[str, Sequence[float]]

NO_WEIGHTS = Message(
    "there are no angles for {keys}",
    help='give `--weights FILE`, declare `weights "file.json"`, or try it out with `--random-weights SEED`',
)


class CompileOptions(TypedDict, total=False):
    """The options of `qdcc compile`, with its defaults. For the target `ibm`, `device` may be a Qiskit backend."""

    target: Target
    device: Any
    weights: WeightsLike | None
    random_weights: int | None
    symbolic: bool
    level: int
    test: OverlapTest
    reuse: Reuse
    feed_forward: FeedForward
    max_qubits: int | None
    tasks: Iterable[str]


@checks_keywords()
def load(program: ProgramLike) -> Program:
    """Read and check a .qdc file. Raises `QdccError`, with every message, if it has an error."""
    return program if isinstance(program, Program) else load_program(read_source(program))


@checks_keywords()
def loads(text: str, name: str = "<string>") -> Program:
    """`load` for source text. Paths in it are relative to the folder of `name`."""
    return load_program(Source(name, text.replace("\r\n", "\n").replace("\r", "\n")))


@checks_keywords()
def diagnose(path: StrPath) -> tuple[Diagnostic, ...]:
    """Every error and warning of a file."""
    try:
        return load(path).warnings
    except QdccError as error:
        return error.diagnostics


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
    if isinstance(weights, Weights):
        return weights
    return Weights.load(weights) if isinstance(weights, str | PathLike) else Weights(weights)


def require_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a `Literal` type."""
    if value not in get_args(choices):
        raise UsageError(f"`{name}` must be one of {listed(get_args(choices))}, not `{value}`")
