import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc

SOURCE = """\
model { ansatz = turn, qubits = 1 }
circuit turn(q) {
  let angle = ?
  for i in 0..len(q) { ry(angle, q[i]) }
}
noun Ann, Ben, "ice cream"
box hums(who), sees(who, whom)
frame slowly(action)
text tale {
  sees(Ann, Ben)
  slowly { hums("ice cream") }
}
question q about tale expects yes {
  yes { hums(Ann) }
  no { hums(Ben) }
}
scalar s {
  cap(Ann, twin)
  tale
  cup(Ann, twin)
}
"""


def errors(source):
    try:
        qdcc.loads(source)
    except qdcc.QdccError as error:
        return [diagnostic for diagnostic in error.diagnostics if diagnostic.is_error]
    return []


def lines(source):
    return [error.to_json()["line"] for error in errors(source)]


@pytest.mark.parametrize("indent", ["", "    "])
def test_any_one_missing_bracket_comma_or_quote_gives_one_error(indent):
    source = textwrap.indent(SOURCE, indent)
    assert errors(source) == []
    marks = re.finditer(r'[()}\[\],="]|(?<!slowly ){', source)
    damaged = [f"{source[: mark.start()]} {source[mark.end() :]}" for mark in marks]
    assert [text for text in damaged if len(errors(text)) != 1] == []


def test_a_hole_without_its_opening_brace_is_reported_where_it_is():
    assert lines(SOURCE.replace("slowly {", "slowly")) == [11, 12]


def test_mistakes_in_many_declarations_are_all_reported():
    source = SOURCE.replace("= ?", "= ? ?").replace("Ann, Ben,", "Ann Ben,").replace("frame", "fraem")
    source = source.replace("no { hums", "no { hum").replace("cap(Ann, twin)", "cap(Ann, twin")
    assert lines(source) == [3, 6, 8, 15, 18]


def test_a_statement_with_an_error_may_have_opened_its_wires():
    assert lines(SOURCE.replace("cap(", "cap'(")) == [18]
    assert lines(SOURCE.replace("cap(Ann, twin)", "cap(twin)")) == [18]
    assert lines(SOURCE.replace("cap(Ann, twin)", "cap(twin, twin)")) == [18]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(SOURCE)),
            st.integers(0, 9),
            st.text("(){}[],;'\"#.=?-1e \n\0€“\ufeff\u2028·", max_size=2),
        ),
        max_size=4,
    )
)
def test_damaged_source_gives_only_diagnostics_with_a_place(edits):
    source = SOURCE
    for at, length, new in edits:
        source = source[:at] + new + source[at + length :]
    assert all("--> " in str(error) for error in errors(source))
