"""A first word is taken for a label only where it plainly is one."""

import pytest

import qdcc

ROUTES = [{}, {"compose": "spiders"}, {"compose": "sequence"}]
PROSE = "The kettle leaked.\nWe like the lid.\nThey sold it.\nThe cord is short.\n"


@pytest.fixture
def labels(tmp_path):
    def labels(content, **options):
        (tmp_path / "a.txt").write_text(content)
        return [task.expects for task in qdcc.loads(qdcc.read(tmp_path / "a.txt", **options)).tasks.values()]

    return labels


@pytest.mark.parametrize(
    "content",
    [
        PROSE,
        PROSE.lower(),
        "great lid\nbad lid\ngreat cord\nbad cord",
        "Well, it leaks\nSadly, it broke\nWell, it boils\nSadly, it rusts",
        "well, it leaks\nsadly, it broke\nwell, it boils\nsadly, it rusts",
        "5 stars for it\n1 star only\n5 stars again\n1 star at most",
        "1. It leaks\n2. It boils\n3. It rusts",
        "1\tIt leaks\n2\tIt boils\n3\tIt rusts\n4\tIt broke",
        "1,000 cups later\n2,000 cups later",
        "Superb.\nAwful.",
    ],
)
def test_lines_that_may_have_no_labels_are_refused(labels, content):
    with pytest.raises(qdcc.QdccError, match=r"(?s)may be a label, or part of its text.*`--topics`"):
        labels(content, compose="spiders")


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "form", ["{}\tann sings", "{},ann sings", "{} | ann sings", "{}: Ann sings", "{} Ann sings", "{}, ann sings"]
)
def test_labels_that_are_set_apart_are_read(labels, route, form):
    expected = ["farm", "sea", "farm", "sea"]
    assert labels("\n".join(map(form.format, expected)), **route) == expected


@pytest.mark.parametrize("options", [{"topics": "farm,sea"}, {"format": "text"}])
@pytest.mark.parametrize("route", ROUTES)
def test_the_user_settles_the_doubt(labels, route, options):
    content = "Farm Ann digs.\nSea Bob swims.\nFarm Eve digs.\nSea Tom swims."
    with pytest.raises(qdcc.QdccError, match="may be a label"):
        labels(content, **route)
    assert labels(content, **route, **options) == ["farm", "sea", "farm", "sea"]


@pytest.mark.parametrize("route", ROUTES)
def test_the_name_of_the_format_does_not_turn_sentences_into_labels(labels, route):
    with pytest.raises(qdcc.QdccError, match="may be a label"):
        labels(PROSE, format="text", **route)


@pytest.mark.parametrize(
    "content", [PROSE, "Ann digs.\nBob digs.\nAnn swims.\nBob swims.", "3 pigs sing.\n2 cats hum."]
)
def test_a_story_keeps_its_first_words(labels, content):
    assert labels(content) == []


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("line", ["The kettle broke.", "farm work\tAnn digs."])
def test_one_line_without_a_label_is_reported(labels, route, line):
    rows = "farm\tAnn digs.\nsea\tBob swims.\n" * 2
    with pytest.raises(qdcc.QdccError, match=r"(?s)a line with no label.*a\.txt:5:1"):
        labels(f"{rows}{line}\n{rows}", **route)


@pytest.mark.parametrize("route", ROUTES)
def test_labels_at_the_ends_of_lines_need_a_table(labels, route):
    content = 'Ann digs.\t1\n"Bob swims," said Eve.\t0\nEve digs.\t1\n'
    with pytest.raises(qdcc.QdccError, match="--format tsv --text 1 --label 2"):
        labels(content, **route)
    assert labels(content, format="tsv", text="1", label="2", **route) == ["1", "0", "1"]


def test_labels_that_count_up_are_not_taken_for_babi(labels):
    with pytest.raises(qdcc.QdccError, match="--format babi"):
        labels("1 Ann digs.\n2 Bob swims.\n3 Eve sings.\n" * 2)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("content", ["Superb\t1\nAwful\t0\nFine\t1", "Fine lid\tpos\nAwful\tneg\nFine\tpos"])
def test_a_text_of_one_word_is_not_taken_for_its_label(labels, route, content):
    with pytest.raises(qdcc.QdccError, match="--format tsv --text 1 --label 2"):
        labels(content, **route)


@pytest.mark.parametrize("route", ROUTES)
def test_each_topic_may_stand_once_before_a_tab(labels, route):
    content = "farm\tAnn digs.\nsea\tBob swims.\nart\tEve sings.\nsport\tTom runs."
    assert labels(content, **route) == ["farm", "sea", "art", "sport"]


def test_first_words_that_vary_more_than_their_texts_are_doubted(labels):
    with pytest.raises(qdcc.QdccError, match="may be a label"):
        labels("Superb\tup\nAwful\tdown\nFine\tup\nDire\tdown", compose="spiders")


def test_a_title_before_a_name_is_no_label(labels):
    assert labels("Uncle Bob digs.\nQueen Ann swims.\nUncle Bob sings.\nQueen Ann hums.") == []


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("code", ["32", "1;32"])
def test_a_coloured_line_keeps_its_label(labels, route, code):
    content = f"farm Ann digs.\nsea Bob swims.\n\x1b[{code}mfarm Eve digs.\x1b[0m\nsea Tom swims."
    assert labels(content, **route) == ["farm", "sea", "farm", "sea"]


@pytest.mark.parametrize("route", ROUTES)
def test_the_numbers_of_a_few_rows_are_not_taken_for_labels(labels, route):
    with pytest.raises(qdcc.QdccError, match="may be"):
        labels("1\tpos\tAnn sings\n2\tneg\tBob cries\n", **route)


def test_labels_in_turn_are_not_taken_for_the_line_numbers_of_stories(labels):
    with pytest.raises(qdcc.QdccError, match="may count the lines of stories"):
        labels("1 Ann sings.\n2 Is Bob sad?\n1 Ann hums.\n2 Bob cries.\n")
