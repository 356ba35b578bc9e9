"""A scheduler's or a user's request to stop, put off until the work can be saved."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_stop_signal(action: Callable[[], None]) -> Iterator[None]:
    """Put off a scheduler's or a user's request to stop, until the work can be saved."""
    # Python lets only the main thread handle signals.
    numbers = (signal.SIGTERM, signal.SIGINT) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda *_: action()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
