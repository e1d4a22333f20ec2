"""Progress as plain lines on standard error, for a log or a pipe, where a bar cannot be redrawn."""

import sys
import time
from collections.abc import Callable

from qdcc.support.diagnostics import counted

_SAMPLE = 3  # seconds of work that a first estimate rests on
_WORTH_SAYING = 15  # seconds left, below which a job stays silent
_SHORTEST_PAUSE, _LONGEST_PAUSE = 10, 120  # seconds between lines


class ProgressLines:
    """Says how long a slow job has left, as soon as its pace is known, and then at growing intervals."""

    def __init__(self, activity: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._activity, self._clock = activity, clock
        self._start = self._next_line = clock()
        self._done = self._total = 0
        self._first: tuple[float, int] | None = None
        """The time and the amount of the first advance. What came before it may have been loading or planning."""

    def update(self, done: int, total: int) -> None:
        now = self._clock()
        if total != self._total or done < self._done:  # a new stage, with a pace of its own
            self._first = None
        self._done, self._total = done, total
        if self._first is None:
            self._first = (now, done) if done else None
            return
        since, before = self._first
        if now - since < _SAMPLE or done == before or now < self._next_line:
            return
        left = (now - since) * (total - done) / (done - before)
        if left >= _WORTH_SAYING:
            print(f"{self._activity}: {done / total:.1%} done, about {_duration(left)} left", file=sys.stderr)
            self._next_line = now + min(max((now - self._start) / 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return counted(round(seconds), "second")
    if seconds < 100 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:,.1f} hours"
