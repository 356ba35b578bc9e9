"""Diagnostics, and the progress of long work."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 10

log = logging.getLogger("namesake")


class _ToStderr(logging.Handler):
    """It looks up stderr for each message, because a job redirects that to its log."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.title()}: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def log_to_stderr() -> None:
    """For Namesake's own programs. A program that imports the package sets up logging as it likes."""
    log.handlers, log.propagate = [_ToStderr()], False
    log.setLevel(logging.INFO)


def relay_messages(messages: Iterable[bytes]) -> None:
    """Say what a child process writes, so that it reaches the job's log too."""
    for line in messages:
        log.info(line.decode(errors="replace").rstrip())


class Tally:
    """A count that is said now and then. Plain lines, because jobs share a terminal or a log."""

    def __init__(self, task: str, unit: str = "lines") -> None:
        self._task, self._unit, self._count = task, unit, 0
        self._start = self._reported = time.monotonic()

    def over(self, items: Iterable[T]) -> Iterator[T]:
        """Pass items through, counting on from any earlier ones."""
        for item in items:
            yield item
            self._count += 1
            now = time.monotonic()
            if now - self._reported >= SECONDS_BETWEEN_REPORTS:
                rate = self._count / (now - self._start)
                digits = 0 if rate >= 10 else 1
                log.info(f"{self._task}: {self._count:,} {self._unit}, {rate:,.{digits}f} a second")
                self._reported = now


def track(items: Iterable[T], task: str, unit: str = "lines") -> Iterator[T]:
    yield from Tally(task, unit).over(items)
