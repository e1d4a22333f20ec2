import re

import pytest

import qdcc


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads a file with this content, and checks the program that it gives."""
    folder = tmp_path_factory.mktemp("english")

    def read(content, name="tale.txt", **options):
        (folder / name).write_bytes(content.encode())
        source = qdcc.read(folder / name, **options)
        assert not qdcc.loads(source).warnings
        return source

    return read


@pytest.fixture(scope="session")
def circuit(read):
    """The statements of a story's last sentence, on one line."""

    def circuit(content, **options):
        last = read(content, **options).rpartition("\n  #")[2].partition("\n")[2].removesuffix("}\n")
        return re.sub(r"(?<=\{);|;(?= \})", "", "; ".join(line.strip() for line in last.splitlines()))

    return circuit


@pytest.fixture
def faults(read):
    """The line, column and text of each error."""

    def faults(*arguments, **options):
        with pytest.raises(qdcc.QdccError) as caught:
            read(*arguments, **options)
        found = (d.to_json() for d in caught.value.diagnostics if d.is_error)
        return [(d.get("line"), d.get("column"), f"{d['title']} {d['help']}") for d in found]

    return faults
