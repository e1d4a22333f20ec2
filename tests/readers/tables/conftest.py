import pytest

import qdcc
from tests.helpers import ROOT


@pytest.fixture
def read(tmp_path):
    """Reads a file with this content, and checks the program that it gives."""

    def read(content, name="data.txt", words=None, **options):
        (tmp_path / name).write_bytes(content.encode())
        if words:
            options["lexicon"] = tmp_path / "words.qdc"
            options["lexicon"].write_text(words, "utf-8")
        elif options.get("compose") not in ("spiders", "sequence"):
            options["lexicon"] = ROOT / "examples/lexicons/chores.qdc"
        source = qdcc.read(tmp_path / name, **options)
        assert not qdcc.loads(source).warnings
        return source

    return read


@pytest.fixture
def faults(read):
    """The line and text of each error."""

    def faults(*arguments, **options):
        with pytest.raises(qdcc.QdccError) as caught:
            read(*arguments, **options)
        return [(d.to_json().get("line"), f"{d.title} {d.note} {d.help}") for d in caught.value.diagnostics]

    return faults
