"""Programs to draw and explain."""

from itertools import pairwise

from hypothesis import strategies as st

AWKWARD = ["<script>", "$x_1$", "50%", "a&b  #{~^}\\--'`", "</svg>]]>", "любит", "Ζωή"]
"""Matplotlib's own font has all of these."""
OTHER_SCRIPTS = ["दुनिया", "猫", "שלום", "عالم"]


def story_of(words):
    """Each word is a noun, a box, a frame and a label."""
    quoted = [f'"{word}"' for word in words]
    return f"""
    model {{ ansatz = iqp(layers = 1) }}
    noun {", ".join(quoted)}
    box {", ".join(f"{word}(a)" for word in quoted)}, meets(a, b)
    frame {", ".join(f"{word}(a)" for word in quoted)}
    text story {{
      {" ".join(f"{word} {{ {word}({word}) meets({word}, {other}) }}" for word, other in pairwise(quoted))}
      {quoted[-1]}({quoted[-1]})
    }}
    question {quoted[0]} about story {{ {" ".join(f"{word} {{ {word}({word}) }}" for word in quoted)} }}
    """


def discourse_of(words):
    quoted = [f'"{word}"' for word in words]
    sentences = " ".join(f"{word} hums." for word in quoted)
    return f"word {', '.join(quoted)} : n  word hums : n\\s  discourse d {{ {sentences} }}"


@st.composite
def stories(draw):
    """Wider and deeper than the reference's programs can be, since nothing here is scored."""
    names = draw(st.lists(st.text("abcdefgh猫", min_size=1, max_size=12), min_size=3, max_size=30, unique=True))

    def statements(known, depth, most):
        found = []
        for _ in range(draw(st.integers(0 if depth else 1, most))):
            wires = draw(st.lists(st.sampled_from(known), min_size=1, max_size=5, unique=True))
            if depth < 3 and draw(st.integers(0, 2)) == 0:
                holes = [statements(wires, depth + 1, 3) for _ in range(draw(st.integers(1, 2)))]
                found.append(
                    f"{['f', 'a_long_name_for_a_frame'][len(holes) - 1]}({', '.join(wires)}) " + " ".join(holes)
                )
            else:
                found.append(f"{draw(st.sampled_from(['v', 'a_long_name_for_a_box']))}({', '.join(wires[:3])})")
        return "{ " + " ".join(found) + " }"

    boxes = ", ".join(f"{name}({on})" for name in ("v", "a_long_name_for_a_box") for on in ("a", "a, b", "a, b, c"))
    return f"""
    model {{ ansatz = iqp(layers = 1) }}
    noun {", ".join(names)}  box {boxes}  frame f(x), a_long_name_for_a_frame(x, y)
    text story {statements(names, 0, 20)}
    question q about story {{ yes {{ v({names[0]}, {names[1]}) }} no {{ v({names[2]}) }} }}
    """


LEXICON = r"""
use std.english
word Ann, Bob : !@n
word dog : n
word hums, naps : n\s
word sees : n\s/n
"""
_SENTENCES = [
    "Bob sees the dog.",
    "She[Ann] never naps.",
    "the dog that hums sees her[Ann].",
    "Ann and Bob naps.",
    "the dog naps.",
]


@st.composite
def discourses(draw):
    rest = " ".join(draw(st.lists(st.sampled_from(_SENTENCES), max_size=4)))
    kind, join = draw(st.sampled_from(["discourse", "bag"])), draw(st.sampled_from(["spider", "box"]))
    model = f"model {{ ansatz = iqp(layers = 1), join = {join}, qubits = {{ n = {draw(st.integers(1, 2))} }} }}"
    return f"{model} {LEXICON} {kind} d {{ Ann hums. {rest} }}"
