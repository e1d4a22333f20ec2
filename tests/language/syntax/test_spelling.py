import pytest

import qdcc
from qdcc.language.syntax.lexemes import KEYWORDS

SOURCE = """\
# a comment
noun Ann, Zoë
box sees(who, whom)
scalar s {
  sees(Ann, Zoë)  # another
  test(Ann)
}
"""


def actions(program):
    return [str(action) for action in program.tasks["s"].text.actions]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SOURCE,
        *(SOURCE.replace("\n", end) for end in ("\r\n", "\r", "\x85", "\u2028", "\n\n")),
        *(SOURCE.replace(" ", space) for space in ("\t", "\xa0", "\u3000")),
        SOURCE.replace("Zoë", "Zoe\u0308", 1),
        SOURCE.replace("Ann", '"Ann"', 1),
        SOURCE.replace(")", ",);"),
        "\n".join(SOURCE.splitlines()[3:] + SOURCE.splitlines()[:3]),
    ],
)
def test_spellings_of_one_program(tmp_path, text):
    (tmp_path / "a.qdc").write_bytes(text.encode())
    assert actions(qdcc.load(tmp_path / "a.qdc")) == ["sees/2(Ann, Zoë)", "test(Ann)"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
def test_lines_are_counted_with_any_line_end(tmp_path, end):
    (tmp_path / "a.qdc").write_bytes(SOURCE.replace("test(Ann", "test(Ann Ann").replace("\n", end).encode())
    assert [(d.to_json()["line"], d.to_json()["column"]) for d in qdcc.diagnose(tmp_path / "a.qdc")] == [(6, 12)]


@pytest.mark.parametrize(
    "word",
    [*KEYWORDS, "about", "among", "expects", "of", "to", "std", "if", "else", "for", "in", "let", "boxer", "नदी"],
)
def test_a_keyword_is_a_name_wherever_a_name_can_stand(word):
    program = qdcc.loads(
        """
        noun W
        box W(W)
        frame W(W)
        text bare { }
        text tale { bare W(W) bare' W { bare W(W) } W(W) }
        question W about tale expects W { other { bare W(W) } W { } }
        circuit c(W) { let v = W  h(W[0]) }
        """.replace("W", word)
    )
    assert [action.what.key for action in program.tasks[word].text.actions] == [
        *(f"{word}/1", f"{word}.0/1", f"{word}/1", f"{word}.1/1", f"{word}/1")
    ]
    assert program.tasks[word].labels == ("other", word)


def test_case_counts_and_quotes_hold_anything():
    program = qdcc.loads('noun ann, Ann, "no. #1 {"  box f(a, b, c)  scalar s { f(ann, Ann, "no. #1 {") }')
    assert actions(program) == ['f/3(ann, Ann, "no. #1 {")']
