"""Finished translations are tied to the source that they first came with, and are refused with another."""

from collections.abc import Sequence
from pathlib import Path

from namesake.corpus.pairs import digest
from namesake.errors import NamesakeError
from namesake.text.files import read_json, read_parallel, write_json, write_lines


def collect(source: str | Path, given: str | Path, output: str | Path, tie: str | Path) -> None:
    """Copy `given` to `output`. `tie` records its source, in a folder with those of the set's other files."""
    lines = list(read_parallel(source, given))
    now = _digests(lines)
    for path in sorted(Path(tie).parent.glob("*.json")):
        before = read_json(path)
        # Under another system's name, only the very same file is taken for the same translation.
        is_same = path == Path(tie) or [line[1] for line in before] == [line[1] for line in now]
        if is_same and (stale := _stale_lines(before, now)):
            raise NamesakeError(
                f"{given} translates an earlier {source}: in {len(stale):,} of {len(now):,} lines, first in "
                f"line {stale[0]}, the source has changed and the translation has not. Undo the change to "
                f"the set, or have it translated again. If the file is still right, delete {path}."
            )
    write_json(tie, now)
    write_lines(output, (translation for _, translation in lines))


def tie_to_source(source: str | Path, translation: str | Path, tie: str | Path) -> None:
    write_json(tie, _digests(list(read_parallel(source, translation))))


def _digests(lines: Sequence[tuple[str, ...]]) -> list[list[int]]:
    return [[digest(" ".join(text.split())) for text in line] for line in lines]


def _stale_lines(before: list[list[int]], now: list[list[int]]) -> list[int]:
    """Nothing if most changed sources have a new translation: a few may rightly translate as before."""
    lines = enumerate(zip(before, now, strict=False), 1)
    changed = {number: old[1] == new[1] for number, (old, new) in lines if old[0] != new[0]}
    stale = [number for number, is_stale in changed.items() if is_stale]
    return stale if 2 * len(stale) > len(changed) else []
