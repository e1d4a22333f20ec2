"""The TextMate grammar, through the Pygments lexer that is built from it."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from lark import Lark
from pygments.token import Token

from qdcc.editor.builtins import BUILTINS
from qdcc.editor.highlighting import QdcLexer
from qdcc.language.check.wiring import DEFINITIONS
from qdcc.testing.strategies import examples
from tests.helpers import ROOT

EVERYTHING = (Path(__file__).parent / "everything.qdc").read_text("utf-8").replace("  else(q)", "")
PARSER = Lark((ROOT / "grammar" / "qdc.lark").read_text("utf-8"), parser="lalr", keep_all_tokens=True)


def tokens(text):
    return [(value, kind) for _, kind, value in QdcLexer().get_tokens_unprocessed(text) if value.strip()]


@given(st.just(EVERYTHING) | examples().map(lambda example: example.source))
def test_a_word_is_a_keyword_exactly_where_the_parser_takes_it_for_one(source):
    parsed = PARSER.parse(source).scan_values(lambda token: token and token.type[0] == "_" and token.isalpha())
    lexed = list(QdcLexer().get_tokens_unprocessed(source))
    keywords = [start for start, kind, _ in lexed if kind in (Token.Keyword, Token.Keyword.Declaration)]
    assert keywords == sorted(token.start_pos for token in parsed if token != "std")
    assert "".join(value for _, _, value in lexed) == source
    assert not [value for _, kind, value in lexed if kind is Token.Text and value]


def test_kinds():
    assert tokens('word "a #", text : !n # c')[1::2] == [
        ('"a #"', Token.Name.Function),
        ("text", Token.Name.Function),
        ("!", Token.Operator),
        ("# c", Token.Comment.Single),
    ]
    assert ("0", Token.Number) in tokens("circuit c(q) { for i in 0..2.5 {} }")


def test_every_built_in_name_is_known():
    assert BUILTINS["definition"].keys() == DEFINITIONS.keys()
    for gate in BUILTINS["gate"]:
        assert (gate, Token.Name.Builtin) in tokens(f"circuit c(q) {{ {gate}(q) }}")
