"""A pool on a Dask cluster. Dask runs whatever it is sent, both ways, so the cluster must be a trusted one."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import cloudpickle

from qdcc.support.diagnostics import Message
from qdcc.support.parallel.pool import Pool

NO_DASK = Message("a scheduler needs Dask", help="install qdcc with its extra: `pip install '.[dask]'`")
UNREACHABLE = Message("cannot reach the Dask scheduler at `{address}`: {cause}")
NO_WORKERS = Message("the Dask cluster at `{address}` has no workers", help="start some with `dask worker {address}`")
OTHER_VERSION = Message("the worker {worker} has {theirs}, not {ours}", help="install the same version there")
LOST = Message("the Dask cluster at `{address}` did not finish the work", note="{cause}")

PATIENCE = 10.0
"""Seconds to wait for the scheduler, and then for its first worker."""

_PIECE = 1 << 22  # bytes; Dask warns of larger tasks

_unpacked = threading.local()


@contextmanager
def cluster_pool(work: Callable[[Any], Any], address: str) -> Iterator[Pool]:
    try:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise NO_DASK.error() from None
    # Dask logs a traceback for each fault that is reported here in words.
    with silence_logging_cmgr(logging.CRITICAL), _connected(address) as client:
        # As tasks, and not scattered data, the pieces can be made again when the worker that held them is lost.
        parcel = cloudpickle.dumps(work)
        pieces = [client.submit(bytes, parcel[i : i + _PIECE], pure=False) for i in range(0, len(parcel), _PIECE)]

        def submit(argument: Any) -> Any:
            # Dask would look inside a list for tasks, and rebuild what it holds.
            return client.submit(_call, f"of {pieces[0].key}", cloudpickle.dumps(argument), *pieces, pure=False)

        try:
            yield Pool(submit, max(1, sum(client.nthreads().values())))
        except KilledWorker:
            cause = "one piece killed every worker that tried it, perhaps by filling its memory"
            raise LOST.error(address=address, cause=cause) from None
        except (CancelledError, CommClosedError):
            raise LOST.error(address=address, cause="the connection to its scheduler was lost") from None


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    from distributed import Client

    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise UNREACHABLE.error(address=address, cause=error) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise NO_WORKERS.error(address=address) from None

        def version() -> str:
            """Local, so that it travels by value to a worker without qdcc."""
            from importlib import import_module, util

            return f"qdcc {import_module('qdcc').__version__}" if util.find_spec("qdcc") else "no qdcc"

        for worker, theirs in client.run(version, on_error="ignore").items():
            if theirs != version():
                raise OTHER_VERSION.error(worker=worker, theirs=theirs, ours=version())
        yield client


def _call(key: str, argument: bytes, *pieces: bytes) -> Any:
    """Each thread keeps its own copy of the latest work, and so the caches in it."""
    if getattr(_unpacked, "key", None) != key:
        _unpacked.work, _unpacked.key = cloudpickle.loads(b"".join(pieces)), key
    return _unpacked.work(cloudpickle.loads(argument))
