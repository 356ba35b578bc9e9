"""The conda environments that workers run in, each built on first use from a file in `envs/`."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, run

import yaml
from filelock import FileLock
from platformdirs import user_cache_path

from namesake.errors import NamesakeError
from namesake.progress import log
from namesake.runtime.gpu_access import gpu_is_required, refuse_cpu, visible_gpus
from namesake.runtime.processes import last_lines

CACHE_VARIABLE = "NAMESAKE_CACHE"
BUILDERS = ("micromamba", "mamba", "conda")
COMPLETE = ".complete"
# conda's own variable: build as if the driver were for this version of CUDA.
CUDA_OVERRIDE = "CONDA_OVERRIDE_CUDA"
# Builds for CUDA 12 run on more drivers than those for 13, and have kernels for older GPUs.
USUAL_CUDA = "12.9"
# A build without kernels for the GPU fails only when it computes.
TRY_GPU = "import torch; (torch.ones(1, device='cuda') + 1).item(); print(torch.cuda.get_device_name())"


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("namesake")).expanduser().absolute()


def environment_python(file: Path, more_packages: Sequence[str] = ()) -> Path:
    """The interpreter of the file's environment. Of jobs that start together, only one builds it.

    An environment with PyTorch has two builds. The one for CUDA serves work on a CPU too.
    """
    key = hashlib.sha256(file.read_bytes() + "\n".join(more_packages).encode()).hexdigest()[:12]
    prefix = cache_folder() / "envs" / f"{file.stem}-{key}"
    cuda_prefix = prefix.with_name(f"{prefix.name}-cuda")
    for_cuda = _has_torch(file) and bool(
        os.environ.get(CUDA_OVERRIDE) or visible_gpus() or (cuda_prefix / COMPLETE).exists()
    )
    python = _built(cuda_prefix if for_cuda else prefix, file, more_packages, for_cuda) / "bin" / "python"
    if for_cuda and gpu_is_required():
        gpu_of(python)
    return python


@cache
def gpu_of(python: Path) -> str:
    """The name of the GPU that an environment's torch computes on. It stops a job that cannot use its own."""
    done = run([str(python), "-I", "-c", TRY_GPU], stdin=DEVNULL, capture_output=True, text=True)
    if done.returncode:
        reason = done.stderr.strip().rpartition("Error: ")[2].partition("\n")[0].rstrip(".")
        refuse_cpu(
            f"the torch in {python.parents[1]}",
            f"It says: {reason}. For another build, delete that folder and set {CUDA_OVERRIDE} to the "
            "CUDA version that `nvidia-smi` shows on the node.",
        )
    return done.stdout.strip()


def _built(prefix: Path, file: Path, more_packages: Sequence[str], for_cuda: bool) -> Path:
    # An environment cannot be moved into place, so a mark tells a whole one from an interrupted build.
    complete = prefix / COMPLETE
    if not complete.exists():
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            # One lock for all environments, because builds share the builder's package cache.
            with FileLock(prefix.parent / ".lock"):
                if not complete.exists():
                    _build(prefix, file, more_packages, for_cuda)
                    complete.touch()
        except OSError as error:
            raise NamesakeError(
                f"Cannot build an environment in {prefix.parent}: {error.strerror}. "
                f"Set {CACHE_VARIABLE} to a folder that you can write to."
            ) from None
    return prefix


def _listed(file: Path) -> tuple[list[str], list[str]]:
    """conda's packages and pip's."""
    dependencies = yaml.safe_load(file.read_bytes())["dependencies"]
    from_pip = [package for entry in dependencies if isinstance(entry, dict) for package in entry["pip"]]
    return [entry for entry in dependencies if isinstance(entry, str)], from_pip


def _has_torch(file: Path) -> bool:
    return any(package.partition("=")[0] == "pytorch" for package in _listed(file)[0])


def _build(prefix: Path, file: Path, more_packages: Sequence[str], for_cuda: bool) -> None:
    builder = next(filter(None, map(shutil.which, BUILDERS)), None)
    if builder is None:
        raise NamesakeError(
            f"{file.stem} runs in a conda environment, and none of {', '.join(BUILDERS)} is on PATH. "
            "Install one of them. Namesake's own networks and `transformers` taggers need none."
        )
    log.info(f"Building the {file.stem} environment in {prefix}. This happens once.")
    packages, from_pip = _listed(file)
    # Left to itself, the builder goes by this machine's driver, and takes the CPU's build without a word.
    variables = {CUDA_OVERRIDE: USUAL_CUDA if for_cuda else ""} | dict(os.environ)
    packages += ["pytorch=*=cuda*"] if for_cuda else []
    # Packages go on the command line: the three builders read files differently, and add a user's channels.
    create = [builder, "create", "--yes", "--prefix", str(prefix)]
    steps = [[*create, "--override-channels", "--channel", "conda-forge", *packages, *more_packages]]
    if from_pip:
        steps.append([str(prefix / "bin" / "python"), "-I", "-m", "pip", "install", "--quiet", *from_pip])
    shutil.rmtree(prefix, ignore_errors=True)
    for step in steps:
        done = run(step, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, env=variables)
        if done.returncode:
            shutil.rmtree(prefix, ignore_errors=True)
            wanted = " with ".join([str(file), *more_packages, *(["CUDA"] if for_cuda else [])])
            on_cpus = " To work on CPUs, add `--resources gpu=0`." if for_cuda else ""
            raise NamesakeError(
                f"Cannot build the environment {wanted}. Check the package names and the network."
                f"{on_cpus}{last_lines(done.stdout)}"
            )
