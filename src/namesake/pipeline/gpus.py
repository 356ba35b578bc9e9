"""The GPUs of this machine, and a job's hold on some of them. Imports no torch, which must start later."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock, Timeout

from namesake.progress import log

VISIBLE = "CUDA_VISIBLE_DEVICES"
SECONDS_BETWEEN_TRIES = 1.0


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
    for turn, gpu in product(range(jobs_per_gpu), gpus):
        if len(held) < count and gpu not in held:
            with suppress(Timeout):
                path = Path(tempfile.gettempdir()) / f"namesake-{owner}-gpu-{quote(gpu, safe='')}-{turn}.lock"
                locks.enter_context(FileLock(path, timeout=0))
                held.append(gpu)
    return held


@cache
def _installed_gpus() -> int:
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    return sum(line.startswith("GPU ") for line in listing.splitlines())
