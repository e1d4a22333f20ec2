"""The command, its options, and bad input."""

import copy
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import qdcc
from tests.helpers import close, run_command
from tests.readers.lambeq.reference import ty

SENTENCES, STORIES, OTHERS = (
    json.loads((Path(__file__).parent / "fixtures" / f"{name}.json").read_text())
    for name in ("sentences", "stories", "others")
)
RUN, SIMPLE = SENTENCES["runs"][1], SENTENCES["diagrams"]["simple"]
OPTIONS = ("--ansatz", "Sim4Ansatz(n_layers=1)", "--qubits", "n=2, s=1")


def saved(path, document):
    path.write_text(json.dumps(document, indent=1), "utf-8-sig", newline="\r\n")
    return path


def refusal(diagrams=SIMPLE, **options):
    with pytest.raises(qdcc.QdccError) as error:
        qdcc.from_lambeq(diagrams, **{**RUN["options"], **options})
    return str(error.value)


def test_a_converted_model_evaluates_compiles_and_trains(tmp_path, capsys):
    diagrams = saved(tmp_path / "train.json", [SIMPLE, SENTENCES["diagrams"]["determiner"]])
    weights, labels = saved(tmp_path / "w.json", RUN["weights"]), saved(tmp_path / "y.json", [[0.0, 1.0], 0])
    out = tmp_path / "new" / "model.qdc"
    arguments = (diagrams, *OPTIONS, "--weights", weights, "--labels", labels, "-o", out, "--json")
    status, printed, err = run_command(capsys, "convert", *arguments)
    assert (status, err) == (0, "")
    assert json.loads(printed) == {"file": str(out), "weights": str(out.with_suffix(".weights.json"))}
    tasks = json.loads(run_command(capsys, "eval", out, "--json")[1])["tasks"]
    assert list(tasks["train_1"]["scores"].values()) == close(RUN["scores"]["simple"])
    assert [task["expects"] for task in tasks.values()] == ["1", "0"]
    assert run_command(capsys, "fmt", "--check", out)[0] == 0
    assert run_command(capsys, "compile", out, "--verify", "--target", "logical", "-o", tmp_path / "qasm")[0] == 0
    assert run_command(capsys, "train", out, "--restarts", "1", "-o", tmp_path / "more.json")[0] == 0


def test_inputs_are_never_overwritten(tmp_path, capsys):
    diagram, weights = saved(tmp_path / "d.json", SIMPLE), saved(tmp_path / "m.weights.json", RUN["weights"])
    for more in (("-o", diagram), ("--weights", weights, "-o", tmp_path / "m.qdc"), ("--weights", weights)):
        assert run_command(capsys, "convert", diagram, *OPTIONS, *more)[0] == 2
    assert sorted(tmp_path.iterdir()) == [diagram, weights]
    assert "discourse d { chef stir the soup. }" in run_command(capsys, "convert", diagram, *OPTIONS)[1]


class Trap:
    """Loading its pickle would make a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("protocol", [*range(pickle.HIGHEST_PROTOCOL + 1), "torch"])
def test_a_pickle_is_named_and_never_loaded(protocol, tmp_path, capsys):
    path, content = tmp_path / "model.lt", {"model_weights": [Trap(tmp_path / "loaded"), 0.25]}
    if protocol == "torch":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("model/data.pkl", pickle.dumps(content, 2))
    else:
        path.write_bytes(pickle.dumps(content, protocol))
    diagram, output = saved(tmp_path / "d.json", SIMPLE), ("-o", tmp_path / "m.qdc")
    for arguments, advice in [
        ((), "to_json()"),
        ((diagram, "--weights"), "symbols"),
        ((diagram, "--labels"), "tolist"),
    ]:
        status, _, err = run_command(capsys, "convert", *arguments, path, *OPTIONS, *output)
        assert (status, "is a pickle" in err, advice in err) == (1, True, True)
    assert sorted(tmp_path.iterdir()) == [diagram, path]


@pytest.mark.parametrize("text", ["", ".", "[{", "Ida mends nets.", "(chef, soup)"])
def test_other_text_is_not_called_a_pickle(text, tmp_path):
    (tmp_path / "d.json").write_text(text)
    assert "not JSON" in refusal(tmp_path / "d.json")


@pytest.mark.parametrize(
    "option", ["--hole=old", "--ansatz=qaoa", "--ansatz=iqp(0)", "--qubits=n=-1", "--ancillas=some"]
)
def test_wrong_options(option, tmp_path, capsys):
    status, _, err = run_command(capsys, "convert", saved(tmp_path / "d.json", SIMPLE), *OPTIONS, option)
    assert (status, option.partition("=")[0] in err) == (2, True)


def test_lambeqs_own_objects_and_arrays_are_taken():
    class Named:
        def __init__(self, name):
            self.name = name

        def __str__(self):
            return self.name

        def to_json(self):
            return SIMPLE

    weights = {Named(symbol): np.float64(value) for symbol, value in RUN["weights"].items()}
    options = {"ansatz": "sim4(1)", "qubits": {Named("n"): 2}, "labels": np.array([[0, 1]])}
    conversion = qdcc.from_lambeq([Named("")], weights=weights, **options)
    assert list(conversion.scores()["diagram_1"].values()) == close(RUN["scores"]["simple"])
    assert conversion.program.tasks["diagram_1"].expects == "1"


def test_ancillas_by_word():
    source = qdcc.from_lambeq(STORIES["diagrams"]["open"], ansatz="iqp", ancillas="hums=2", discard=True).source
    assert source.count("ancillas") == source.count("hums(a) { ancillas = 2 }") == 1


def test_a_count_for_a_name_that_no_diagram_has_is_reported():
    warnings = qdcc.from_lambeq(SIMPLE, ansatz="iqp", qubits="n=1,S=2,p=1", ancillas="stirr=1").warnings
    assert [warning.title.split("`")[3] for warning in warnings] == ["S", "stirr"]


def test_one_diagram_that_is_no_sentence_makes_all_questions():
    diagrams = {"simple": SIMPLE, "stairs": OTHERS["diagrams"]["stairs"]}
    conversion = qdcc.from_lambeq(diagrams, ansatz="iqp")
    assert [task.kind for task in conversion.program.tasks.values()] == ["question"] * 2
    assert conversion.warnings[0].note == "`stairs`: `STAIR` is not a state"
    assert "`stairs` cannot be a discourse" in refusal(diagrams, kind="discourse")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ansatz": "sim4(2)"}, "`chef` takes 10 angles under `sim4(layers = 2)` on 2 qubits, but `weights` has 5"),
        ({"qubits": 1}, "`chef` takes 3 angles"),
        ({"weights": {k: v for k, v in RUN["weights"].items() if "soup" not in k}}, "has no symbols for `soup`"),
        ({"weights": {k.replace("_0", "_77"): v for k, v in RUN["weights"].items()}}, "lacks the symbol `chef__n_0`"),
        ({"weights": {"a_0": float("nan")}}, "`a_0` has `nan`"),
        ({"weights": {"a_0": "0.5"}}, "`a_0` has `'0.5'`"),
        ({"weights": [0.5]}, "it is no mapping"),
        ({"labels": [0, 1]}, "must be a list of 1 label"),
        ({"labels": [2]}, "none of its 2 outcomes"),
        ({"labels": [[0.5, 0.5]]}, "none of its 2 outcomes"),
        ({"labels": [[0, 0, 1]]}, "none of its 2 outcomes"),
        ({"qubits": 600}, "`stir` acts on more than 1000 qubits"),
    ],
)
def test_weights_and_labels_that_do_not_fit(options, message):
    assert message in refusal(**{"weights": RUN["weights"], **options})


def test_diagrams_that_have_no_meaning():
    n = [("n", 0)]
    frame = {"entity": "Frame", "name": "gladly", "dom": ty(n * 2), "cod": ty(n * 2), "z": 0}
    frame["components"] = [{"entity": "Box", "name": "hums", "dom": ty(n), "cod": ty(n), "z": 0}]
    assert "has inputs" in refusal(frame["components"][0])
    assert "category `quantum`" in refusal({**SIMPLE, "category": "quantum"})
    assert "layer 1 does not fit" in refusal({**SIMPLE, "layers": SIMPLE["layers"][1:]})
    assert "it is empty" in refusal([])
    assert "only on one qubit" in refusal(OTHERS["diagrams"]["reflexive"])
    assert "cannot be daggered" in refusal(STORIES["diagrams"]["open"], discard=True, ancillas=1)
    hole = frame["components"][0]
    for _ in range(201):
        hole = {**frame, "dom": ty(n), "cod": ty(n), "components": [hole]}
    assert "more than 100 deep" in refusal(hole)


def test_no_damage_to_a_diagram_gives_a_traceback():
    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            yield node, key
            yield from places(node[key])

    diagram, refused = copy.deepcopy(OTHERS["diagrams"]["reflexive"]), 0
    for node, key in list(places(diagram)):
        kept = node[key]
        for node[key] in (None, -(10**30), [[]], {}):
            try:
                qdcc.from_lambeq(diagram, ansatz="iqp", kind="discourse")
            except qdcc.QdccError as error:
                refused += "not a lambeq diagram" in str(error)
        node[key] = kept
    assert refused > 200
