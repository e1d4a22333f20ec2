"""The manual's examples. A page's blocks run in order, in a copy of the examples folder."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import qdcc
from tests.helpers import ROOT, run_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITHOUT_A_CHECKOUT = ("extending.md", "testing.md")
# A comment before a block may name the file that it is saved as, or say that it is what the block before it prints.
BLOCK = re.compile(r"(?:<!-- (?:file: (\S+)|(output)) -->\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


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
    if page.name not in WITHOUT_A_CHECKOUT:
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for file, is_output, language, code in BLOCK.findall(text):
        printed = capsys.readouterr().out
        if is_output:
            assert code == printed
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


def test_the_tutorials_package_offers_its_pass_and_its_device(tmp_path, monkeypatch, capsys, request):
    """In place of pip, this writes the record of entry points that pip would."""
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall((ROOT / "docs" / "extending.md").read_text("utf-8"))
    for file, _, _, code in blocks:
        if file:
            Path(file).write_text(code, "utf-8")
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    lines = []
    for group, entries in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{name} = {value}" for name, value in entries.items())]
    record = tmp_path / "my_qdcc-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    (record / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    request.addfinalizer(lambda: sys.modules.pop("my_qdcc", None))

    typed = "".join(code for _, _, language, code in blocks if language == "console")
    for line in re.findall(r"^\$ (qdcc .*)$", typed, re.MULTILINE):
        run_line(capsys, line)
    manifest = Path("out/manifest.json").read_text("utf-8")
    assert '"undo"' in manifest
    assert '"ring"' in manifest


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.qdc")), ids=lambda path: path.name)
def test_each_example_compiles_to_its_exact_scores(example, tmp_path, capsys):
    status, _, err = run_command(capsys, "compile", example, "--random-weights", "1", "--verify", "-o", tmp_path)
    assert (status, err.split()[0]) == (0, "Verified"), err
