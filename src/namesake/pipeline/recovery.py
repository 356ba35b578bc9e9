"""Clear up after a run that was killed: stop the jobs that outlived it, and lift its lock on the results."""

import json
import os
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from namesake.errors import NamesakeError
from namesake.pipeline.run_record import LOCKS, RECORDS, RUN_VARIABLE, forget, jobs_file
from namesake.pipeline.slurm import cancel_run
from namesake.progress import log
from namesake.runtime.locks import lock
from namesake.text.files import checksum

SECONDS_OF_SILENCE = 60.0
# Training saves a checkpoint when it is asked to stop.
SECONDS_TO_STOP = 60


def recover_from_dead_runs() -> None:
    """A run that lives is left alone, and Snakemake refuses to touch its files."""
    for path in sorted(RECORDS.resolve().glob("*.json")):
        # Its run may end, or be yet to write it, or be another user's.
        with suppress(FileNotFoundError, json.JSONDecodeError, PermissionError), path.open("r+b") as stream:
            if (taken := lock(stream)) is False:
                continue
            run = json.load(stream)
            # Some shared file systems keep each machine's locks to itself.
            if (taken and run["host"] == socket.gethostname()) or _stays_silent(path, run["host"]):
                _clear_up(path, run)


def _stays_silent(path: Path, host: str) -> bool:
    log.info(f"Waiting up to {SECONDS_OF_SILENCE:.0f} seconds for a sign of life from the run on {host}.")
    deadline, first = time.monotonic() + SECONDS_OF_SILENCE, _touched_at(path)
    while time.monotonic() < deadline:
        time.sleep(SECONDS_OF_SILENCE / 60)
        if _touched_at(path) != first:
            return False
    return True


def _touched_at(path: Path) -> int:
    """Opening the file makes NFS ask its server."""
    with path.open("rb") as stream:
        return os.fstat(stream.fileno()).st_mtime_ns


def _clear_up(path: Path, run: dict[str, Any]) -> None:
    log.info(f"An earlier run on {run['host']} was killed. Stopping any jobs that it left, and going on.")
    # In a copy of a folder, the jobs are the original's.
    if run["path"] == str(path) or not Path(run["path"]).exists():
        if run["slurm"]:
            cancel_run(run["slurm"])
        _stop_processes(run["path"])
    with jobs_file(path).open("ab") as jobs:
        if lock(jobs) is False:
            raise NamesakeError(
                f"A killed run's jobs are still running. Run again on {run['host']}, or once they have ended."
            )
    for name, content in run["locks"].items():
        if (LOCKS / name).is_file() and checksum(LOCKS / name) == content:
            (LOCKS / name).unlink()
    forget(path)


def _stop_processes(record: str) -> None:
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in _processes_of(record):
            with suppress(psutil.Error):
                stop(process)
        deadline = time.monotonic() + SECONDS_TO_STOP
        while _processes_of(record) and time.monotonic() < deadline:
            time.sleep(0.5)


def _processes_of(record: str) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.uids().real == os.getuid() and process.environ().get(RUN_VARIABLE) == record:
                found.append(process)
    return found
