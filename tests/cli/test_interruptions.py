"""A command is killed at each of its file operations in turn, or finds the disk full. Earlier files stay whole."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from hashlib import sha256
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import pytest

import qdcc
from qdcc.cli.main import main
from tests.helpers import ROOT, run_command

LEXICON = ROOT / "examples/lexicons/chores.qdc"
COMMANDS = {
    "compile": "compile story.qdc -o out --target logical --random-weights {n} --task q1 --task q{n}",
    "train": "train story.qdc -o w.json --steps 20 --restarts 1 --jobs 1 --seed {n}",
    "fmt": "fmt untidy{n}.qdc",
    "read": f"read rows{{n}}.csv --lexicon {LEXICON} -o read.qdc",
}


def contents():
    files = (path for path in Path().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.suffix not in (".part", ".lock")}


@pytest.fixture(params=COMMANDS)
def scene(request, tmp_path, monkeypatch, capsys):
    """A command that replaces files, the folder before it, and the folder after it."""
    monkeypatch.chdir(tmp_path)
    Path("story.qdc").write_text(qdcc.following(6, actors=[2]))
    rows = (ROOT / "examples/chores.csv").read_text().splitlines(keepends=True)
    for n in (2, 3):
        Path(f"untidy{n}.qdc").write_text("noun   Ann,Bo # who\n" + "box  hums( who )\n")
        Path(f"rows{n}.csv").write_text("".join(rows[:-n]))
    first, second = (COMMANDS[request.param].format(n=n).split() for n in (2, 3))
    assert run_command(capsys, *first)[0] == 0
    before = contents()
    assert run_command(capsys, *second)[0] == 0
    after = contents()
    assert after != before
    return second, before, after


def status_of(command, before, hindrance):
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path, content in before.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)

    def hindered():
        hindrance()
        main(command)

    child = get_context("fork").Process(target=hindered)
    child.start()
    child.join()
    return child.exitcode


def test_a_kill_at_any_moment(scene):
    command, before, after = scene
    for moment in count():

        def arm(moment=moment):
            events = count()

            def hook(event, arguments):
                writes = event in ("os.rename", "os.remove", "os.chmod") or (
                    event == "open" and arguments[2] & os.O_WRONLY
                )
                if writes and next(events) == moment:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.addaudithook(hook)

        if status_of(command, before, arm) == 0:
            break
        now = contents()
        assert before.keys() <= now.keys()
        for path, content in now.items():
            if path in after:
                assert content in (before.get(path), after[path])
            else:
                assert json.loads(content)  # a checkpoint, or the best weights so far
        if (manifest := Path("out/manifest.json")) in now and now[manifest] == after[manifest]:
            for entry in json.loads(now[manifest])["circuits"]:
                assert sha256(now[Path("out", entry["file"])]).hexdigest() == entry["sha256"]
    assert moment >= 2
    assert contents() == after


def test_a_full_disk(scene):
    command, before, _ = scene
    assert status_of(command, before, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))) == 1
    assert contents() == before
    assert not [*Path().rglob("*.part")]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_standard_output_on_a_full_disk(monkeypatch, capsys):
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        status, _, err = run_command(capsys, "check", ROOT / "examples/where.qdc")
    assert (status, "No space left" in err) == (1, True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "command",
    ["generate following --stories 50", "generate following --stories 50 --json", "draw examples/where.qdc"],
)
def test_standard_output_that_fills_the_disk(command, unbuffered, tmp_path):
    with open(tmp_path / "printed", "wb") as file:
        finished = subprocess.run(
            [sys.executable, "-B", "-m", "qdcc", *command.split()],
            cwd=ROOT,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            stdout=file,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (finished.returncode, b"File too large" in finished.stderr) == (1, True)
