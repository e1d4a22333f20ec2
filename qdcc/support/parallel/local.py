"""Pools on this machine's cores."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any

from qdcc.support.diagnostics import Message
from qdcc.support.parallel.pool import Pool

WORKER_DIED = Message("a worker process was killed", help="if memory ran out, give fewer `--jobs`")

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""A forked worker inherits its work and the loaded libraries, but forking is safe only on Linux."""

_work: list[Callable[[Any], Any]] = []
_between_calls = Lock()


@contextmanager
def thread_pool(work: Callable[[Any], Any], jobs: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(lambda argument: executor.submit(work, argument), jobs)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def process_pool(work: Callable[[Any], Any], jobs: int) -> Iterator[Pool]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context(START_METHOD)
    lifeline, ours = context.Pipe(duplex=False)
    inherited = ours if START_METHOD == "fork" else None
    executor = ProcessPoolExecutor(jobs, context, _start, (_Parcel(work), lifeline, inherited))
    try:
        yield Pool(lambda argument: executor.submit(_call, argument), jobs)
    except BrokenExecutor:
        raise WORKER_DIED.error() from None
    except BaseException:
        ours.close()  # after an error or Ctrl-C, nobody wants the work in hand
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        ours.close()
        lifeline.close()


@dataclass(frozen=True)
class _Parcel:
    """A closure that can reach a spawned process."""

    work: Callable[[Any], Any]

    def __call__(self, argument: Any) -> Any:
        return self.work(argument)

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        import cloudpickle

        return cloudpickle.loads, (cloudpickle.dumps(self.work),)


def _start(work: Callable[[Any], Any], lifeline: Any, parents_end: Any) -> None:
    from multiprocessing import parent_process

    from threadpoolctl import threadpool_limits

    def follow() -> None:
        """The pipe closes when the parent gives up, or is killed. Half a result would leave a living one waiting."""
        lifeline.poll(None)
        while not _between_calls.acquire(timeout=0.1) and (parent := parent_process()) and parent.is_alive():
            pass
        os._exit(1)

    if parents_end:
        parents_end.close()
    _work[:] = [work]
    _between_calls.acquire()
    threadpool_limits(1)  # the workers already fill the cores
    os.environ["QISKIT_IN_PARALLEL"] = "TRUE"  # or Qiskit would wait for threads that a fork does not copy
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=follow, daemon=True).start()


def _call(argument: Any) -> Any:
    _between_calls.release()
    try:
        return _work[0](argument)
    finally:
        _between_calls.acquire()
