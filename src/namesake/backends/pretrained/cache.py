"""Converted models, each made once. Jobs may ask for one at the same time, and may be killed."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock

from namesake.backends.pretrained.hub import Checkpoint, model_files
from namesake.progress import log
from namesake.runtime.environments import cache_folder

# Raise it when `conversion` writes something else.
CONVERSION_VERSION = 2


def converted(checkpoint: Checkpoint, weights: str) -> Path:
    """The folder of the model in CTranslate2's form, with weights of this type."""
    parent = cache_folder() / "pretrained" / f"{_label(checkpoint)}-{weights}-{_digest(checkpoint.name)}"
    folder = parent / _digest((CONVERSION_VERSION, [] if checkpoint.id else _file_stamps(checkpoint.folder)))
    if folder.is_dir():
        return folder
    parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{parent}.lock"):
        if not folder.is_dir():
            log.info(f"Preparing {checkpoint.id or checkpoint.folder} for CTranslate2, once, in {parent}.")
            source = checkpoint.with_weights()
            from namesake.backends.pretrained.conversion import convert

            # What a killed job left, and conversions of the folder's earlier contents.
            for stale in list(parent.iterdir()):
                shutil.rmtree(stale)
            scratch = parent / "unfinished"
            try:
                convert(source, scratch, weights)
                scratch.rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return folder


def _label(checkpoint: Checkpoint) -> str:
    return Path(checkpoint.id or checkpoint.folder).name[:60]


def _file_stamps(folder: Path) -> list[tuple[str, int, int]]:
    """Reading gigabytes of weights for a checksum would slow every start."""
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in model_files(folder)]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
