"""A file's entries are many small objects that all stay alive: there is no garbage among them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 100_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Else the garbage collector walks the entries again and again, and time grows faster than the file."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], RARELY) if usual[0] else 0, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
