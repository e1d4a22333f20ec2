"""Reading users' text files, and writing files so that a failure leaves the old ones whole."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import Any

from qdcc.support import limits
from qdcc.support.diagnostics import Message, QdccError, Source, Span, UsageError

UNREADABLE = Message("cannot read `{path}`: {cause}")
NOT_UTF8 = Message(
    "`{path}` is not UTF-8 text",
    note="line {line} has the byte {byte:#04x}",
    help="save the file with the encoding UTF-8",
)
NOT_JSON = Message("this is not JSON: {cause}")
UNWRITABLE = Message("cannot write `{path}`: {cause}")

_JOB_RECORD = b'{\n "qdcc_jobs"'  # how one starts; it cannot be made again without paying again

StrPath = str | os.PathLike[str]


def read_source(path: StrPath, named_at: Span | None = None) -> Source:
    """Read a text file. One that a source file names must be a regular file: a pipe could block for ever."""
    limit = limits.SOURCE_BYTES
    try:
        if named_at and not S_ISREG(os.stat(path).st_mode):
            raise ValueError("it is not a regular file")
        with open(path, encoding="utf-8-sig") as file:
            if os.fstat(file.fileno()).st_size > limit or len(text := file.read(limit + 1)) > limit:
                cause = f"it is larger than the limit of {limit:,} bytes"
                raise UNREADABLE.error(named_at, path=path, cause=cause, hint=limit.raising)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise NOT_UTF8.error(named_at, path=path, line=line, byte=error.object[error.start]) from None
    except (OSError, ValueError) as error:
        raise UNREADABLE.error(named_at, path=path, cause=_cause(error)) from None
    return Source(os.fspath(path), text)


def read_json(path: StrPath, named_at: Span | None = None) -> Any:
    """Read a JSON file. A key that stands twice in one object is an error, since either value could be meant."""
    source = read_source(path, named_at)
    try:
        return json.loads(source.text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        raise NOT_JSON.error(Span(source, error.pos, error.pos + 1), cause=cause) from None
    except RecursionError:
        raise UNREADABLE.error(named_at, path=path, cause="its brackets are nested too deep") from None
    except ValueError as error:
        raise UNREADABLE.error(named_at, path=path, cause=error) from None


def json_bytes(document: object) -> bytes:
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()


def require_apart(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Raise `UsageError` if writing `output` would destroy one of the files that the command reads."""
    if output is not None and os.path.realpath(output) in (os.path.realpath(path) for path in inputs if path):
        raise UsageError(f"`{output}` is an input, and would be overwritten")


def write_files(files: Iterable[tuple[Path, bytes | Iterable[bytes]]]) -> None:
    """Write every file beside its place, and only then move them all in, in order. A long one may come in chunks."""
    staged: list[tuple[Path, Path]] = []
    path = Path()
    try:
        for path, content in files:
            if path.exists() and not path.is_file():
                raise ValueError("it is not a regular file")
            if _is_job_record(path) and not (isinstance(content, bytes) and content.startswith(_JOB_RECORD)):
                raise ValueError("it is the record of jobs that were sent to a device")
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{os.urandom(8).hex()}.part")
            with open(draft, "xb") as file:
                staged.append((draft, path))
                if path.exists():  # a private file stays private
                    shutil.copymode(path, draft)
                file.writelines([content] if isinstance(content, bytes) else content)
        for draft, path in staged:
            draft.replace(path)
        staged.clear()
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    finally:
        for draft, _ in staged:
            with suppress(OSError):
                draft.unlink()


def unwritable(path: Path, error: Exception) -> QdccError:
    return UNWRITABLE.error(path=path, cause=_cause(error))


def _is_job_record(path: Path) -> bool:
    if path.name.lower() != "jobs.json" or not path.exists():
        return False
    with open(path, "rb") as file:
        return file.read(len(_JOB_RECORD)) == _JOB_RECORD


def _cause(error: Exception) -> str:
    if isinstance(error, FileExistsError):
        return f"`{error.filename}` is not a folder"
    return error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key `{key}` stands twice")
        found[key] = value
    return found
