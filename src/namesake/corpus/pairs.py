"""A corpus's sentence pair, and its line files."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from namesake.text.files import json_line, open_output, read_lines, read_parallel


class Pair(NamedTuple):
    source: str
    target: str
    groups: tuple[str, ...] = ()  # Pairs that share one of these are never in different sets.

    def rank(self, seed: int) -> int:
        """A place in a seeded order that depends on no other pair."""
        return digest(f"{seed}{(self.source, self.target)}")

    def identities(self) -> set[str]:
        """Lines that differ only in case or spacing count as the same line."""
        return {_identity(self.source), _identity(self.target)}


class PairFiles(NamedTuple):
    source: str | Path
    target: str | Path
    groups: str | Path | None = None  # A JSON list for each pair that has groups, else an empty line.

    def read(self) -> Iterator[Pair]:
        if not self.has_groups():
            return starmap(Pair, read_parallel(self.source, self.target))
        rows = read_parallel(*filter(None, self))
        return (Pair(source, target, tuple(json.loads(groups or "[]"))) for source, target, groups in rows)

    def has_groups(self) -> bool:
        return bool(self.groups and any(read_lines(self.groups)))

    def write(self, pairs: Iterable[Pair]) -> int:
        """Write all the files, or none, and return the number of pairs.

        Only work files have `groups`, and they are compressed.
        """
        count, compressed = 0, bool(self.groups)
        with (
            open_output(self.source, compressed) as sources,
            open_output(self.target, compressed) as targets,
            open_output(self.groups) if self.groups else nullcontext() as groups,
        ):
            for pair in pairs:
                sources.write(pair.source + "\n")
                targets.write(pair.target + "\n")
                if groups:
                    groups.write(json_line(pair.groups) if pair.groups else "\n")
                count += 1
        return count


def _identity(line: str) -> str:
    folded = line.casefold()
    return folded.strip() if folded.isprintable() and "  " not in folded else " ".join(folded.split())


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
