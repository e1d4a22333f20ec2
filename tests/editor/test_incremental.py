"""An editor that keeps trees between edits says what `qdcc check` says."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol.types import Position

from qdcc.editor.documents import Document
from qdcc.editor.incremental import OpenFiles, placed
from qdcc.lower.program import load_program
from qdcc.support.diagnostics import QdccError, Source

EVERYTHING = (Path(__file__).parent / "everything.qdc").read_text("utf-8")


def messages(text):
    try:
        found = load_program(Source("a.qdc", text)).warnings
    except QdccError as error:
        found = error.diagnostics
    return sorted((placed(each.span)[1:], str(each)) for each in found)


def test_a_cut_through_a_sound_declaration_is_undone():
    text = "word word, hums : s\ndiscourse d {\nword hums.\n}".replace(": s", ": s\nword hums : s\\s")
    with OpenFiles().in_use():
        assert messages(text) == []


def test_errors_are_capped_for_the_whole_file():
    text = "noun a b\n" * 50
    plain = messages(text)
    with OpenFiles().in_use():
        assert messages(text) == plain


@settings(max_examples=max(1, settings.default.max_examples // 3))
@given(st.randoms(use_true_random=True))
def test_any_run_of_edits(random):
    files, lines = OpenFiles(), EVERYTHING.split("\n")
    for _ in range(4):
        at, column = random.randrange(len(lines)), random.randrange(40)
        line = lines[at]
        edits = [[], [line, line], ["", line], [line[:column]], [line[:column] + line[column + 1 :]]]
        lines[at : at + 1] = random.choice(edits)
        text = "\n".join(lines)
        with files.in_use():
            kept = messages(text)
        with OpenFiles().in_use():
            assert kept == messages(text)
        plain = messages(text)
        assert bool(kept) == bool(plain)
        if not any(word in message for _, message in plain for word in ("expected", "never closed", "closing")):
            assert kept == plain
        document, cursor = Document("untitled:a", text, "utf-16", files), Position(at, column)
        assert bool(document.hover(cursor)) or not any(d.range.end.character for d in document.definitions(cursor))
        assert all(item.text_edit.range.start <= cursor for item in document.completions(cursor))
