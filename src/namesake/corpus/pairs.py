"""A corpus's sentence pair, and its line files."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from namesake.text.files import json_line, open_output, read_parallel


class Pair(NamedTuple):
    source: str
    target: str
    groups: tuple[str, ...] = ()  # Pairs that share one of these are never in different sets.

    def rank(self, seed: int) -> int:
        """A place in a seeded order that depends on no other pair."""
        return digest(f"{seed}{(self.source, self.target)}")

    def identities(self) -> set[int]:
        """Lines that differ only in case or spacing count as the same line."""
        return {digest(" ".join(line.casefold().split())) for line in (self.source, self.target)}


class PairFiles(NamedTuple):
    source: str | Path
    target: str | Path
    groups: str | Path | None = None  # A JSON list for each pair that has groups, else an empty line.

    def read(self) -> Iterator[Pair]:
        for source, target, *groups in read_parallel(*filter(None, self)):
            yield Pair(source, target, tuple(json.loads(groups[0])) if any(groups) else ())

    def write(self, pairs: Iterable[Pair]) -> int:
        """Write all the files, or none, and return the number of pairs."""
        count = 0
        with (
            open_output(self.source) as sources,
            open_output(self.target) as targets,
            open_output(self.groups) if self.groups else nullcontext() as groups,
        ):
            for pair in pairs:
                sources.write(pair.source + "\n")
                targets.write(pair.target + "\n")
                if groups:
                    groups.write(json_line(pair.groups) if pair.groups else "\n")
                count += 1
        return count


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
