"""Formatting files where they lie."""

import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path

from qdcc.editor.formatter import format_source
from qdcc.support import limits
from qdcc.support.diagnostics import Source
from qdcc.support.files import NOT_UTF8, UNREADABLE, UNWRITABLE, read_source, write_files


def source_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Each file, and the .qdc files below each folder, except in hidden folders."""
    for path in paths:
        if not os.path.isdir(path):
            yield path
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(".qdc"))


def reformat(path: Path, write: bool) -> tuple[Source, str]:
    """The file as it was, and its formatted text. Line ends, byte-order mark, permissions and symlinks are kept."""
    if os.path.exists(path) and not path.is_file():
        raise UNREADABLE.error(path=path, cause="it is not a regular file")
    source = read_source(path)
    formatted = format_source(source.text, source.name)
    if write and formatted != source.text:
        if not os.access(path, os.W_OK):
            raise UNWRITABLE.error(path=path, cause="it is read-only")
        with open(path, "rb") as file:
            first = file.readline()
        content = formatted.replace("\n", "\r\n") if first.endswith(b"\r\n") else formatted
        mark = BOM_UTF8 if first.startswith(BOM_UTF8) else b""
        write_files([(path.resolve(), mark + content.encode())])
    return source, formatted


def reformat_input() -> tuple[Source, str]:
    """The same for standard input, which is UTF-8 whatever the locale."""
    name, content = "<stdin>", sys.stdin.buffer.read(limits.SOURCE_BYTES + 1)
    if len(content) > limits.SOURCE_BYTES:
        cause = f"it is larger than the limit of {limits.SOURCE_BYTES:,} bytes"
        raise UNREADABLE.error(path=name, cause=cause, hint=limits.SOURCE_BYTES.raising)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise NOT_UTF8.error(path=name, line=line, byte=error.object[error.start]) from None
    return Source(name, text), format_source(text, name)
