"""The fast_align model (Dyer, Chahuneau and Smith, 2013): IBM Model 2 with a prior for the diagonal.

A *cell* is one source word against one target word of a sentence pair, and its *key* packs the two words'
ids. Forward, each target word picks a source word or none. Backward, each source word picks.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesake.progress import track

Array = NDArray[Any]
IdPair = tuple[Sequence[int], Sequence[int]]

# fast_align's defaults.
ITERATIONS = 5
TENSION = 4.0
NULL_PRIOR = 0.08
DIRICHLET_ALPHA = 0.01
UNSEEN = 1e-9
PRUNE_BELOW_BEST = 1e-4

CELLS_PER_BATCH = 2_000_000
KEYS_PER_STEP = 100_000
MOST_CELLS_CACHED = 2500
_ID_BITS = 32
# Cells lie in arrays of (pair, source word, target word). Each direction picks along one axis.
_FORWARD, _BACKWARD = -2, -1
Link = tuple[int, int]

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


@dataclass
class Model:
    """Translation probabilities. Word id 0 is for unknown words."""

    keys: Array  # sorted; each packs a source id and a target id
    forward: Array  # P(target word | source word), by key
    backward: Array  # P(source word | target word), by key
    forward_null: Array  # P(target word | no word), by target id
    backward_null: Array  # P(source word | no word), by source id

    def best_links(self, source: Array, target: Array) -> tuple[set[Link], set[Link]]:
        """The likeliest forward and backward links of one pair of word ids, all as (source, target)."""
        if not (len(source) and len(target) and len(self.keys)):
            return set(), set()
        keys = _pack(source[:, None], target)
        indices = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        seen = self.keys[indices] == keys
        forward_prior = _prior(len(source), len(target), _FORWARD)
        backward_prior = _prior(len(source), len(target), _BACKWARD)
        forward = _pick(self.forward[indices] * seen, forward_prior, self.forward_null[target])
        backward = _pick((self.backward[indices] * seen).T, backward_prior.T, self.backward_null[source])
        return set(forward), {(i, j) for j, i in backward}


class _Batch(NamedTuple):
    """Sentence pairs laid end to end, those with the same two lengths together."""

    shapes: Array  # rows of (pairs, source length, target length)
    source: Array
    target: Array
    cells: Array  # each cell's place among the batch's distinct keys


def train(pairs: Iterable[IdPair], scratch_folder: Path) -> Model:
    """Variational EM over pairs of word ids, none empty. Only one direction's tables are held in memory."""
    with TemporaryDirectory(dir=scratch_folder, prefix=".training-") as scratch:
        paths, keys = _store_batches(pairs, Path(scratch))
        for path in track(paths, "Indexing word pairs", "batches"):
            np.save(path, keys.searchsorted(np.load(path)).astype(np.min_scalar_type(len(keys))))
        source_ids, target_ids = (Path(scratch, f"{side}.npy") for side in ("source", "target"))
        np.save(source_ids, _in_steps(lambda part: keys[part] >> _ID_BITS, len(keys), np.int32))
        np.save(target_ids, _in_steps(lambda part: keys[part] & (1 << _ID_BITS) - 1, len(keys), np.int32))
        del keys
        words = [int(np.load(ids).max(initial=0)) + 1 for ids in (source_ids, target_ids)]
        forward, forward_null, kept = _train_direction(paths, np.load(source_ids), words[1], _FORWARD)
        np.save(Path(scratch, "forward.npy"), forward)
        del forward
        backward, backward_null, also = _train_direction(paths, np.load(target_ids), words[0], _BACKWARD)
        kept |= also
        backward, forward = backward[kept], np.load(Path(scratch, "forward.npy"))[kept]
        keys = _pack(np.load(source_ids)[kept], np.load(target_ids)[kept])
    return Model(keys, forward, backward, forward_null, backward_null)


def _store_batches(pairs: Iterable[IdPair], folder: Path) -> tuple[list[Path], Array]:
    """Write each batch's distinct keys, and the batch beside them. Collect the keys of all."""
    paths: list[Path] = []
    keys = [np.empty(0, np.int64)]
    for by_lengths in _group_by_cells(pairs):
        sides = [[np.array(side, np.int32) for side in zip(*group, strict=True)] for group in by_lengths]
        packed = np.concatenate([_pack(one[:, :, None], other[:, None]).ravel() for one, other in sides])
        distinct, cells = np.unique(packed, return_inverse=True)
        shapes = [(*source.shape, target.shape[1]) for source, target in sides]
        source, target = (np.concatenate(side, axis=None) for side in zip(*sides, strict=True))
        paths.append(folder / f"{len(paths)}.npy")
        np.save(paths[-1], distinct)
        np.savez(paths[-1].with_suffix(".npz"), shapes, source, target, cells.astype(np.int32))
        keys.append(distinct)
        if 4 * sum(map(len, keys[1:])) > len(keys[0]):
            _merge(keys)
    _merge(keys)
    return paths, keys[0]


def _group_by_cells(pairs: Iterable[IdPair]) -> Iterator[Iterable[list[IdPair]]]:
    group: dict[tuple[int, int], list[IdPair]] = defaultdict(list)
    cells = 0
    for source, target in pairs:
        group[len(source), len(target)].append((source, target))
        cells += len(source) * len(target)
        if cells >= CELLS_PER_BATCH:
            yield group.values()
            group, cells = defaultdict(list), 0
    if group:
        yield group.values()


def _merge(arrays: list[Array]) -> None:
    """Replace sorted arrays by their distinct values. In place, so that the parts are freed early."""
    values = np.concatenate(arrays)
    arrays.clear()
    values.sort(kind="stable")  # It merges the sorted runs that it finds.
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    arrays.append(values[is_first])


def _train_direction(paths: list[Path], given: Array, pickers: int, axis: int) -> tuple[Array, Array, Array]:
    """The probabilities by key, those of no word, and the keys to keep. `given` has the picked words."""
    table, null = np.ones(len(given), np.float32), np.ones(pickers, np.float32)
    counts, null_counts = np.empty(len(given)), np.empty(pickers)
    direction = "forward" if axis == _FORWARD else "backward"
    for iteration in range(1, ITERATIONS + 1):
        counts.fill(DIRICHLET_ALPHA)
        null_counts.fill(DIRICHLET_ALPHA)
        for path in track(paths, f"Aligning words {direction}, pass {iteration} of {ITERATIONS}", "batches"):
            indices = np.load(path)
            with np.load(path.with_suffix(".npz")) as arrays:
                batch = _Batch(*arrays.values())
            shares, null_shares = _share_out(batch, table[indices], null, axis)
            np.add.at(counts, indices, np.bincount(batch.cells, shares))
            np.add.at(null_counts, batch.target if axis == _FORWARD else batch.source, null_shares)
        _normalise(counts, given, table)
        _normalise(null_counts, np.zeros(pickers, np.int32), null)
    del counts
    best = np.zeros(given.max(initial=0) + 1, np.float32)
    for part in _steps(len(table)):
        np.maximum.at(best, given[part], table[part])
    least = best * PRUNE_BELOW_BEST
    return table, null, _in_steps(lambda part: table[part] >= least[given[part]], len(table), bool)


def _share_out(batch: _Batch, table: Array, null: Array, axis: int) -> tuple[Array, Array]:
    """The E step: the share of each cell in the word that picks, and the share of no word."""
    shares = table[batch.cells].astype(np.float64)
    null_shares = (NULL_PRIOR * null[batch.target if axis == _FORWARD else batch.source]).astype(np.float64)
    cell = word = 0
    for pairs, source_length, target_length in batch.shapes.tolist():
        scores = shares[cell : cell + pairs * source_length * target_length]
        scores = scores.reshape(pairs, source_length, target_length)
        scores *= _prior(source_length, target_length, axis)
        totals = scores.sum(axis, keepdims=True)
        null_scores = null_shares[word : word + totals.size].reshape(totals.shape)
        totals += null_scores
        scores /= totals
        null_scores /= totals
        cell, word = cell + scores.size, word + totals.size
    return shares, null_shares


def _normalise(counts: Array, given: Array, table: Array) -> None:
    """The M step. The Dirichlet prior keeps a rare word from collecting all the words around it."""
    from scipy.special import digamma  # Slow to import, and only training needs it.

    totals = np.zeros(given.max(initial=0) + 1)
    for part in _steps(len(counts)):
        np.add.at(totals, given[part], counts[part])
    log_totals = digamma(totals)
    for part in _steps(len(counts)):
        table[part] = np.exp(digamma(counts[part]) - log_totals[given[part]]).clip(min=UNSEEN)


def _pick(probabilities: Array, prior: Array, null: Array) -> Iterator[Link]:
    """For each column, its best row, unless no word at all is likelier."""
    scores = np.maximum(probabilities, UNSEEN) * prior
    (columns,) = (scores.max(axis=0) > NULL_PRIOR * null).nonzero()
    return zip(scores.argmax(axis=0)[columns].tolist(), columns.tolist(), strict=True)


def _prior(source_length: int, target_length: int, axis: int) -> Array:
    """For each cell, the chance of that pick before the words are known."""
    is_small = source_length * target_length <= MOST_CELLS_CACHED
    return (_cached_prior if is_small else _cached_prior.__wrapped__)(source_length, target_length, axis)


@lru_cache(4096)
def _cached_prior(n: int, m: int, axis: int) -> Array:
    nearness = np.exp(-TENSION * np.abs(np.arange(1, n + 1)[:, None] / n - np.arange(1, m + 1) / m))
    return nearness * ((1 - NULL_PRIOR) / nearness.sum(axis, keepdims=True))


def _steps(length: int) -> Iterator[slice]:
    """Arithmetic on a whole table would hold several more of its size in memory."""
    return (slice(start, start + KEYS_PER_STEP) for start in range(0, length, KEYS_PER_STEP))


def _in_steps(values: Callable[[slice], Array], length: int, dtype: type) -> Array:
    whole: Array = np.empty(length, dtype)
    for part in _steps(length):
        whole[part] = values(part)
    return whole


def _pack(source_ids: Array, target_ids: Array) -> Array:
    return source_ids.astype(np.int64) << _ID_BITS | target_ids


def grow_diag_final_and(forward: Set[Link], backward: Set[Link]) -> set[Link]:
    """Koehn's way to join the two directions' links, which are all (source word, target word).

    Start from the links they agree on. Grow into neighbouring links of either that reach a word with no
    link yet. Last, add the links whose two words both have none.
    """
    links = set(forward & backward)
    sources, targets = {source for source, _ in links}, {target for _, target in links}

    def add(source: int, target: int) -> None:
        links.add((source, target))
        sources.add(source)
        targets.add(target)

    union = forward | backward
    candidates = [link for link in union - links if not (link[0] in sources and link[1] in targets)]
    beside: dict[Link, list[Link]] = {}
    for source_step, target_step in _NEIGHBOURS:
        for source, target in candidates:
            if (origin := (source - source_step, target - target_step)) in union:
                beside.setdefault(origin, []).append((source, target))

    in_order = sorted(beside.items())
    size_before = 0
    while len(links) > size_before:
        size_before = len(links)
        for link, neighbours in in_order:
            for source, target in neighbours if link in links else ():
                if not (source in sources and target in targets):
                    add(source, target)

    for source, target in sorted(forward - links) + sorted(backward - links):
        if source not in sources and target not in targets:
            add(source, target)
    return links
