import pytest

from qdcc import QdccError
from qdcc.support import files, limits


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_bad_byte_is_placed_on_its_line(tmp_path, end):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfone" + end + b"two" + end + b"\xe9t\xe9")
    with pytest.raises(QdccError, match="line 3 has the byte 0xe9"):
        files.read_source(tmp_path / "a")


@pytest.mark.parametrize("name", ["absent", ".", "nul\0", "long" * 500], ids=lambda name: repr(name[:6]))
def test_unreadable_paths(tmp_path, name):
    with pytest.raises(QdccError, match="cannot read"):
        files.read_source(f"{tmp_path}/{name}")


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", limits.Limit(3, "FILE_BYTES"))
    (tmp_path / "a").write_text("four")
    with pytest.raises(QdccError, match="larger than the limit"):
        files.read_source(tmp_path / "a")


def test_writing_makes_folders_and_replaces_files(tmp_path):
    (tmp_path / "old").write_text("before")
    files.write_files([(tmp_path / "old", b"after"), (tmp_path / "a/b/new", b"new")])
    assert {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()} == {
        "old": "after",
        "new": "new",
    }


def test_a_failed_write_leaves_old_files_whole_and_no_drafts(tmp_path):
    (tmp_path / "old").write_text("before")
    (tmp_path / "folder").mkdir()
    with pytest.raises(QdccError, match="cannot write"):
        files.write_files([(tmp_path / "old", b"after"), (tmp_path / "folder", b"")])
    assert (tmp_path / "old").read_text() == "before"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "old"]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "weights.json"
    path.touch(0o600)
    files.write_files([(path, b"new")])
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_only_a_record_of_jobs_replaces_one(tmp_path):
    path, record = tmp_path / "jobs.json", files.json_bytes({"qdcc_jobs": 1, "jobs": []})
    for content in (b"{}", b"[]", record, record):
        files.write_files([(path, content)])
    with pytest.raises(QdccError, match="record of jobs"):
        files.write_files([(path, b"{}")])
    assert path.read_bytes() == record


def test_chunks_are_joined_and_a_failure_among_them_changes_nothing(tmp_path):
    def failing():
        yield b"half"
        raise KeyboardInterrupt

    files.write_files([(tmp_path / "long", iter([b"one ", b"two"]))])
    with pytest.raises(KeyboardInterrupt):
        files.write_files([(tmp_path / "new", b"new"), (tmp_path / "long", failing())])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"long": b"one two"}
