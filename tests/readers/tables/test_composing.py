"""What rows become."""

import pytest

import qdcc
from tests.helpers import ROOT, SHARED, needs_shared

PETS = r"""use std.english
word cats, bowls, dogs : !@n
word emptied, chased : n\s/n
word purred : n\s
word old : n/n
"""
PRONOUNS = "sent1,sent2,label,referent\nThe cats emptied the bowls,They purred,0,the Cats\n"
PRONOUNS += "The dogs chased the cats,They purred,1,cats\n"


def test_every_unreadable_row_is_reported(faults):
    found = faults("a cats purrd\nb cats purred\na cats emptied\nb old cats and dogs purred\na They purred", words=PETS)
    causes = ["did you mean `purred`", "no reading", "several readings", "no earlier word"]
    assert [line for line, _ in found] == [1, 3, 4, 5]
    assert all(cause in text for cause, (_, text) in zip(causes, found, strict=True))


def test_a_pronoun_takes_the_nearest_antecedent(read):
    source = read("a cats emptied bowls. They purred.\nb cats purred", words=PETS)
    assert "bag row1 expects a {\n  cats emptied bowls.\n  They[bowls] purred.\n}" in source


def test_a_referent_is_only_a_label_unless_it_is_fixed(read, faults):
    assert "resolve row1 expects cats { The cats emptied the bowls. They purred. }" in read(PRONOUNS, "a.csv", PETS)
    fixed = read(PRONOUNS, "a.csv", PETS, fix_referent=True)
    assert 'discourse row1 expects "0" { The cats emptied the bowls. They[cats] purred. }' in fixed
    assert "the bowls. They[bowls] purred." in read(PRONOUNS, "a.csv", PETS, kind="discourse")
    ((line, text),) = faults(PRONOUNS + "cats purred,They purred,0,dogs", "a.csv", PETS)
    assert line == 4
    assert "it can take `cats`" in text


def test_tags_give_types(read):
    words = (ROOT / "examples/lexicons/tags.qdc").read_text() + "word _X : n { ansatz = iqp(layers = 2) }\nword tea : n"
    source = read("0 Cook_N that_RPS cook_TV rice_X\n1 tea_Q that_RPO cook_n cook_TV", words=words, type="n")
    assert 'discourse row2 : n expects "1" { tea that_RPO cook_N cook_TV. }' in source
    assert "word rice_X : n { ansatz = iqp(layers = 2) }\n" in source
    assert "word that_RPS : n\\n/(n\\s) = spider\n" in source


@pytest.mark.parametrize(("compose", "order_counts"), [("spiders", False), ("sequence", True)])
def test_only_a_sequence_keeps_the_order_of_words(read, compose, order_counts):
    program = qdcc.loads(read("a dogs chase cats\nb Cats chase dogs", compose=compose))
    first, second = (
        task["scores"]["a"] for task in qdcc.evaluate(program, random_weights=1).to_json()["tasks"].values()
    )
    assert (first != pytest.approx(second)) == order_counts


def test_topics_are_sorted_and_get_enough_qubits(read, faults):
    content = "10 soup\n9 bread\n2 roses"
    assert 'model { qubits = { s = 2 } }\ntopics "2", "9", "10"\n' in read(content, compose="spiders")
    assert "topics IT, food\n" in read("Food soup\nit code", compose="spiders", topics="IT,food")
    assert "topics b, a\n" in read("a x", words="topics b, a word x : s")
    assert [line for line, _ in faults(content, compose="spiders", topics=[2, 9])] == [1]


def test_the_model_can_be_set(read, faults):
    options = {"ansatz": "iqp(layers = 1)", "qubits": {"s": 2}, "join": "box", "learn_weights": True}
    model = "model { ansatz = iqp(layers = 1), qubits = { s = 2 }, join = box, sentence_weights = learnt }"
    assert model in read("a x\nb y", compose="sequence", **options)
    assert "`iqp`" in faults("a x\nb y", compose="sequence", ansatz="iqpp")[0][1]


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("The cats emptied old bowls. They purred.", "old(bowls); emptied(cats, bowls)\n  purred(bowls)\n"),
        ("cats that dogs chased have purred", "chased(dogs, cats); purred(cats)\n"),
        ("cats and dogs never purred", "never(cats, dogs); purred(cats, dogs)\n"),
        ("cats purred near bowls", "purred(cats); near(cats, bowls)\n"),
    ],
)
def test_a_circuit_puts_boxes_on_their_nouns(read, text, statements):
    assert '"text 1" {\n  ' + statements in read(f"a {text}", words=PETS, compose="circuit", topics="a,b,c")


@needs_shared
@pytest.mark.parametrize(
    ("file", "lexicon", "options", "rows"),
    [
        ("mc_rp/mc_dev_data.txt", "mc", {}, 30),
        ("mc_rp/rp_train_data.txt", "rp", {"type": "n"}, 74),
        ("pronoun/dev_36.csv", "pronoun", {}, 36),
        ("discocirc_mc/discocirc_mc_dev_data.txt", "discocirc_mc", {}, 60),
        ("discocirc_mc/discocirc_mc_dev_data.txt", "discocirc_mc", {"compose": "circuit"}, 60),
    ],
)
def test_public_data_reads(file, lexicon, options, rows):
    source = qdcc.read(SHARED / "data" / file, lexicon=ROOT / f"examples/lexicons/{lexicon}.qdc", **options)
    assert len(qdcc.loads(source).tasks) == rows


def test_a_referent_may_be_named_twice(read):
    source = read("text,referent\nMina waters roses. Omar hums. Mina hums. She rests.,Mina\n", "a.csv")
    assert qdcc.loads(source).tasks["row1"].labels == ("Mina", "Omar")
