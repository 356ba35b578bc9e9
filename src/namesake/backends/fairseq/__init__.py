"""fairseq, which runs in its own environment. Its workers import neither Namesake nor Snakemake."""

import platform
from pathlib import Path

from namesake.runtime.environments import environment_python, gpu_of
from namesake.runtime.gpu_access import gpu_is_required
from namesake.runtime.workflow_files import environment_file


def worker_command(script: str, *arguments: object) -> list[str]:
    python = environment_python(environment_file("fairseq"))
    # The caller's PYTHONPATH and user packages stay out, and the workers can still import each other.
    return [str(python), "-E", "-s", str(Path(__file__).parent / "workers" / script), *map(str, arguments)]


def worker_hardware() -> str:
    """What a job's workers train on. Their torch is not ours."""
    if gpu_is_required():
        return gpu_of(environment_python(environment_file("fairseq")))
    return f"{platform.machine()} CPU"
