"""Locks on open files. The system drops them however their process ends."""

import fcntl
from typing import IO, Any


def lock(file: IO[Any], *, shared: bool = False, wait: bool = False) -> bool | None:
    """Whether the lock was taken, or None on a file system that has no locks, as some clusters' do."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True
