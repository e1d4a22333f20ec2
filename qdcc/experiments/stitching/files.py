"""Writing the programs of a run and their list, so that anyone can check the bill."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from qdcc.compiler.compiled import SUFFIXES
from qdcc.experiments.stitching.programs import Part, StitchedProgram
from qdcc.support.diagnostics import Message, QdccError
from qdcc.support.files import StrPath, json_bytes, read_json, unwritable, write_files
from qdcc.support.locks import locked

PROGRAMS = "programs.json"
MOST_PROGRAMS = 100_000

FOREIGN = Message("`{path}` is not from a run that qdcc kept, so it is left alone", help="choose another folder")
TOO_MANY = Message(
    "the run has more than {most:,} programs, which is too many to keep", help="take fewer shots, or keep no programs"
)

_FILE = re.compile(r"program-[0-9]+\.[a-z]+")


def write_programs(folder: StrPath, programs: Iterable[StitchedProgram]) -> list[dict[str, Any]]:
    """Write each program in its device's default format, and then `programs.json`, whose entries are returned.

    A program that runs several times has one file, and an entry for each time. The files of a run that was kept there
    before are replaced, and no others. A failure changes no old file.
    """
    folder, listed = Path(folder), list(islice(programs, MOST_PROGRAMS + 1))
    if len(listed) > MOST_PROGRAMS:
        raise TOO_MANY.error(most=MOST_PROGRAMS)
    names: dict[int, str] = {}  # by the identity of a program's parts, which its copies share
    distinct: dict[str, StitchedProgram] = {}
    for program in listed:
        if id(program.parts) not in names:
            name = f"program-{len(names) + 1:04}.{_suffix(program.parts[0])}"
            names[id(program.parts)], distinct[name] = name, program
    circuits = {name: _circuits_in(program) for name, program in distinct.items()}
    entries = []
    for program in listed:
        name = names[id(program.parts)]
        entries.append({"file": name, "shots": program.shots, "cost": program.cost, "circuits": circuits[name]})

    def files() -> Iterator[tuple[Path, bytes]]:
        yield from ((folder / name, program.compiled.to_bytes()) for name, program in distinct.items())
        yield folder / PROGRAMS, json_bytes(entries)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder / f"{PROGRAMS}.lock"):
            old = kept_files(folder)
            write_files(files())
            for name in old - distinct.keys():
                (folder / name).unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise unwritable(folder, error) from None
    return entries


def kept_files(folder: StrPath) -> set[str]:
    """The programs that an earlier run left in the folder. It is an error if a new run could replace other files.

    Call this before a run too, so that it is not made in vain.
    """
    path = Path(folder, PROGRAMS)
    names = _listed_in(path) if path.exists() else set()
    for file in sorted(Path(folder).glob("program-*")):
        if _FILE.fullmatch(file.name) and file.name not in names:
            raise FOREIGN.error(path=file)
    return names


def _listed_in(path: Path) -> set[str]:
    try:
        entries = read_json(path) if path.is_file() else None
        if isinstance(entries, list) and all(_FILE.fullmatch(own["file"]) and own["circuits"] for own in entries):
            return {own["file"] for own in entries}
    except (QdccError, KeyError, TypeError):
        pass
    raise FOREIGN.error(path=path)


def _suffix(part: Part) -> str:
    return SUFFIXES[part.compiled.default_format]


def _circuits_in(program: StitchedProgram) -> list[dict[str, Any]]:
    """Each circuit of a program, with the first of its scored bits in each of its slots."""
    circuits: dict[tuple[str, str], dict[str, Any]] = {}
    for (task, label), compiled, bits in program.slots:
        circuit = compiled.circuit
        entry = {"task": task, "label": label, "tested": circuit.tested, "outcome": circuit.outcome, "first_bits": []}
        circuits.setdefault((task, label), entry)["first_bits"].append(bits.start)
    return list(circuits.values())
