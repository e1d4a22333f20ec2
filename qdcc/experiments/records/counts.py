"""Counts that a user brings, as JSON, as CSV or in memory."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.records.outcomes import Notation, shows_integers
from qdcc.experiments.statistics.intervals import Tally
from qdcc.support.diagnostics import Message, did_you_mean, listed
from qdcc.support.files import StrPath, read_json, read_source

_COLUMNS = ("task", "label", "bits", "count")
_MOST_SHOTS = 2**53

WRONG_SHAPE = Message("{where} has no counts in a form that qdcc reads", help='write {{TASK: {{LABEL: {{"01": 7}}}}}}')
NO_HEADER = Message("`{path}` has no row that names each of the columns task, label, bits and count once")
BAD_ROW = Message("{where}: {cause}")
UNKNOWN_CIRCUIT = Message("{where}: the manifest has no {what} `{name}`")
BAD_COUNT = Message("{where}: the count of `{bits}` is `{count}`", help="give a whole number of shots, in plain digits")
REPEATED = Message("{where}: the outcome `{bits}` is given twice for `{file}`")
AMBIGUOUS = Message(
    "the score of `{file}` depends on the order of the bits",
    help="give `--bit-order qiskit` if bit 0 is last, or `--bit-order pytket` if it is first",
)


class Row(NamedTuple):
    where: str
    task: str
    label: str
    bits: str
    shots: object


def brought_tallies(folder: Folder, counts: StrPath | Mapping[str, Any], order: str | None) -> dict[Entry, Tally]:
    if isinstance(counts, Mapping):
        rows = _nested_rows(counts, "the counts")
    elif Path(counts).suffix.lower() == ".json":
        rows = _nested_rows(read_json(counts), f"`{counts}`")
    else:
        rows = _csv_rows(counts)
    known: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in folder.entries:
        known[entry.task][entry.label] = entry
    grouped: defaultdict[Entry, list[Row]] = defaultdict(list)
    for row in rows:
        grouped[_named(_named(known, row.task, "task", row), row.label, "label", row)].append(row)
    has_integers = order == "integer" or shows_integers(row.bits for rows in grouped.values() for row in rows)
    return {
        entry: _tallied(entry, rows, Notation.of(folder, entry, [row.bits for row in rows], has_integers), order)
        for entry, rows in grouped.items()
    }


def _named(known: Mapping[str, Any], name: str, what: str, row: Row) -> Any:
    for spelling in (name, name.strip()):
        if (spelling := unicodedata.normalize("NFC", spelling)) in known:
            return known[spelling]
    hint = did_you_mean(name, known) or f"it has {listed(known)}"
    raise UNKNOWN_CIRCUIT.error(where=row.where, what=what, name=name, hint=hint)


def _nested_rows(document: object, where: str) -> Iterator[Row]:
    def items(part: object) -> Iterable[tuple[Any, object]]:
        if not isinstance(part, Mapping):
            raise WRONG_SHAPE.error(where=where)
        return part.items()

    for task, labels in items(document):
        for label, counts in items(labels):
            yield from (Row(where, str(task), str(label), _key_text(bits), n) for bits, n in items(counts))


def _key_text(key: object) -> str:
    """Write a key as it would stand in a file. The text of a tuple would name the type of a NumPy integer in it."""
    if not isinstance(key, tuple):
        return str(key)
    return "(" + ", ".join(repr(part) if isinstance(part, str) else _key_text(part) for part in key) + ")"


def _csv_rows(path: StrPath) -> Iterator[Row]:
    """The header is the first row with the four names, and it shows the delimiter."""
    text = read_source(path).text
    for delimiter in ",;\t|":
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            headers = ([cell.strip().lower() for cell in cells] for cells in reader)
            if not (header := next((h for h in headers if all(h.count(name) == 1 for name in _COLUMNS)), None)):
                continue
            places = [header.index(name) for name in _COLUMNS]
            for cells in filter(lambda cells: "".join(cells).strip(), reader):
                where = f"{path}:{reader.line_num}"
                if len(cells) <= max(places) or "".join(cells[len(header) :]).strip():
                    raise BAD_ROW.error(
                        where=where, cause=f"the header has {len(header)} cells, and this row {len(cells)}"
                    )
                yield Row(where, *(cells[place] for place in places))
        except csv.Error as error:
            raise BAD_ROW.error(where=f"{path}:{reader.line_num}", cause=error) from None
        return
    raise NO_HEADER.error(path=path)


def _tallied(entry: Entry, rows: list[Row], notation: Notation, order: str | None) -> Tally:
    """Without a stated order both are tried, and they must agree."""
    tallies = set()
    for tried in [order] if order in ("pytket", "qiskit") else ["pytket", "qiskit"]:
        outcomes: dict[frozenset[tuple[str, str]], tuple[str, int]] = {}
        for row in rows:
            registers = notation.read(row.bits, tried, row.where)
            if (outcome := frozenset(registers.items())) in outcomes:
                raise REPEATED.error(where=row.where, bits=row.bits, file=entry.file)
            outcomes[outcome] = "".join(registers[name] for name, _ in entry.registers), _shots(row)
        tallies.add(entry.tally(outcomes.values()))
    if len(tallies) > 1:
        raise AMBIGUOUS.error(file=entry.file)
    return tallies.pop()


def _shots(row: Row) -> int:
    """`1.000` could be one or a thousand, and a share says nothing of how many shots there were."""
    value: Any = row.shots
    if isinstance(value, str) and (digits := re.fullmatch(r"([0-9]{1,16})(\.00?)?", value.strip())):
        value = int(digits[1])
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float | np.integer)
        or not 0 <= value < _MOST_SHOTS
        or value % 1
    ):
        raise BAD_COUNT.error(where=row.where, bits=row.bits, count=row.shots)
    return int(value)
