"""Reading lambeq's JSON, and recognising the pickles and checkpoints that are given in its place. None is loaded."""

import os
import pickletools
from itertools import islice
from typing import Any

from qdcc.readers.lambeq import messages
from qdcc.support.diagnostics import QdccError
from qdcc.support.files import StrPath, read_json

_HEAD_BYTES = 1 << 20
_ENOUGH_OPCODES = 100


def read_export(path: StrPath, how_to_save: str) -> Any:
    """A JSON file's value. `how_to_save` is the line of Python that the error for a pickle suggests."""
    try:
        return read_json(path)
    except QdccError:
        if _is_pickle(_head(path)):
            raise messages.PICKLE.error(path=path, how_to_save=how_to_save) from None
        raise


def _head(path: StrPath) -> bytes:
    """The start of a regular file. A pipe cannot be read a second time."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(_HEAD_BYTES)


def _is_pickle(head: bytes) -> bool:
    if head.startswith(b"PK\x03\x04"):  # `torch.save` writes a zip archive that starts with its pickle
        return b"data.pkl" in head
    if head[:1] == b"\x80" and head[1:2] in (b"\x02", b"\x03", b"\x04", b"\x05"):
        return True
    try:  # protocols 0 and 1 have no header, so list their first opcodes, which runs nothing
        return len(list(islice(pickletools.genops(head), _ENOUGH_OPCODES))) > 1
    except ValueError:
        return False
