"""A running workflow's record of itself, by which a later run can tell that it is dead, and what it left."""

import json
import os
import socket
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from namesake.runtime.locks import lock
from namesake.text.files import checksum

RECORDS, LOCKS = Path(".snakemake/namesake-runs"), Path(".snakemake/locks")
# Holds the record's path, in every process that the run starts.
RUN_VARIABLE = "NAMESAKE_RUN"
SECONDS_BETWEEN_BEATS = 5.0


@contextmanager
def recorded(lock_files: Iterable[str], slurm_name: str | None) -> Iterator[None]:
    """While the run lives, its record is locked, and touched now and then. Only a kill leaves it behind."""
    RECORDS.mkdir(parents=True, exist_ok=True)
    path, ended = (RECORDS / f"{uuid.uuid4()}.json").resolve(), threading.Event()
    locks = {Path(file).name: checksum(file) for file in lock_files}

    def beat() -> None:
        while not ended.wait(SECONDS_BETWEEN_BEATS):
            with suppress(OSError):
                os.utime(path)

    with path.open("w", encoding="utf-8") as stream:
        lock(stream, wait=True)
        jobs_file(path).touch()
        json.dump(
            {"path": str(path), "host": socket.gethostname(), "locks": locks, "slurm": slurm_name}, stream
        )
        stream.flush()
        os.fsync(stream.fileno())
        os.environ[RUN_VARIABLE] = str(path)
        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            ended.set()
            del os.environ[RUN_VARIABLE]
            forget(path)


@contextmanager
def counted_as_running() -> Iterator[None]:
    """For a job, which may outlive its run on a machine that the next run cannot reach."""
    with ExitStack() as stack:
        if record := os.environ.get(RUN_VARIABLE):
            with suppress(OSError):
                lock(stack.enter_context(jobs_file(Path(record)).open("rb")), shared=True)
        yield


def jobs_file(record: Path) -> Path:
    return record.with_suffix(".jobs")


def forget(record: Path) -> None:
    record.unlink(missing_ok=True)
    jobs_file(record).unlink(missing_ok=True)
