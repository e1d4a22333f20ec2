import json

import pytest

from qdcc.experiments.stitching.files import write_programs
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.support.diagnostics import QdccError


@pytest.fixture
def programs_for(circuits_for):
    def programs(*shots, stitch=True):
        stitcher = Stitcher(circuits_for(target="quantinuum")[:2], stitch)
        return stitcher.programs(dict(zip(stitcher.per_shot, shots, strict=True)))

    return programs


def test_the_list_gives_each_file_its_shots_cost_and_bits(programs_for, tmp_path):
    (program,) = programs_for(3, 6)
    write_programs(tmp_path / "new", [program])
    (entry,) = json.loads((tmp_path / "new" / "programs.json").read_text())
    assert (tmp_path / "new" / entry["file"]).read_bytes() == program.compiled.to_bytes()
    assert (entry["shots"], entry["cost"]) == (3, program.cost)
    listed = [((own["task"], own["label"]), bit) for own in entry["circuits"] for bit in own["first_bits"]]
    assert listed == [(slot.key, slot.bits.start) for slot in program.slots]


def test_a_program_that_runs_again_has_one_file_and_an_earlier_run_leaves_none(programs_for, tmp_path):
    entries = write_programs(tmp_path, programs_for(20_000, 1, stitch=False))
    assert [entry["file"] for entry in entries] == ["program-0001.qasm", "program-0001.qasm", "program-0002.qasm"]
    write_programs(tmp_path, programs_for(1, 1))
    assert [path.name for path in tmp_path.glob("*.qasm")] == ["program-0001.qasm"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("programs.json", '[{"file": "mine.qasm", "shots": 5}]'),
        ("programs.json", '{\n "qdcc_jobs": 2, "jobs": []}'),
        ("programs.json", "not JSON"),
        ("program-0001.qasm", "mine"),
    ],
)
def test_anothers_file_is_left_alone(programs_for, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(QdccError, match="left alone"):
        write_programs(tmp_path, programs_for(1, 1))
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.suffix != ".lock"} == {name: text}


def test_billions_of_programs_are_refused(programs_for, tmp_path):
    with pytest.raises(QdccError, match="too many to keep"):
        write_programs(tmp_path, programs_for(10**15, 1))
    assert not list(tmp_path.iterdir())
