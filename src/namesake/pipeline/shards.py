"""A rule that works line by line runs once for each shard, and once more to join them.

Its wildcard `part` names the shard, and is empty for the whole file. With one shard, that job does the work.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from namesake.text.blocks import Division, join_files

PART = r"(?:\.shard-\d+-of-\d+)?"
_SHARD = re.compile(r"\.shard-(\d+)-of-(\d+)")


def parts(count: int) -> list[str]:
    return [f".shard-{index}-of-{count}" for index in range(count) if count > 1]


def is_shard(path: str) -> bool:
    return bool(_SHARD.search(path))


def shard_of(part: str) -> tuple[int, int]:
    """Its number, from 0, and how many there are."""
    named = _SHARD.fullmatch(part)
    return (int(named[1]), int(named[2])) if named else (0, 1)


def work_or_join(
    snakemake: Any,
    work: Callable[[str, Division], None],
    join: Callable[[Iterable[str], str], None] = join_files,
) -> None:
    """Write a job's output: by `work(output, division)`, or from the shards, which are then deleted."""
    (output,) = snakemake.output
    if shards := snakemake.input.get("shards"):
        join(shards, output)
        for shard in shards:
            Path(shard).unlink()
    else:
        work(output, Division(snakemake.threads, *shard_of(snakemake.wildcards.part)))
