"""A job's hold on some of this machine's GPUs. Imports no torch, which must start later."""

import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock, Timeout

from namesake.progress import log
from namesake.runtime.gpu_access import REQUIRED, VISIBLE, visible_gpus

SECONDS_BETWEEN_TRIES = 1.0


@contextmanager
def holding_gpus(wanted: int, config: Mapping[str, Any] | None = None) -> Iterator[int]:
    """Hide all GPUs but some that have room for this job, and give their number. A killed job holds none."""
    jobs_per_gpu = int((config or {}).get("jobs_per_gpu", 1))
    visible = visible_gpus()
    before = {name: os.environ[name] for name in (VISIBLE, REQUIRED) if name in os.environ}
    count, waited = min(wanted, len(visible)), False
    with ExitStack() as locks:
        while len(held := _take(visible, jobs_per_gpu, count, locks)) < count:
            locks.close()  # Two jobs that each kept a part would wait for each other.
            if not waited:
                log.info("Waiting for a GPU that another job holds.")
            waited = True
            time.sleep(SECONDS_BETWEEN_TRIES)
        os.environ.update({VISIBLE: ",".join(held), REQUIRED: "1" if held else ""})
        try:
            yield count
        finally:
            del os.environ[VISIBLE], os.environ[REQUIRED]
            os.environ.update(before)


def _take(gpus: list[str], jobs_per_gpu: int, count: int, locks: ExitStack) -> list[str]:
    # Inside a SLURM job, the numbers mean that job's own GPUs.
    owner = f"{os.getuid()}-{os.environ.get('SLURM_JOB_ID', 'host')}"
    held: list[str] = []
    for turn, gpu in product(range(jobs_per_gpu), gpus):
        if len(held) < count and gpu not in held:
            with suppress(Timeout):
                path = Path(tempfile.gettempdir()) / f"namesake-{owner}-gpu-{quote(gpu, safe='')}-{turn}.lock"
                locks.enter_context(FileLock(path, timeout=0))
                held.append(gpu)
    return held
