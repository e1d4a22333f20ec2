"""The layout of printed source."""

import doctest

import qdcc
from qdcc.language import printer
from qdcc.language.printer import Call, Comment


def test_the_example_in_the_docstring():
    assert doctest.testmod(printer) == (0, 2)


def test_long_statements_are_broken_and_keep_their_meaning():
    wires = tuple(f"a noun, number {index}" for index in range(12))
    inner = Call("meets", wires)
    source = printer.text("story", [Comment("one\ntwo"), Call("while", wires, ((inner, inner.inverse()), ()))])
    assert max(map(len, source.splitlines())) <= printer.WIDTH
    assert source.startswith("text story {\n  # one\n  # two\n  while(")
    words = [*map(printer.noun, wires), printer.box("meets", printer.placeholders(12)), printer.frame("while", "ab")]
    (text,) = qdcc.loads(printer.declarations(words) + source).checked.unused
    assert [(call.wires, call.inverse) for call in text.body[0].holes[0]] == [(wires, False), (wires, True)]


def test_only_neighbours_with_one_ending_share_a_declaration():
    nouns = [printer.noun("a"), printer.noun("b c"), printer.noun("d", state="a"), printer.noun("e", {"ansatz": "iqp"})]
    assert printer.declarations(nouns) == 'noun a, "b c"\nnoun d = a\nnoun e { ansatz = iqp }\n'
