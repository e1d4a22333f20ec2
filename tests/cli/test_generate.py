import json

import pytest

import qdcc
from tests.helpers import run_command


def test_stories_go_to_standard_output_or_a_file(capsys, tmp_path):
    arguments = "generate", "following", "--stories=6", "--directions=4", "--actors=3-5", "--seed=9"
    source = qdcc.following(6, directions=4, actors=range(3, 6), seed=9)
    assert run_command(capsys, *arguments) == (0, source, "")
    assert run_command(capsys, *arguments, "-o", tmp_path / "s.qdc") == (0, "", "")
    assert (tmp_path / "s.qdc").read_text() == source


def test_one_number_is_a_fixed_cast(capsys):
    assert run_command(capsys, "generate", "following", "--stories=2", "--actors=4")[1] == qdcc.following(2, actors=[4])


@pytest.mark.parametrize("option", ["--actors=8-2", "--actors=few", "--actors=1-3", "--directions=3", "--stories=0"])
def test_a_wrong_call(capsys, option):
    status, out, err = run_command(capsys, "generate", "following", option)
    assert (status, out) == (2, "")
    assert "error: " in err.lower()


def test_json(capsys, tmp_path):
    arguments = "generate", "following", "--stories=2", "--json"
    assert json.loads(run_command(capsys, *arguments)[1]) == {"source": qdcc.following(2)}
    assert json.loads(run_command(capsys, *arguments, "-o", tmp_path / "s.qdc")[1]) == {"file": str(tmp_path / "s.qdc")}
