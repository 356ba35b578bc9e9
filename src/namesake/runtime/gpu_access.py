"""The GPUs that this process may use, and whether it has to. Imports no torch, which must start later."""

import os
import shutil
import subprocess
from functools import cache

from namesake.errors import NamesakeError

VISIBLE = "CUDA_VISIBLE_DEVICES"
# Set for a job that holds a GPU. Outside the workflow, a model may fall back to the CPU.
REQUIRED = "NAMESAKE_GPU_REQUIRED"
# The most GPUs that any job of a run may ask for.
LIMIT = "NAMESAKE_MOST_GPUS"


def visible_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    if (given := os.environ.get(VISIBLE)) is not None:
        names = [name.strip() for name in given.split(",")]
        return [name for name in names if name.isdecimal() or name.startswith(("GPU-", "MIG-"))]
    if "SLURM_JOB_ID" in os.environ and "SLURM_GPUS_ON_NODE" not in os.environ:
        return []  # Those of the node belong to other jobs.
    return [str(index) for index in range(_installed_gpus())]


def pass_on_gpu_limit(gpus: int | None) -> None:
    """To the jobs that this process submits."""
    os.environ[LIMIT] = "" if gpus is None else str(gpus)


def inherited_gpu_limit() -> int | None:
    return int(limit) if (limit := os.environ.get(LIMIT)) else None


def gpu_is_required() -> bool:
    return bool(os.environ.get(REQUIRED))


def refuse_cpu(who: str, mend: str) -> None:
    """Call this before falling back to the CPU. It stops a job that was given a GPU."""
    if gpu_is_required():
        raise NamesakeError(
            f"This job was given a GPU, but {who} cannot use it. {mend} "
            "To work on CPUs, add `--resources gpu=0`."
        )


@cache
def _installed_gpus() -> int:
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    return sum(line.startswith("GPU ") for line in listing.splitlines())
