"""The oracles' speed, and table lookups beside Qualtran's and PennyLane's."""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from pytket import OpType

from benchmarks import oracles_peers
from benchmarks.exact_gradients import ONE_THREAD, PEERS_PYTHON
from benchmarks.markdown import table
from benchmarks.options import Options
from benchmarks.oracles_corpora import SIZES, Size, corpus_source
from benchmarks.process import run_qdcc
from benchmarks.workloads import SEED
from qdcc.oracles.blocks import Method, lookup_routine

QUALTRAN_PYTHON = "QDCC_QUALTRAN_PYTHON"
"""For a Qualtran that is apart from the other peers."""

TABLES = ((64, 8), (1000, 2), (1024, 8), (4096, 16))


def report(options: Options) -> str:
    return "\n\n".join([table(_speeds(SIZES[-1])), *map(table, _lookups())])


def _speeds(size: Size) -> Iterator[dict[str, str]]:
    with TemporaryDirectory() as name:
        source, out = Path(name, "corpus.qdc"), Path(name, "out")
        source.write_text(corpus_source(*size[:4], SEED), "utf-8")
        oracle = ["oracle", str(source), f"--random-weights={SEED}", f"--precision={size.precision}", "--json"]
        for title, arguments, file in (
            ("`check`, for scale", ["check", str(source)], None),
            ("count", oracle, None),
            ("count the paper's", [*oracle, "--construction=paper"], None),
            ("write QASM", [*oracle, f"--output={out}"], "W.qasm"),
            ("write pytket", [*oracle, f"--output={out}", "--emit=pytket"], "W.tket.json"),
            ("write the paper's QASM", [*oracle, f"--output={out}", "--construction=paper"], "W.qasm"),
            ("verify every index", [*oracle, "--verify"], None),
        ):
            process = min((run_qdcc(*arguments) for _ in range(2)), key=lambda process: process.seconds)
            yield {
                "The largest oracle, whole command": title,
                "Seconds": process.error or f"{process.seconds:.1f}",
                "Peak, MB": f"{process.megabytes:.0f}",
                "File, MB": f"{(out / file).stat().st_size / 1e6:.0f}" if file and not process.error else "",
            }


def _lookups() -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    draw = random.Random(SEED)
    tables = [([draw.getrandbits(bits) for _ in range(count)], bits) for count, bits in TABLES]
    methods: tuple[Method, ...] = ("unary", "select-swap")
    lookups = [(entries, bits, method) for entries, bits in tables for method in methods]
    ours = [oracles_peers.best_of(_timed, *lookup) for lookup in lookups]
    names = [{"Lookup": f"{len(entries):,} × {bits} bits, {method}"} for entries, bits, method in lookups]
    counts = [name | {"Toffolis": f"{figures[0]:,}"} for name, figures in zip(names, ours, strict=True)]
    times = [
        name | {"Compact, ms": f"{compact * 1e3:.1f}", "Gates, ms": f"{whole * 1e3:.1f}"}
        for name, (_, compact, whole) in zip(names, ours, strict=True)
    ]
    for peer in oracles_peers.PEERS:
        python = (peer == "Qualtran" and os.environ.get(QUALTRAN_PYTHON)) or os.environ.get(PEERS_PYTHON)
        if not python:
            counts[0][peer] = f"skipped: `{PEERS_PYTHON}` is not set"
            continue
        command = [python, "-I", oracles_peers.__file__, peer]
        done = subprocess.run(
            command, input=json.dumps(lookups), env=os.environ | ONE_THREAD, capture_output=True, text=True
        )
        if done.returncode:
            counts[0][peer] = "failed: " + done.stderr.strip().rpartition("\n")[2][:80]
            continue
        for count, time, own, theirs in zip(counts, times, ours, json.loads(done.stdout), strict=True):
            count[peer] = f"{theirs[0]:,}"
            for form, place in (("compact", 1), ("gates", 2)):
                time[f"{peer}, {form}"] = f"{theirs[place] * 1e3:,.0f} ({theirs[place] / own[place]:.0f}×)"
    return counts, times


def _timed(entries: list[int], bits: int, method: Method) -> tuple[int, float, float]:
    """To a `Routine`, and on to a pytket circuit."""
    start = process_time()
    routine = lookup_routine(entries, bits, method)
    compact = process_time() - start
    circuit = routine.to_pytket(named=True)
    whole = process_time() - start
    return circuit.n_gates_of_type(OpType.CCX) + circuit.n_gates_of_type(OpType.CSWAP), compact, whole
