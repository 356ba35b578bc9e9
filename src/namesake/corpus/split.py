"""Draw the held-out sets, so that no line and no group is in two of train, valid and test."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, islice, pairwise

from scipy.cluster.hierarchy import DisjointSet

from namesake.config.corpus import HeldOut
from namesake.corpus.filters import Sieve, TrainingCorpus
from namesake.corpus.pairs import Pair, PairFiles, digest
from namesake.errors import NamesakeError

# Candidates that share a side with an earlier one are passed over, so more are drawn than needed.
CANDIDATES_PER_PAIR = 20


class Clusters:
    """Groups that cannot be parted, because a pair belongs to more than one of them.

    A cluster is named after its first group, and its size is its number of distinct pairs.
    """

    def __init__(self, corpora: Iterable[PairFiles]) -> None:
        links = DisjointSet()
        # By text, so that a pair which is repeated with other groups, or with none, has them all.
        first_group: dict[int, str] = {}
        for pair in (pair for files in corpora for pair in files.read() if pair.groups):
            first = first_group.setdefault(_key(pair), pair.groups[0])
            for group in pair.groups:
                links.add(group)
                links.merge(first, group)
        names: dict[str, str] = {}
        for linked in links.subsets():
            names |= dict.fromkeys(linked, min(linked))
        self._of_pair = {key: names[group] for key, group in first_group.items()}
        self.size = Counter(self._of_pair.values())

    def of(self, pair: Pair) -> str | None:
        return self._of_pair.get(_key(pair)) if self._of_pair else None


def _key(pair: Pair) -> int:
    return digest("\n".join(" ".join(line.split()) for line in (pair.source, pair.target)))


class Split:
    """The sets `valid` and `test`, and what they bar from training. `test_sets` may hold either of them."""

    def __init__(
        self, corpora: Mapping[str, TrainingCorpus], test_sets: Mapping[str, PairFiles], held_out: HeldOut
    ) -> None:
        self.sets: dict[str, list[Pair]] = {"test": [], "valid": []}
        self.sets |= {name: list(files.read()) for name, files in test_sets.items() if name in self.sets}
        self.drawn: Counter[str] = Counter()  # By set and corpus.
        self._settings = held_out
        self._clusters = Clusters(corpus.files for corpus in corpora.values())
        self._set_of_cluster: dict[str, str] = {}
        given = (pair for files in test_sets.values() for pair in files.read())
        self._lines = {line for pair in given for line in pair.identities()}
        sizes = {name: getattr(held_out, name) for name in self.sets if name not in test_sets}
        if held_out.valid_every:
            self._take_every(held_out.valid_every, corpora)
            del sizes["valid"]
        if sizes:
            self._draw(corpora, sizes)
        self._unmet = {pair[:2] for name in sizes for pair in self.sets[name]}
        self._met = 0

    def took(self, pair: Pair) -> bool:
        """Whether this very pair went to `valid` or `test`. Ask once for each cleaned pair, in order."""
        self._met += 1
        if self._settings.valid_every and self._met % self._settings.valid_every == 0:
            return True
        is_drawn = pair[:2] in self._unmet
        self._unmet.discard(pair[:2])
        return is_drawn

    def shares_a_line(self, pair: Pair) -> bool:
        return not self._lines.isdisjoint(pair.identities())

    def shares_a_group(self, pair: Pair) -> bool:
        return self._clusters.of(pair) in self._set_of_cluster

    def sha256(self) -> str:
        """The checksum of the files of `valid` and then `test`, source before target."""
        lines = (pair[side] for name in ("valid", "test") for side in (0, 1) for pair in self.sets[name])
        return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()

    def _take_every(self, step: int, corpora: Mapping[str, TrainingCorpus]) -> None:
        sieve = Sieve()
        cleaned = ((name, pair) for name, corpus in corpora.items() for pair in corpus.sift(name, sieve))
        for name, pair in islice(cleaned, step - 1, None, step):
            self._lines |= pair.identities()
            self.sets["valid"].append(pair)
            self.drawn[f"valid.{name}"] += 1
        if not self.sets["valid"]:
            raise NamesakeError(
                f"Fewer than {step} pairs are left. Lower `held_out.valid_every`, or add data."
            )

    def _draw(self, corpora: Mapping[str, TrainingCorpus], wanted: Mapping[str, int]) -> None:
        settings, sieve = self._settings, Sieve()
        # Named corpora each give their share. Otherwise all are one pool.
        pools = [[name] for name in sorted(set(settings.corpora))] if settings.corpora else [list(corpora)]
        candidates = [
            heapq.nsmallest(
                CANDIDATES_PER_PAIR * sum(wanted.values()),
                (found for name in pool for found in self._ranked(name, corpora[name].sift(name, sieve))),
            )
            for pool in pools
        ]
        sizes = [sum(sieve.read[name] for name in pool) for pool in pools]
        shares = zip(*(_shares(total, sizes) for total in wanted.values()), strict=True)
        room = [dict(zip(wanted, share, strict=True)) for share in shares]
        room_of = {name: left for pool, left in zip(pools, room, strict=True) for name in pool}
        for _, corpus, pair in heapq.merge(*candidates):
            self._place(pair, corpus, room_of[corpus])
        for pool, left in zip(pools, room, strict=True):
            if any(left.values()):
                raise self._too_few(pool, sum(left.values()))
        for name in wanted:
            self.sets[name].sort(key=lambda pair: pair.rank(settings.seed))

    def _ranked(self, corpus: str, pairs: Iterable[Pair]) -> Iterator[tuple[int, str, Pair]]:
        """A cluster's pairs share a rank. Large ones stay in training: a few would make up a whole set."""
        seed = self._settings.seed
        for pair in pairs:
            if (cluster := self._clusters.of(pair)) is None:
                yield pair.rank(seed), corpus, pair
            elif self._clusters.size[cluster] <= self._settings.max_group_pairs:
                yield digest(f"{seed} {cluster}"), corpus, pair

    def _place(self, pair: Pair, corpus: str, room: dict[str, int]) -> None:
        cluster = self._clusters.of(pair)
        allowed = [self._set_of_cluster[cluster]] if cluster in self._set_of_cluster else list(room)
        name = next((name for name in allowed if room[name]), None)
        if name and self._lines.isdisjoint(lines := pair.identities()):
            self._lines |= lines
            self.sets[name].append(pair)
            self.drawn[f"{name}.{corpus}"] += 1
            room[name] -= 1
            if cluster is not None:
                self._set_of_cluster[cluster] = name

    def _too_few(self, pool: list[str], missing: int) -> NamesakeError:
        limit = self._settings.max_group_pairs
        has_large = max(self._clusters.size.values(), default=0) > limit
        return NamesakeError(
            f"Too few distinct pairs to hold out in {', '.join(pool)}: {missing:,} more are needed. "
            f"Lower `held_out.valid` and `held_out.test`, "
            f"{'raise `held_out.max_group_pairs`, ' if has_large else ''}or add data."
        )


def _shares(total: int, sizes: list[int]) -> list[int]:
    """Whole numbers in proportion to `sizes` that add up to `total`."""
    ends = [round(total * end / (sum(sizes) or 1)) for end in accumulate(sizes)]
    return [end - start for start, end in pairwise([0, *ends])]
