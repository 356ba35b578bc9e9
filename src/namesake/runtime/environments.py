"""The conda environments that workers run in, each built on first use from a file in `envs/`."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, run

import yaml
from filelock import FileLock
from platformdirs import user_cache_path

from namesake.errors import NamesakeError
from namesake.progress import log
from namesake.runtime.processes import last_lines

CACHE_VARIABLE = "NAMESAKE_CACHE"
BUILDERS = ("micromamba", "mamba", "conda")


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("namesake")).expanduser().absolute()


def environment_python(file: Path, more_packages: Sequence[str] = ()) -> Path:
    """The interpreter of the file's environment. Of jobs that start together, only one builds it."""
    key = hashlib.sha256(file.read_bytes() + "\n".join(more_packages).encode()).hexdigest()[:12]
    prefix = cache_folder() / "envs" / f"{file.stem}-{key}"
    # An environment cannot be moved into place, so a mark tells a whole one from an interrupted build.
    complete = prefix / ".complete"
    if not complete.exists():
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            # One lock for all environments, because builds share the builder's package cache.
            with FileLock(prefix.parent / ".lock"):
                if not complete.exists():
                    _build(prefix, file, more_packages)
                    complete.touch()
        except OSError as error:
            raise NamesakeError(
                f"Cannot build an environment in {prefix.parent}: {error.strerror}. "
                f"Set {CACHE_VARIABLE} to a folder that you can write to."
            ) from None
    return prefix / "bin" / "python"


def _build(prefix: Path, file: Path, more_packages: Sequence[str]) -> None:
    builder = next(filter(None, map(shutil.which, BUILDERS)), None)
    if builder is None:
        raise NamesakeError(
            f"{file.stem} runs in a conda environment, and none of {', '.join(BUILDERS)} is on PATH. "
            "Install one of them. Namesake's own networks and `transformers` taggers need none."
        )
    log.info(f"Building the {file.stem} environment in {prefix}. This happens once.")
    dependencies = yaml.safe_load(file.read_bytes())["dependencies"]
    packages = [entry for entry in dependencies if isinstance(entry, str)]
    from_pip = [package for entry in dependencies if isinstance(entry, dict) for package in entry["pip"]]
    # Packages go on the command line: the three builders read files differently, and add a user's channels.
    create = [builder, "create", "--yes", "--prefix", str(prefix)]
    steps = [[*create, "--override-channels", "--channel", "conda-forge", *packages, *more_packages]]
    if from_pip:
        steps.append([str(prefix / "bin" / "python"), "-I", "-m", "pip", "install", "--quiet", *from_pip])
    shutil.rmtree(prefix, ignore_errors=True)
    for step in steps:
        done = run(step, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
        if done.returncode:
            shutil.rmtree(prefix, ignore_errors=True)
            wanted = " with ".join([str(file), *more_packages])
            raise NamesakeError(
                f"Cannot build the environment {wanted}. Check the package names and the network."
                f"{last_lines(done.stdout)}"
            )
