"""What streaming an oracle's QASM saves, beside giving every gate to the compiler's writer."""

from collections.abc import Iterable, Iterator
from itertools import islice
from time import process_time

import qdcc
from benchmarks.markdown import table
from benchmarks.options import Options
from benchmarks.oracles_corpora import SIZES, Size, corpus_source
from benchmarks.workloads import SEED
from qdcc.compiler.formats.qasm import QasmWriter
from qdcc.compiler.formats.registers import Registers
from qdcc.oracles.output.streaming import text_of
from qdcc.oracles.routines.routine import Routine

_BATCH = 10_000  # gates, so that this way too needs little memory


def report(options: Options) -> str:
    return table(map(_row, SIZES[1:]))


def gate_by_gate(routine: Routine) -> Iterator[str]:
    """The routine's OpenQASM 2, with each line spelt afresh."""
    writer = QasmWriter(2, routine.qubits, Registers.apart(routine.bits))
    used = {name for tally in routine.block.tallies.values() for name in tally.names}
    yield "\n".join(writer.heading(used)) + "\n"
    gates = routine.gates()
    while lines := writer.lines(islice(gates, _BATCH)):
        yield "\n".join(lines) + "\n"


def _row(size: Size) -> dict[str, str]:
    program = qdcc.loads(corpus_source(*size[:4], SEED))
    w = qdcc.oracle(program, random_weights=SEED, precision=size.precision).w
    streamed, characters = _timed(text_of(w))
    plain, _ = _timed(gate_by_gate(w))
    return {
        "Texts": f"{size.texts:,}",
        "W.qasm, MB": f"{characters / 1e6:.1f}",
        "Streamed, CPU s": f"{streamed:.2f}",
        "Gate by gate, CPU s": f"{plain:.2f}",
        "Times faster": f"{plain / streamed:.0f}",
    }


def _timed(pieces: Iterable[str]) -> tuple[float, int]:
    """The CPU time that making the pieces takes, and their length."""
    start = process_time()
    characters = sum(map(len, pieces))
    return process_time() - start, characters
