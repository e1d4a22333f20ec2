"""One process at a time. The system holds the lock, so that of a killed process clears itself."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from qdcc.support.diagnostics import QdccError
from qdcc.support.files import unwritable


@contextmanager
def locked(path: Path, if_busy: QdccError | None = None) -> Iterator[None]:
    """Hold the lock file `path`. If another process has it, raise `if_busy`, or without one wait."""
    lock = FileLock(path, blocking=if_busy is None)
    try:
        lock.acquire()
    except Timeout:
        assert if_busy
        raise if_busy from None
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        yield
    finally:
        # Removed while it is still held: filelock sees that a file it has just locked is gone, and tries again.
        with suppress(OSError):
            path.unlink()
        lock.release()
