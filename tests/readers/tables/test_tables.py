"""Quotation marks enclose cells where a program wrote them, and swallow no row where they are text."""

import csv
import io
import re

import pytest

TEXTS = ['"Good" lid', 'a 5" cord', "two\nlines", "a\ttab", "one, two\nthree, four", "x\ny\tz", '"all of it"']


def rows(source):
    return re.findall(r"expects (\w+) \{ (.*) \}", source)


@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("order", [1, -1])
def test_what_a_program_quoted_is_read_as_it_was_written(read, name, delimiter, quoting, order):
    table = [("label", "text"), *(("up" if index % 2 else "down", text) for index, text in enumerate(TEXTS))]
    csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(row[::order] for row in table)
    expected = [(label, " ".join(f"{word}." for word in re.findall(r"\w+", text.lower()))) for label, text in table[1:]]
    found = rows(read(file.getvalue(), name, compose="spiders"))
    assert [(label, words.replace('"', "")) for label, words in found] == expected


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "texts",
    [
        ['"hot tea', "cold", 'weak tea"', "stale"],
        ['"hot" tea', "cold", "weak tea", "stale"],
        ['"hot tea', "cold", "weak tea", "stale"],
        ['"hot tea', '"cold', 'weak "tea"', '"stale"'],
    ],
)
def test_quotes_between_tabs_may_be_text(read, texts, order):
    table = [("label", "text"), *zip(["up", "down"] * 2, texts, strict=True)]
    source = read("\n".join("\t".join(row[::order]) for row in table), "a.tsv", compose="spiders")
    assert rows(source) == [("up", "hot. tea."), ("down", "cold."), ("up", "weak. tea."), ("down", "stale.")]


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.csv", 'label,text\nup,"hot tea\ndown,cold\nup,weak tea"\ndown,stale', 4),
        ("a.csv", 'text,label\n"hot tea,up\ncold,down\nweak tea",up\nstale,down', 4),
        ("a.csv", 'label,text\nup, "hot tea\ndown, cold\nup, weak tea"\ndown, stale', 4),
        ("a.csv", 'label,text\nup,"hot tea\nodd,cold"\ndown,stale', 3),
        ("a.tsv", 'label\ttext\nup\t"hot tea\nodd\tcold"\ndown\tstale', 3),
    ],
)
def test_a_cell_that_may_be_several_rows_needs_a_choice(read, faults, name, content, count):
    ((line, text),) = faults(content, name, compose="spiders")
    assert line == 2
    assert "--quoting none" in text
    assert len(rows(read(content, name, compose="spiders", quoting="none"))) == count
    assert len(rows(read(content, name, compose="spiders", quoting="csv"))) == 2


def test_with_no_header_the_delimiter_is_the_one_that_fits(read):
    source = read("up;hot, weak tea\ndown;cold\n", "a.csv", compose="spiders", label="1", text="2")
    assert rows(source) == [("up", "hot. weak. tea."), ("down", "cold.")]


@pytest.mark.parametrize(
    "content",
    ['label,text\nyes,"hot tea\nYes, yes"\nno,cold', 'text,label\n"hot tea, Yes\nyes",yes\ncold,no'],
)
def test_a_label_beside_a_comma_of_the_text_starts_no_row(read, content):
    assert rows(read(content, "a.csv", compose="spiders")) == [("yes", "hot. tea. yes. yes."), ("no", "cold.")]
