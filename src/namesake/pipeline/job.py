"""The frame around every job: its log, and a clear end on a user's mistake."""

import errno
import gc
import os
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from io import TextIOBase
from pathlib import Path
from typing import IO, cast

from namesake.errors import NamesakeError
from namesake.pipeline.job_records import JobRecord
from namesake.pipeline.run_record import counted_as_running
from namesake.progress import log, log_to_stderr

# Blocks of a corpus are many small objects with no cycles, which the default would search again and again.
OBJECTS_BETWEEN_COLLECTIONS = 2_000_000
# Where it is set, only warnings and errors reach the terminal.
QUIET_VARIABLE = "NAMESAKE_QUIET_JOBS"


class _Tee(TextIOBase):
    def __init__(self, terminal: IO[str], log: IO[bytes]) -> None:
        self._terminal, self._log = terminal, log

    def write(self, text: str) -> int:
        is_grave = text.startswith(("Warning: ", "Error: "))
        if is_grave or QUIET_VARIABLE not in os.environ:
            self._terminal.write(text)
            self._terminal.flush()
        self.log(text)
        return len(text)

    def log(self, text: str) -> None:
        # A full disk must not hide the message that says so. Libraries also write after the log is closed.
        with suppress(OSError, ValueError):
            self._log.write(text.encode(errors="backslashreplace"))


@contextmanager
def job(log_file: str) -> Iterator[JobRecord]:
    """Copy stderr to the log file, so that progress shows in the terminal and stays on disk.

    The log of a job that ends well also gets what it used, to size a cluster's requests by.
    Its record is saved, and says which code it ran.
    """
    log_to_stderr()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    Path(log_file).parent.mkdir(parents=True, exist_ok=True)
    with (
        counted_as_running(),
        Path(log_file).open("wb", buffering=0) as file,
        redirect_stderr(cast(IO[str], tee := _Tee(sys.stderr, file))),
    ):
        start = _cpu_seconds()
        try:
            record = JobRecord(log_file, _script())
            yield record
            record.save()
        except NamesakeError as error:
            log.error(f"{error}")
            sys.exit(1)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                log.error(f"{error.strerror}. Finished files are whole: make room, and run again.")
                sys.exit(1)
            tee.log(traceback.format_exc())
            raise
        tee.log(f"Used {_cpu_seconds() - start:.2f} CPU seconds and {_peak_megabytes():,} MB.\n")


def _script() -> str | None:
    """The script that Snakemake is running, if it is."""
    main = sys.modules["__main__"]
    return main.__file__ if hasattr(main, "snakemake") else None


def _cpu_seconds() -> float:
    """With those of the processes that it has waited for."""
    return sum(os.times()[:4])


def _peak_megabytes() -> int:
    """Of its largest process."""
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak * bytes_per_unit // 1_000_000
