"""What cannot be read gets no task, and is counted."""

import pytest

import qdcc
from tests.helpers import ROOT, run_command

ROWS = "text,label\nMina hums.,up\n!,up\nOmar of of.,down\n***,down\nOmar hums.,down\n"


def read(file, content, **options):
    file.parent.mkdir(exist_ok=True)
    file.write_text(content)
    warnings = []
    source = qdcc.read(options.pop("path", file), skip_unread=True, warn=warnings.extend, **options)
    assert source.endswith(f"# Reading {warnings[-1].title}.\n")
    return list(qdcc.loads(source).tasks), warnings[-1].title


@pytest.mark.parametrize(
    ("options", "tasks", "count"),
    [
        ({}, ["story1_topic", "story5_topic"], "3 of 5 rows and 1 of 3 sentences"),
        ({"compose": "spiders"}, ["row1", "row3", "row4", "row5"], "1 of 5 rows"),
        ({"lexicon": ROOT / "examples/lexicons/chores.qdc"}, ["row1", "row5"], "3 of 5 rows"),
    ],
)
def test_unread_and_empty_rows_get_no_task(tmp_path, options, tasks, count):
    assert read(tmp_path / "a.csv", ROWS, **options) == (tasks, f"left out {count}")
    with pytest.raises(qdcc.QdccError, match=r"a\.csv:3:1"):
        qdcc.read(tmp_path / "a.csv", **options)


def test_a_row_that_is_partly_read_keeps_its_task(tmp_path):
    found = read(tmp_path / "a.txt", "0 Ann hums. Bob of of.\n1 Bob hums.")
    assert found == (["story1_topic", "story2_topic"], "left out 1 of 3 sentences")


def test_a_question_needs_a_story_that_was_read(tmp_path):
    rows = "Ann hums.,Is Ann sad?,no\nAnn of of.,Is Ann sad?,no\n,Is Ann sad?,no\nAnn hums.,Why is Ann sad?,no"
    tasks, count = read(tmp_path / "a.csv", f"story,question,answer\n{rows}")
    assert (tasks, count[:20]) == (["story1_q1"], "left out 3 of 4 rows")
    story = "Ann of of. Is Ann sad? No. Ann hums. Is Ann sad? No."
    assert read(tmp_path / "a.txt", story) == (["a_q2"], "left out 2 of 4 sentences")


def test_an_unread_story_in_a_folder_gets_no_topic(tmp_path):
    (tmp_path / "farm").mkdir()
    (tmp_path / "farm/a.txt").write_text("Ann digs.")
    found = read(tmp_path / "sea/b.txt", "Bob of of.", path=tmp_path)
    assert found == (["a_topic"], "left out 1 of 2 texts and 1 of 2 sentences")


@pytest.mark.parametrize("options", [{}, {"compose": "spiders"}])
def test_leaving_out_every_row_is_an_error(tmp_path, options):
    with pytest.raises(qdcc.QdccError, match="could be read"):
        read(tmp_path / "a.csv", "text,label\n!,up\n?,down", **options)


def test_the_command_ends_with_the_count(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(ROWS)
    status, _, err = run_command(capsys, "read", tmp_path / "a.csv", "--skip-unread")
    assert status == 0
    assert err.strip().split("\n\n")[-1].startswith("warning: left out 3 of 5 rows")
