import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qdcc
from qdcc.language.syntax.parser import parse
from qdcc.support.diagnostics import Report, Source, Span
from qdcc.testing.strategies import examples
from tests.helpers import ROOT, SHARED, needs_shared, run_command

EVERYTHING = (Path(__file__).parent / "everything.qdc").read_text("utf-8")
TOKEN = re.compile(r'#.*|"[^"\n]*"|\d[\d.]*e\d|\d+\.\d+|\.\.|[=!<>]=|//|[\w\u0900-\u097f]+|\S')
GAPS = [" "] * 12 + ["\n", "\n", "\r\n\t", "\n\n\n", "\xa0", " # note {\n", '\n\n # "own"\n\n', "#\u2028", " " * 9]
UNTIDY, TIDY = "noun  Zoë ,Bo;", "noun Zoë, Bo\n"


def tree_of(text):
    """The syntax tree without its places."""

    def bare(node):
        if isinstance(node, tuple | list):
            return None if isinstance(node, Span) else (type(node).__name__, *map(bare, node))
        return node

    report = Report()
    tree = bare(parse(Source("", text), report))
    assert not report.sorted()
    return tree


def comments_of(text):
    return [token.rstrip() for token in TOKEN.findall(text.replace("\u2028", "\n")) if token[0] == "#"]


def check_laws(text):
    formatted = qdcc.format_source(text)
    assert tree_of(formatted) == tree_of(text)
    assert comments_of(formatted) == comments_of(text)
    assert qdcc.format_source(formatted) == formatted
    assert not re.search(r"[ \t]\r?$|\n\r?\n\r?\n", formatted, re.MULTILINE)


@given(st.just(EVERYTHING) | examples().map(lambda example: example.source), st.randoms(use_true_random=True))
def test_any_spacing_keeps_its_meaning_and_comments_and_settles_at_once(source, random):
    gaps = GAPS + [" "] * random.choice([0, 100, 2000])
    tokens = [token for token in TOKEN.findall(source) if token[0] != "#"]
    check_laws(source)
    check_laws("".join(token + random.choice(gaps) for token in tokens))


@needs_shared
def test_the_shared_cases_keep_their_meaning():
    for path in sorted((SHARED / "cases").glob("*.qdc")):
        check_laws(path.read_text("utf-8"))


def test_the_projects_own_files_are_formatted(capsys):
    assert run_command(capsys, "fmt", "--diff", ROOT / "stdlib", Path(__file__).parent) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\n\n# only  \n\n\n", "# only\n"),
        ("\ufeffnoun a;noun b", "noun a\nnoun b\n"),
        ("noun a\r\n\r\n\r\nnoun b", "noun a\r\n\r\nnoun b\r\n"),
        ("noun a\rnoun b", "noun a\nnoun b\n"),
        ("noun a,\nb", "noun a,\n    b\n"),
        ("text t\n{a ' ( x ,\ny, ) ;b;}", "text t {\n  a'(x, y)\n  b\n}\n"),
        ("text t{a;b;}", "text t { a; b }\n"),
        ("text t {\n\n}", "text t {}\n"),
        ("text t {# why\n\n\n# first\na#then\n\n}", "text t {  # why\n  # first\n  a  #then\n}\n"),
        ("text t { f(a, # one\nb) }", "text t {\n  f(a,  # one\n      b)\n}\n"),
        ("word w:( n \\ s ) / ! @ n=cap", "word w : (n\\s)/!@n = cap\n"),
        ("bag b{2 :He [ Bo ] ( a b ) .}", "bag b { 2: He[Bo] (a b). }\n"),
        ("circuit c (q){rx(- 1+2*?,q [0 .. 1])}", "circuit c(q) { rx(-1 + 2 * ?, q[0..1]) }\n"),
    ],
)
def test_layout(text, expected):
    assert qdcc.format_source(text) == expected


@pytest.mark.parametrize("size", range(1, 12))
def test_long_lines_are_wrapped(size):
    names = [f"{'w' * size}{index}" for index in range(40)]
    text = f"box {', '.join(f'{name}(a, b)' for name in names)} discourse d {{ {' '.join(names)}. }}"
    text += f"text t {{ f({', '.join(names)}) {{ {'; '.join(names)} }} }}"
    check_laws(text)
    lines = qdcc.format_source(text).splitlines()
    assert 105 < max(map(len, lines)) <= 120
    assert not any(line.endswith("(a,") for line in lines)


def test_deep_nesting_needs_no_recursion():
    text = "circuit c(q) { rx(" + "(" * 3000 + "1" + ")" * 3000 + ", q) } text t {" + "f {" * 1500 + "}" * 1501
    formatted = qdcc.format_source(text)
    assert "".join(formatted.split()) == text.replace(" ", "")


def test_check_reports_and_fmt_rewrites(tmp_path, capsys):
    (tmp_path / ".hidden").mkdir()
    for name in ("a.qdc", ".hidden/b.qdc", "notes.txt"):
        (tmp_path / name).write_text(UNTIDY, "utf-8")
    file = tmp_path / "a.qdc"
    assert run_command(capsys, "fmt", "--check", tmp_path) == (1, f"{file}: would change\n", "")
    assert f"-{UNTIDY}\n\\ No newline at end of file\n+{TIDY}" in run_command(capsys, "fmt", "--diff", file)[1]
    assert file.read_text("utf-8") == UNTIDY
    status, out, _ = run_command(capsys, "fmt", "--json", tmp_path)
    assert (status, json.loads(out)) == (0, {"ok": True, "changed": [str(file)], "diagnostics": []})
    assert file.read_text("utf-8") == TIDY
    assert run_command(capsys, "fmt", "--check", tmp_path) == (0, "", "")


def test_a_file_keeps_its_line_ends_mark_permissions_and_links(tmp_path, capsys):
    file, link = tmp_path / "a.qdc", tmp_path / "link.qdc"
    file.write_text(f"{UNTIDY}\n", "utf-8-sig", newline="\r\n")
    file.chmod(0o600)
    link.symlink_to(file)
    assert run_command(capsys, "fmt", link)[0] == 0
    assert file.read_bytes() == "noun Zoë, Bo\r\n".encode("utf-8-sig")
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o600)


def test_a_file_with_a_mistake_is_left_alone_and_the_others_are_done(tmp_path, capsys):
    (tmp_path / "bad.qdc").write_text("noun  a,\ntext t {", "utf-8")
    (tmp_path / "good.qdc").write_text(UNTIDY, "utf-8")
    status, _, err = run_command(capsys, "fmt", tmp_path, tmp_path / "absent.qdc")
    assert (status, "bad.qdc:2:" in err, "no such file" in err) == (1, True, True)
    assert [path.read_text("utf-8") for path in sorted(tmp_path.iterdir())] == ["noun  a,\ntext t {", TIDY]


def test_standard_input(capsys, monkeypatch):
    def piped(content, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content), "ascii"))
        return run_command(capsys, "fmt", "-", *options)

    assert piped(UNTIDY.encode()) == (0, TIDY, "")
    assert piped(UNTIDY.encode(), "--check") == (1, "<stdin>: would change\n", "")
    assert "not UTF-8" in piped(UNTIDY.encode("latin-1"))[2]
