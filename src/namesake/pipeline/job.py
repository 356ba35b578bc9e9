"""The frame around every job: its log, its GPUs, and a clear end on a mistake. torch must start later."""

import errno
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from functools import cache
from io import TextIOBase
from itertools import product
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import quote

from filelock import FileLock, Timeout

from namesake.errors import NamesakeError
from namesake.progress import log, log_to_stderr

VISIBLE = "CUDA_VISIBLE_DEVICES"
SECONDS_BETWEEN_TRIES = 1.0


class _Tee(TextIOBase):
    def __init__(self, terminal: IO[str], log: IO[bytes]) -> None:
        self._terminal, self._log = terminal, log

    def write(self, text: str) -> int:
        self._terminal.write(text)
        self._terminal.flush()
        self.log(text)
        return len(text)

    def log(self, text: str) -> None:
        # A full disk must not hide the message that says so. Libraries also write after the log is closed.
        with suppress(OSError, ValueError):
            self._log.write(text.encode(errors="backslashreplace"))


@contextmanager
def job(log_file: str) -> Iterator[None]:
    """Copy stderr to the log file, so that progress shows in the terminal and stays on disk.

    The log of a job that ends well also gets what this process used, to size a cluster's requests by.
    """
    log_to_stderr()
    Path(log_file).parent.mkdir(parents=True, exist_ok=True)
    with (
        Path(log_file).open("wb", buffering=0) as file,
        redirect_stderr(cast(IO[str], tee := _Tee(sys.stderr, file))),
    ):
        start = time.process_time()
        try:
            yield
        except NamesakeError as error:
            log.error(f"{error}")
            sys.exit(1)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                log.error(f"{error.strerror}. Finished files are whole: make room, and run again.")
                sys.exit(1)
            tee.log(traceback.format_exc())
            raise
        tee.log(f"Used {time.process_time() - start:.2f} CPU seconds and {_peak_megabytes():,} MB.\n")


def _peak_megabytes() -> int:
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit // 1_000_000


def visible_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    if (given := os.environ.get(VISIBLE)) is None:
        return [str(index) for index in range(_installed_gpus())]
    names = [name.strip() for name in given.split(",")]
    return [name for name in names if name.isdecimal() or name.startswith(("GPU-", "MIG-"))]


@contextmanager
def holding_gpus(wanted: int, config: Mapping[str, Any] | None = None) -> Iterator[int]:
    """Hide all GPUs but some that have room for this job, and give their number. A killed job holds none."""
    jobs_per_gpu = int((config or {}).get("jobs_per_gpu", 1))
    visible, before = visible_gpus(), os.environ.get(VISIBLE)
    count, waited = min(wanted, len(visible)), False
    with ExitStack() as locks:
        while len(held := _take(visible, jobs_per_gpu, count, locks)) < count:
            locks.close()  # Two jobs that each kept a part would wait for each other.
            if not waited:
                log.info("Waiting for a GPU that another job holds.")
            waited = True
            time.sleep(SECONDS_BETWEEN_TRIES)
        os.environ[VISIBLE] = ",".join(held)
        try:
            yield count
        finally:
            os.environ.pop(VISIBLE)
            os.environ.update({} if before is None else {VISIBLE: before})


def _take(gpus: list[str], jobs_per_gpu: int, count: int, locks: ExitStack) -> list[str]:
    # Inside a SLURM job, the numbers mean that job's own GPUs.
    owner = f"{os.getuid()}-{os.environ.get('SLURM_JOB_ID', 'host')}"
    held: list[str] = []
    for job, gpu in product(range(jobs_per_gpu), gpus):
        if len(held) < count and gpu not in held:
            with suppress(Timeout):
                path = Path(tempfile.gettempdir()) / f"namesake-{owner}-gpu-{quote(gpu, safe='')}-{job}.lock"
                locks.enter_context(FileLock(path, timeout=0))
                held.append(gpu)
    return held


@cache
def _installed_gpus() -> int:
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    return sum(line.startswith("GPU ") for line in listing.splitlines())
