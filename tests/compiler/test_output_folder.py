"""A folder that is written again, or by two at once."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from hashlib import sha256
from pathlib import Path
from threading import Event

import pytest

import qdcc
from qdcc.experiments.records.folder import read_folder
from qdcc.support.locks import locked
from tests.helpers import run_command

SOURCE = "noun A, B box runs(a) scalar one { runs(A) test(A) } scalar two { runs(B) test(B) }"


def compiled(seed=1, **options):
    return qdcc.compile(qdcc.loads(SOURCE), random_weights=seed, **options)


def paid_for(folder, task):
    """Put a finished job on record, in which three shots of four succeeded."""
    (entry,) = read_folder(folder).select([task])
    job = {"name": "n", "device": "H2-2", "circuits": [entry.key], "shots": 4, "id": "i", "failure": None}
    record = {"qdcc_jobs": 1, "jobs": [job | {"counts": [{"0": 3, "1": 1}]}]}
    (folder / "jobs.json").write_text(json.dumps(record, indent=1))


@pytest.mark.parametrize(
    ("options", "format"),
    [({"seed": 2}, None), ({"tasks": ["two"]}, None), ({"target": "logical"}, None), ({}, "pytket")],
)
def test_paid_results_outlive_a_compile_that_replaces_their_circuits(tmp_path, options, format):
    compiled().write(tmp_path)
    paid_for(tmp_path, "one")
    record = (tmp_path / "jobs.json").read_bytes()
    assert compiled(**options).write(tmp_path, format)["earlier"] == "earlier-1"
    assert qdcc.collect(tmp_path / "earlier-1").scores == {"one": {"value": 0.75}}
    assert (tmp_path / "jobs.json").read_bytes() == record


@pytest.mark.parametrize("options", [{}, {"tasks": ["one"]}])
def test_nothing_is_set_aside_while_the_jobs_still_count(tmp_path, options):
    compiled().write(tmp_path)
    paid_for(tmp_path, "one")
    assert "earlier" not in compiled(**options).write(tmp_path)
    assert qdcc.collect(tmp_path).scores == {"one": {"value": 0.75}}


def test_the_same_discourse_again_sets_nothing_aside(tmp_path):
    program = qdcc.loads("word Ann : n\nword hums : n\\s\ndiscourse told { Ann hums. }")
    compilation = qdcc.compile(program, random_weights=1)
    compilation.write(tmp_path)
    paid_for(tmp_path, "told")
    assert "earlier" not in compilation.write(tmp_path)


def test_each_paid_set_gets_a_subfolder_and_the_command_names_it(capsys, tmp_path):
    (tmp_path / "p.qdc").write_text(SOURCE)
    out = tmp_path / "out"
    for seed, task in enumerate(["one", "two"]):
        compiled(seed).write(out)
        paid_for(out, task)
    _, _, err = run_command(capsys, "compile", tmp_path / "p.qdc", "--random-weights", 7, "-o", out)
    assert f"qdcc collect {out / 'earlier-2'}" in err
    assert [list(qdcc.collect(out / f"earlier-{n}").scores) for n in (1, 2)] == [["one"], ["two"]]
    assert "earlier" not in compiled(8).write(out)


def test_a_folder_that_is_being_submitted_is_not_written(tmp_path):
    with locked(tmp_path / "jobs.json.lock"), pytest.raises(qdcc.QdccError, match="submitting or collecting"):
        compiled().write(tmp_path)
    assert not [*tmp_path.iterdir()]


def test_two_compiles_at_once_leave_one_whole_set(tmp_path, monkeypatch):
    """The second starts just before the first moves its manifest in, and is given time to overtake it."""
    first, second, replace, started = compiled(1), compiled(2), Path.replace, Event()
    with ThreadPoolExecutor(1) as pool:
        others = []

        def interrupted(draft, path):
            if path.name == "manifest.json" and not started.is_set():
                started.set()
                others.append(pool.submit(second.write, tmp_path))
                wait(others, timeout=0.5)
            return replace(draft, path)

        monkeypatch.setattr(Path, "replace", interrupted)
        first.write(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest == others[0].result()
    files = {entry["file"]: entry["sha256"] for entry in manifest["circuits"]}
    assert {path.name: sha256(path.read_bytes()).hexdigest() for path in tmp_path.glob("*.qasm")} == files
