"""Draw the held-out sets, so that no line and no group is in two of train, valid and test."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice, pairwise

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

    def __init__(self, pairs: Iterable[Pair]) -> None:
        links = DisjointSet()
        # By text, so that a pair which is repeated with other groups, or with none, has them all.
        first_group: dict[int, str] = {}
        for pair in (pair for pair in pairs if pair.groups):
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
    """The sets `valid` and `test`, and what they bar from training. `test_sets` may hold either of them.

    A set in `frozen` is not drawn again. The groups of `related` pairs count as the corpora's own do.
    """

    def __init__(
        self,
        corpora: Mapping[str, TrainingCorpus],
        test_sets: Mapping[str, PairFiles],
        held_out: HeldOut,
        frozen: Mapping[str, Sequence[Pair]],
        related: Iterable[Pair] = (),
    ) -> None:
        self.sets: dict[str, list[Pair]] = {"test": [], "valid": []}
        self.sets |= {name: list(files.read()) for name, files in test_sets.items() if name in self.sets}
        self.drawn: Counter[str] = Counter()  # By set and corpus.
        self._settings = held_out
        self._clusters = Clusters(
            chain(
                *(own.files.read() for own in corpora.values() if own.files.has_groups()),
                *frozen.values(),
                related,
            )
        )
        self._set_of_cluster: dict[str, str] = {}
        given = (pair for files in test_sets.values() for pair in files.read())
        self._lines = {line for pair in given for line in pair.identities()}
        # Also those of a frozen set that a given one stands in for, since it may come back.
        self._frozen_lines = {line for pair in chain(*frozen.values()) for line in pair.identities()}
        by_count = ["valid"] if held_out.valid_every else []
        self.drawn_sets = {
            name: pairs for name, pairs in self.sets.items() if name not in (*test_sets, *by_count)
        }
        for name in self.drawn_sets.keys() & frozen.keys():
            for pair in frozen[name]:
                self._hold_out(pair, name)
        if held_out.valid_every:
            self._take_every(held_out.valid_every, corpora)
        if sizes := {name: getattr(held_out, name) for name in self.drawn_sets if name not in frozen}:
            self._draw(corpora, sizes)
        # The drawn pairs that `took` has not been asked about, with their sets.
        self.unmet = {pair[:2]: name for name, pairs in self.drawn_sets.items() for pair in pairs}
        self._met = 0

    def took(self, pair: Pair, corpus: str) -> bool:
        """Whether this very pair went to `valid` or `test`. Ask once for each cleaned pair, in order."""
        self._met += 1
        step = self._settings.valid_every
        is_counted = step and self._met % step == 0 and not self._is_frozen(pair)
        if name := "valid" if is_counted else self.unmet.pop(pair[:2], None):
            self.drawn[f"{name}.{corpus}"] += 1
        return name is not None

    def shares_a_line(self, pair: Pair) -> bool:
        return not self._lines.isdisjoint(pair.identities())

    def shares_a_group(self, pair: Pair) -> bool:
        return self._clusters.of(pair) in self._set_of_cluster

    def sha256(self) -> str:
        """The checksum of the files of `valid` and then `test`, source before target."""
        lines = (pair[side] for name in ("valid", "test") for side in (0, 1) for pair in self.sets[name])
        return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()

    def _is_frozen(self, pair: Pair) -> bool:
        return not self._frozen_lines.isdisjoint(pair.identities())

    def _hold_out(self, pair: Pair, name: str) -> None:
        self._lines |= pair.identities()
        self.sets[name].append(pair)
        if (cluster := self._clusters.of(pair)) is not None:
            self._set_of_cluster[cluster] = name

    def _take_every(self, step: int, corpora: Mapping[str, TrainingCorpus]) -> None:
        sieve = Sieve()
        cleaned = (pair for name, corpus in corpora.items() for pair in corpus.sift(name, sieve))
        for pair in islice(cleaned, step - 1, None, step):
            if not self._is_frozen(pair):
                self._hold_out(pair, "valid")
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
            self._place(pair, room_of[corpus])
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

    def _place(self, pair: Pair, room: dict[str, int]) -> None:
        cluster = self._clusters.of(pair)
        allowed = [self._set_of_cluster[cluster]] if cluster in self._set_of_cluster else list(room)
        name = next((name for name in allowed if room.get(name)), None)
        if name and not self.shares_a_line(pair) and not self._is_frozen(pair):
            self._hold_out(pair, name)
            room[name] -= 1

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
