"""The manual's examples. A page's blocks run in order, in a copy of the examples folder."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import qdcc
from tests.helpers import ROOT, run_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# An optional comment before a block names the file that it is saved as.
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_line(capsys, line):
    words = shlex.split(line, comments=True)
    if not words or words[0] == "make":  # CI itself runs make
        return
    if words[0] != "qdcc":
        subprocess.run(line, shell=True, check=True)
        return
    status, _, err = run_command(capsys, *words[1:])
    assert status == 0, f"{line}\n{err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for file, language, code in BLOCK.findall(text):
        if file:
            Path(file).write_text(code, "utf-8")
        if language == "qdc":
            assert qdcc.loads(code).name == "<string>"
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                run_line(capsys, line)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", text)):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.qdc")), ids=lambda path: path.name)
def test_each_example_compiles_to_its_exact_scores(example, tmp_path, capsys):
    status, _, err = run_command(capsys, "compile", example, "--random-weights", "1", "--verify", "-o", tmp_path)
    assert (status, err.split()[0]) == (0, "Verified"), err
