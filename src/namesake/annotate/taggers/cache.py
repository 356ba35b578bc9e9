"""Tag a shard of a text, or copy its spans from a cache that all experiments share."""

import hashlib
import json
import shutil
from pathlib import Path

from namesake.annotate.taggers import load_tagger
from namesake.annotate.taggers.fingerprint import fingerprint
from namesake.config.tagger import Tagger as Settings
from namesake.progress import log
from namesake.runtime.environments import CACHE_VARIABLE, cache_folder
from namesake.text.files import Shard, whole_file, write_records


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
