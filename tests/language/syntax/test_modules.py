import os

import qdcc
from qdcc.language.check import messages
from qdcc.support import files


def write(folder, **sources):
    for name, text in sources.items():
        path = folder / f"{name.replace('_', '/')}.qdc"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return folder / "main.qdc"


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    main = write(
        tmp_path,
        main='use "lib/boxes.qdc" use std.ansatz scalar s { hums(Ann) }',
        lib_boxes='use "nouns.qdc" box hums(who) weights "w.json"',
        lib_nouns="noun Ann",
    )
    (tmp_path / "lib/w.json").write_text('{"qdcc_weights": 1, "words": {"Ann": [1, 2, 3]}}')
    program = qdcc.load(main)
    assert [str(action) for action in program.tasks["s"].text.actions] == ["hums/1(Ann)"]
    assert program.declared_weights().words == {"Ann": (1, 2, 3)}


def test_each_file_is_read_once_in_a_cycle_or_a_diamond(tmp_path):
    main = write(
        tmp_path,
        main='use "a.qdc" use "./lib/../lib/b.qdc" scalar m { }',
        a='use "main.qdc" use "a.qdc" use "lib/b.qdc" scalar a { }',
        lib_b='use "../a.qdc" scalar b { }',
    )
    assert list(qdcc.load(main).tasks) == ["b", "a", "m"]


def test_a_chain_longer_than_the_call_stack(tmp_path):
    chain = {f"f{i}": f'use "f{i + 1}.qdc"' for i in range(1100)}
    assert list(qdcc.load(write(tmp_path, main='use "f0.qdc"', **chain, f1100="scalar end { }")).tasks) == ["end"]


def test_an_error_names_the_used_file(tmp_path):
    (error,) = qdcc.diagnose(write(tmp_path, main='use "a.qdc"', a="noun Ann, Ann"))
    assert error.to_json()["file"] == str(tmp_path / "a.qdc")


def test_one_weights_name_in_two_folders_is_two_files(tmp_path):
    main = write(tmp_path, main='use "lib/a.qdc" weights "w.json"', lib_a='weights "w.json"')
    assert [error.kind for error in qdcc.diagnose(main)] == [messages.SET_TWICE]
    assert qdcc.diagnose(write(tmp_path, lib_a='weights "../w.json"')) == ()


def test_using_a_pipe_is_an_error_and_does_not_block(tmp_path):
    os.mkfifo(tmp_path / "pipe.qdc")
    assert [error.kind for error in qdcc.diagnose(write(tmp_path, main='use "pipe.qdc"'))] == [files.UNREADABLE]
