"""Tag a shard of a text, or copy its spans from a cache that all experiments share."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from namesake.config.tagger import Tagger as Settings
from namesake.find.taggers import load_tagger
from namesake.find.taggers.deeppavlov import weight_folders
from namesake.progress import log
from namesake.runtime.environments import CACHE_VARIABLE, cache_folder, environment_file
from namesake.text.files import Shard, checksum, whole_file, write_records

# Raise this with any change to Namesake that changes a tagger's spans.
REVISION = 1
LARGEST_FILE_READ = 1 << 20


def tag_shard(settings: Settings, shard: Shard, output: str | Path, threads: int | None = None) -> None:
    """Write the span file of a shard. On a hit no tagger is loaded."""
    digest = shard.digest()
    if (entry := _entry(settings, digest)).is_file():
        log.info(f"The names in {shard.path} are taken from {entry}.")
        _copy(entry, output)
        return
    tagger = load_tagger(settings, threads)
    # Loading may have downloaded the model, whose revision is part of the key.
    entry = _entry(settings, digest)
    write_records(output, tagger.tag(shard))
    try:
        _copy(output, entry)
    except OSError as error:
        log.info(f"Cannot cache names in {entry.parent}: {error.strerror}. {CACHE_VARIABLE} moves the cache.")


def _entry(settings: Settings, digest: str) -> Path:
    tagger = hashlib.sha256(json.dumps(fingerprint(settings), sort_keys=True).encode()).hexdigest()
    return cache_folder() / "names" / f"{settings.type}-{tagger[:16]}" / f"{digest}.jsonl"


def _copy(source: str | Path, target: str | Path) -> None:
    with whole_file(target) as scratch:
        shutil.copyfile(source, scratch)


def local_files(settings: Settings) -> dict[str, str]:
    """The state of each file that the settings name, and of those in each folder that they name."""
    names = [settings.model, settings.weights or ""]
    if settings.type == "deeppavlov" and not settings.weights:
        names += weight_folders(settings.model)
    if settings.command:
        program, *arguments = settings.command
        # An argument may hold paths, as in `--model=FILE` or in a class path.
        parts = [part for argument in arguments for part in argument.rpartition("=")[2].split(os.pathsep)]
        names = [shutil.which(program) or program, *arguments, *(part.removesuffix("*") for part in parts)]
    return {str(file): _state(file) for name in names for file in _files(name)}


def fingerprint(settings: Settings) -> dict[str, Any]:
    """What a tagger's spans depend on, so that a changed tagger is never taken for the old one."""
    state = {"revision": REVISION, **settings.recipe(), "files": local_files(settings)}
    if (environment := environment_file(settings.type)).is_file():
        state["environment"] = _state(environment)
    if settings.type == "transformers":
        state["library"] = version("transformers")
    if hub_model := settings.model if settings.type == "transformers" else settings.weights:
        state["snapshot"] = _snapshot(hub_model)
    return state


def _files(name: str) -> Iterator[Path]:
    # os.path takes an argument that is too long for a file name; pathlib raises.
    if os.path.isfile(name):  # noqa: PTH113
        yield Path(name)
    # The working folder and those above it hold the results, which change all the time.
    elif os.path.isdir(name) and not Path.cwd().is_relative_to(Path(name).resolve()):  # noqa: PTH112
        files = (file for file in Path(name).rglob("*") if "__pycache__" not in file.parts)
        yield from sorted(file for file in files if file.is_file())


def _state(file: Path) -> str:
    status = file.stat()
    if status.st_size > LARGEST_FILE_READ or not os.access(file, os.R_OK):
        return f"{status.st_size} bytes at {status.st_mtime_ns}"
    return checksum(file)


def _snapshot(model: str) -> str | None:
    """The commit of a Hugging Face model that is in the local cache, which is the one that loads."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:
        return None
    return Path(config).parent.name if isinstance(config, str) else None
