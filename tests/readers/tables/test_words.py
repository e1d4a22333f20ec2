"""Markup and punctuation are no part of a word, and text that looks like them is kept."""

import pytest

import qdcc
from qdcc.readers.tables.words import sentences_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fine tea.<br /><BR>Drank it", "Fine tea | Drank it"),
        ('<p class="x">un<b>sweet</b></p><p><a href=/a>tea</a><!-- no --></p>', "unsweet tea"),
        ("<style>p { x: y }</style>tea&lt;br /&gt;pot", "tea pot"),
        ("don&#39;t &quot;stir&quot; caf&eacute;&nbsp;tea &amp;amp; milk", "don't stir café tea & milk"),
        ("a < b, c > d <3 x<y <sigh> R&D cut&copy", "a < b c > d <3 x<y <sigh> R&D cut&copy"),
        ('<iframe src="a" allowfullscreen></iframe><td nowrap>tea<o:p></o:p>', "tea"),
        ("only .5 stars, or -.5 or...2", "only .5 stars or -.5 or 2"),
        ("if a <b and c> d", "if a <b and c> d"),
        ("hot,weak;cold:stale(old)tea...pot--lid—cup good/bad", "hot weak cold stale old tea pot lid cup good bad"),
        ("Fine tea.Drank it!more?yes.I did.so", "Fine tea | Drank it | more | yes | I did | so"),
        ("1,000 at 10:30, 9.5/10 (-5) b/w well-made", "1,000 at 10:30 9.5/10 -5 b/w well-made"),
        (
            "See tea.com, http://a.example/b?c=d,e. Or ann@tea.example",
            "See tea.com http://a.example/b?c=d,e | Or ann@tea.example",
        ),
        ("Mr. Omar, e.g. in the U.S. army, etc. Then he left", "Mr Omar e.g in the U.S army etc | Then he left"),
        ("\x1b[32m**Hot tea.**\x1b[0m _Weak tea_\x00 _N tea_N 2 * 3 * 4", "Hot tea | Weak tea _N tea_N 2 * 3 * 4"),
        ("*very* **hot** f*** tea😀 love<3", "very hot f*** tea 😀 love <3"),
    ],
)
def test_words_and_sentences(text, expected):
    assert " | ".join(map(" ".join, sentences_of(text))) == expected


def test_a_lexicon_keeps_its_own_words_whole(read):
    words = 'word "vue.ts", "and/or", tea : n\nword works : n\\s'
    source = read("0 vue.ts works.<br>tea works\n1 and/or works", words=words)
    assert '  "vue.ts" works.\n  tea works.\n' in source
    assert '{ "and/or" works. }' in source


@pytest.mark.parametrize(("name", "form"), [("a.txt", "{}"), ("a.csv", "text\n{}")])
def test_english_is_read_without_its_markup_and_errors_keep_their_place(tmp_path, name, form):
    text = "<p>Ann doesn&#39;t <i>sing</i>.<br />Bob hums.eve digs.</p>"
    (tmp_path / name).write_text(form.format(text))
    source = qdcc.read(tmp_path / name)
    assert all(statement in source for statement in ("not { sing(Ann) }", "hum(Bob)", "dig("))
    (tmp_path / name).write_text(content := form.format(text + "Tom of the the barn."))
    with pytest.raises(qdcc.QdccError) as caught:
        qdcc.read(tmp_path / name)
    (span,) = (fault.span for fault in caught.value.diagnostics if fault.is_error)
    assert span[1:] == (content.index("the barn"), content.index(" barn"))
