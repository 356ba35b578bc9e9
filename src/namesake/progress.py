"""Diagnostics, and the progress of long work."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 10

log = logging.getLogger("namesake")
# Takes a curve's name, a value and the update, as TensorBoard's `add_scalar` does.
Curves = Callable[[str, float, int], None]


class _ToStderr(logging.Handler):
    """It looks up stderr for each message, because a job redirects that to its log."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.title()}: " if record.levelno >= logging.WARNING else ""
        print(f"{prefix}{record.getMessage()}\n", end="", file=sys.stderr, flush=True)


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
            self.add(1)

    def add(self, count: int) -> None:
        self._count += count
        now = time.monotonic()
        if now - self._reported >= SECONDS_BETWEEN_REPORTS:
            rate = self._count / (now - self._start)
            digits = 0 if rate >= 10 else 1
            log.info(f"{self._task}: {self._count:,} {self._unit}, {rate:,.{digits}f} a second")
            self._reported = now


def track(items: Iterable[T], task: str, unit: str = "lines") -> Iterator[T]:
    yield from Tally(task, unit).over(items)


class Meter:
    """The progress of training: on stderr, and as curves. With `patience` it may end before `updates`."""

    def __init__(
        self, name: str, updates: int, patience: int | None, curves: Curves | None, silent: bool = False
    ) -> None:
        self.name, self._curves, self._silent = name, curves, silent
        self._most, self._patience = updates, patience
        self._updates = self._tokens = 0
        self._start = self._reported = time.monotonic()

    def say(self, message: str) -> None:
        if not self._silent:
            log.info(f"{self.name}: {message}")

    def count(self, tokens: int) -> None:
        self._updates += 1
        self._tokens += tokens

    def trained(self, update: int, loss: float, rate: float) -> None:
        now = time.monotonic()
        speed = self._tokens / (now - self._start)
        self._draw(update, {"train/loss": loss, "train/learning_rate": rate, "train/tokens_a_second": speed})
        if now - self._reported >= 3 * SECONDS_BETWEEN_REPORTS:
            self._reported = now
            left = timedelta(0, round((self._most - update) * (now - self._start) / self._updates))
            self.say(
                f"update {update:,} of {self._most:,}, {speed:,.0f} target tokens a second, "
                f"{'at most ' if self._patience else ''}{left} left"
            )

    def validated(self, update: int, train_loss: float, valid_loss: float) -> None:
        self._draw(update, {"valid/loss": valid_loss})
        self.say(f"update {update:,}, training loss {train_loss:.3f}, validation loss {valid_loss:.3f}")

    def _draw(self, update: int, values: dict[str, float]) -> None:
        if self._curves and not self._silent:
            for curve, value in values.items():
                self._curves(curve, value, update)
