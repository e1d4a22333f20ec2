"""A runaway program gives one error, and soon."""

import pytest

import qdcc
from qdcc.language.check import messages

WORDS = "noun Ann box hums(who) frame f(x) text t0 { hums(Ann) }\n"


def chain(body, length):
    texts = "".join(f"text t{i + 1} {{ {body.replace('@', f't{i}')} }}\n" for i in range(length))
    return f"{WORDS}{texts}scalar s {{ t{length} }}"


def circuit(body):
    return f"circuit c(q, n = 40) {{ {body} }} noun Ann {{ ansatz = c }}"


RUNAWAYS = {
    "doubling texts": (chain("@ @", 60), messages.TOO_LONG),
    "doubling empty texts": (chain("@ @", 60).replace("hums(Ann)", ""), messages.TOO_LONG),
    "nested frames": (WORDS + "scalar s {" + "f {" * 50_000 + "}" * 50_001, messages.TOO_DEEP),
    "frames nested through texts": (chain("f { @ }", 500), messages.TOO_DEEP),
    "long cycle": (chain("@", 2000).replace("hums(Ann)", "t2000"), messages.TEXT_CYCLE),
    "a billion layers": ("model { ansatz = iqp(layers = 1e9) }", messages.BAD_COUNT),
    "negative layers": ("model { ansatz = iqp(layers = -1) }", messages.BAD_COUNT),
    "a billion qubits": ("model { qubits = 1e9 }", messages.BAD_COUNT),
    "doubling circuits": (circuit("if n > 0 { c(q, n - 1) c(q, n - 1) }"), messages.CIRCUIT_TOO_LONG),
    "nested blocks": (circuit("if 1 {" * 3000 + "}" * 3000), messages.CIRCUIT_TOO_DEEP),
    "nested signs": (circuit("rx(" + "-" * 3000 + "1, q)"), messages.CIRCUIT_TOO_DEEP),
    "nested settings": ("model {" + "qubits = {" * 3000 + "}" * 3001, messages.BAD_COUNT),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway(name):
    source, message = RUNAWAYS[name]
    with pytest.raises(qdcc.QdccError) as raised:
        qdcc.loads(source)
    assert [diagnostic.kind for diagnostic in raised.value.diagnostics if diagnostic.is_error] == [message]


def test_a_chain_of_texts_has_no_limit_on_its_depth():
    assert len(qdcc.loads(chain("@' hums(Ann)", 3000)).tasks["s"].text.actions) == 3001


def test_frames_may_nest_to_the_limit():
    assert len(qdcc.loads(chain("f { @ }", 100)).tasks["s"].text.actions) == 201


def test_a_long_chain_of_shared_states():
    source = "".join(f"noun n{i} = n{i + 1}\n" for i in range(3000)) + "noun n3000"
    assert qdcc.loads(source).lexicon.noun("n0").key == "n3000"
