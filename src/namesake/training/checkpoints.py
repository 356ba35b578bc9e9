"""One checkpoint file, replaced whole or not at all, and read only by the run that it was made for."""

import hashlib
import os
import pickle
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from namesake.config.released import stable_dump
from namesake.errors import NamesakeError
from namesake.progress import log
from namesake.training.batches import Dataset

FORMAT_VERSION = 1


def fingerprint_of(
    settings: Iterable[Any], data: Iterable[Dataset], start: Mapping[str, torch.Tensor]
) -> str:
    """Of a run's architecture, objective and recipe, in that order, its pairs and its first weights."""
    spelt = []
    for name, section in zip(("Architecture", "Objective", "Recipe"), settings, strict=True):
        values = (f"{key}={value!r}" for key, value in stable_dump(section, name, for_key=True).items())
        spelt.append(f"{name}({', '.join(values)})")
    digest = hashlib.sha256(f"({', '.join(spelt)})".encode())
    for pairs in data:
        digest.update(pairs.checksum().encode())
    for _, weight in sorted(start.items()):
        digest.update(weight.numpy().tobytes())
    return digest.hexdigest()


def save_checkpoint(path: Path, fingerprint: str, state: dict[str, Any]) -> None:
    # In memory first: torch's own writer hides the cause of a failed write.
    content = BytesIO()
    torch.save({"format_version": FORMAT_VERSION, "fingerprint": fingerprint, **state}, content)
    # One fixed name, so that killed saves leave no pile of large files.
    scratch = path.with_suffix(".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as stream:
            stream.write(content.getbuffer())
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(path)
    except OSError as error:
        scratch.unlink(missing_ok=True)
        raise NamesakeError(
            f"Cannot save {path}: {error.strerror}. It needs {content.tell() / 1e6:,.1f} MB. "
            "Any earlier checkpoint is whole: make room and run again to go on from it."
        ) from None


def load_checkpoint(path: Path, fingerprint: str, quiet: bool = False) -> dict[str, Any] | None:
    """Nothing, if there is no checkpoint of these data and settings."""
    if not path.exists():
        return None
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, ValueError, pickle.UnpicklingError):
        raise NamesakeError(
            f"Cannot read the checkpoint {path}. Put back a whole copy, or delete it to train from the start."
        ) from None
    if state["format_version"] > FORMAT_VERSION:
        raise NamesakeError(f"{path} was saved by a newer Namesake. Upgrade, or delete it to train afresh.")
    if state["fingerprint"] == fingerprint:
        return state
    if not quiet:
        log.info(f"{path} is of other data or settings. Training starts from the beginning.")
    return None
