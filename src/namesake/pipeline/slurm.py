"""What Snakemake's SLURM plugin leaves undone: ask why a job ended, and give up on one that never will."""

import re
import subprocess
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from namesake.errors import NamesakeError
from namesake.pipeline.resources import Requests

SECONDS_TO_ANSWER, SECONDS_TO_CANCEL = 60, 300
FORGOTTEN = "FORGOTTEN"
# The plugin waits for SLURM to requeue such a job. One that stays in this state has not been.
ABANDONED = ("PREEMPTED", "NODE_FAIL", FORGOTTEN)
HELD_AFTER_FAULT = re.compile(r"requeued.held|JobHoldMaxRequeue")
# A job whose step was killed may end as merely FAILED. A GPU's memory is no reason to ask for more.
OUT_OF_MEMORY = re.compile(
    rb"oom[-_]kill|: Out Of Memory|[Ee]xceeded (\w+ )?memory limit|MemoryError: Unable|^MemoryError|"
    rb"out of memory on cpu",
    re.MULTILINE,
)


class Status(NamedTuple):
    state: str
    reason: str = ""


class SlurmWatch:
    """Stands between the plugin's executor and Snakemake's scheduler.

    `saved_at` gives the time of a job's latest checkpoint, or 0.
    """

    def __init__(self, executor: Any, requests: Requests, saved_at: Callable[[Any], float]) -> None:
        self._executor, self._requests, self._saved_at = executor, requests, saved_at
        self._check, self._report = executor.check_active_jobs, executor.report_job_error
        executor.check_active_jobs, executor.report_job_error = self.check_active_jobs, self.report_job_error
        self._suspects: set[str] = set()
        self._checkpoints: dict[Any, float] = {}

    async def check_active_jobs(self, submitted: list[Any]) -> AsyncIterator[Any]:
        """Gives those that still wait or run."""
        active = [one async for one in self._check(submitted)]
        known = _statuses(self._executor.run_uuid) if active else None
        earlier, self._suspects = self._suspects, set()
        for one in active:
            status = known.get(one.external_jobid, Status(FORGOTTEN)) if known is not None else None
            if status and _is_abandoned(status) and not _is_elsewhere(one.job):
                if one.external_jobid in earlier:
                    _ask("scancel", one.external_jobid)  # So that two copies never run.
                    said = f"SLURM will not run job {one.external_jobid} again ({' '.join(status)}). "
                    self._note(one, status.state)
                    self._report(one, msg=said)
                    continue
                self._suspects.add(one.external_jobid)
            yield one
        if earlier or self._suspects or len(active) < len(submitted):
            # The plugin waits ever longer between looks, until a job ends well.
            self._executor.next_seconds_between_status_checks = None

    def report_job_error(self, submitted: Any, msg: str | None = None, **details: Any) -> None:
        if submitted.external_jobid:
            known = _statuses(self._executor.run_uuid) or {}
            # Where SLURM forgets a job at once, the plugin has its state from the accounts.
            said = re.search(r"status is: '(\w+)", msg or "")
            self._note(submitted, known.get(submitted.external_jobid, Status(said[1] if said else "")).state)
        self._report(submitted, msg=msg, **details)

    def _note(self, submitted: Any, state: str) -> None:
        """An interruption that is not the job's fault uses up none of its retries."""
        job = submitted.job
        if job.is_group():
            return
        before, self._checkpoints[job] = self._checkpoints.get(job, 0), self._saved_at(job)
        if state == "PREEMPTED" or (state == "TIMEOUT" and self._checkpoints[job] > before):
            job.attempt -= 1
        elif state == "TIMEOUT":
            self._requests.ran_out("time", job.rule.name, job.wildcards_dict)
        elif state == "OUT_OF_MEMORY" or OUT_OF_MEMORY.search(_log_of(submitted)):
            self._requests.ran_out("memory", job.rule.name, job.wildcards_dict)


def cancel_run(name: str) -> None:
    """Cancel the jobs of a run, and wait until they have ended."""
    _ask("scancel", f"--name={name}")
    deadline = time.monotonic() + SECONDS_TO_CANCEL
    while left := _ask("squeue", "--all", "--noheader", "--format=%i", f"--name={name}"):
        if time.monotonic() > deadline:
            break
        time.sleep(2)
    if left != "":
        raise NamesakeError(
            f"An earlier run was killed, and its SLURM jobs may still be running. Run again where "
            f"`squeue --name={name}` works, once that shows none."
        )


def _statuses(run_name: str) -> dict[str, Status] | None:
    """By job id. None if SLURM does not answer."""
    options = ("--all", "--array", "--states=all", "--noheader", "--format=%i|%T|%r", f"--name={run_name}")
    if (answer := _ask("squeue", *options)) is None:
        return None
    rows = (line.split("|", 2) for line in answer.splitlines())
    return {row[0]: Status(*row[1:]) for row in rows if len(row) == 3}


def _is_abandoned(status: Status) -> bool:
    return status.state in ABANDONED or bool(HELD_AFTER_FAULT.search(status.reason))


def _is_elsewhere(job: Any) -> bool:
    """On another cluster, whose jobs this one's queue does not show."""
    return any(map(job.resources.get, ("cluster", "clusters", "slurm_cluster")))


def _log_of(submitted: Any) -> bytes:
    with suppress(OSError):
        return Path((submitted.aux or {}).get("slurm_logfile", "")).read_bytes()
    return b""


def _ask(*command: str) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_TO_ANSWER, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()
