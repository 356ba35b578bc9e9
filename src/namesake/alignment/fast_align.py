"""The fast_align model (Dyer, Chahuneau and Smith, 2013): IBM Model 2 with a prior for the diagonal.

A *cell* is one source word against one target word of a sentence pair, and its *key* packs the two words'
ids. Forward, each target word picks a source word or none. Backward, each source word picks.
A corpus has billions of cells, so the loops are compiled. They check no bounds.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from namesake.alignment.symmetrise import BACKWARD, FORWARD, grow_diag_final_and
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
# Two words of a pair that the sample both lacks are likely to translate each other.
BOTH_UNKNOWN = 1e-3

# They take 1 GB in training. A pair that would bring more is left out.
MOST_KEYS = 20_000_000
# Frequent words have low ids, and most cells. Theirs lie together at the start of a table, and stay in the
# processor's cache. The rest of a table is hashed.
_FREQUENT = 768
_EMPTY = 1  # The slot of an unknown word and a known one.
_ID_BITS, _ID_MASK = 32, (1 << 32) - 1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_PROBABILITIES = [("key", np.int64), ("forward", np.float32), ("backward", np.float32)]
_COUNTS = [("forward_count", np.float64), ("backward_count", np.float64)]


@dataclass
class Model:
    """Translation probabilities. Word id 0 is for unknown words."""

    keys: Array  # sorted; each packs a source id and a target id
    forward: Array  # P(target word | source word), by key
    backward: Array  # P(source word | target word), by key
    forward_null: Array  # P(target word | no word), by target id
    backward_null: Array  # P(source word | no word), by source id

    def fits(self, source_words: int, target_words: int) -> bool:
        by_key = len(self.keys) == len(self.forward) == len(self.backward)
        return by_key and len(self.backward_null) > source_words and len(self.forward_null) > target_words


class Linker:
    def __init__(self, model: Model) -> None:
        self._table = _table(2 * len(model.keys), _PROBABILITIES)
        _fill(self._table, model.keys, model.forward, model.backward)
        self._table[0] = 0, BOTH_UNKNOWN, BOTH_UNKNOWN
        self._sieve = _sieve(np.append(model.keys, 0))
        self._nulls = model.forward_null, model.backward_null

    def links(self, source: Array, target: Array) -> Array:
        """From a pair's word ids, its likeliest links: a row of source words and one of target words."""
        return grow_diag_final_and(_picks(self._table, self._sieve, *self._nulls, source, target))

    def picked(self, source: Array, target: Array, links: Array) -> Array:
        """Those links in which either word picks the other. For a few, it is far quicker than `links`."""
        return _picked(self._table, self._sieve, *self._nulls, source, target, links)


def train(id_pairs: Iterable[IdPair]) -> Model:
    """Variational EM, in both directions at once, over pairs of word ids."""
    pairs = [(np.array(source, np.int64), np.array(target, np.int64)) for source, target in id_pairs]
    sizes = [max((int(pair[side].max()) for pair in pairs), default=0) + 1 for side in (0, 1)]
    keys, entered = _distinct_keys(pairs)
    table, ones = _table(3 * len(keys) // 2, _PROBABILITIES + _COUNTS), np.ones(len(keys), np.float32)
    _fill(table, keys, ones, ones)
    del keys, ones
    backward_null, forward_null = (np.ones(size, np.float32) for size in sizes)
    for iteration in range(1, ITERATIONS + 1):
        backward_counts, forward_counts = (np.full(size, DIRICHLET_ALPHA) for size in sizes)
        for pair in track(entered, f"Aligning words, pass {iteration} of {ITERATIONS}", "pairs"):
            _share_out(table, forward_null, backward_null, forward_counts, backward_counts, *pair)
        forward_null, backward_null = _null_table(forward_counts), _null_table(backward_counts)
        _normalise(table, *sizes)
    kept = table[_worth_keeping(table, *sizes)]
    kept = kept[kept["key"].argsort()]
    return Model(
        kept["key"].copy(), kept["forward"].copy(), kept["backward"].copy(), forward_null, backward_null
    )


def _distinct_keys(pairs: list[tuple[Array, Array]]) -> tuple[Array, list[tuple[Array, Array]]]:
    """Also the pairs that there is room for."""
    room = min(sum(len(source) * len(target) for source, target in pairs), MOST_KEYS)
    table, entered = _table(3 * room // 2, _PROBABILITIES[:1]), []
    for source, target in track(pairs, "Indexing word pairs", "pairs"):
        if len(source) * len(target) <= room:
            room -= _enter(table, source, target)
            entered.append((source, target))
    return table["key"][table["key"] != 0], entered


def _table(hashed: int, fields: list[Any]) -> Array:
    return np.zeros(_FREQUENT * _FREQUENT + hashed + 1, fields)


@njit(cache=True)
def _hashed(key: int, size: int) -> int:
    mixed = np.uint64(key) * _GOLDEN_RATIO >> np.uint64(32)
    return np.int64(mixed * np.uint64(size) >> np.uint64(32))  # type: ignore[return-value]


@njit(cache=True)
def _home(key: int, slots: int) -> int:
    """Where the search for a key starts."""
    source, target, first = key >> _ID_BITS, key & _ID_MASK, _FREQUENT * _FREQUENT
    return (
        source * _FREQUENT + target
        if max(source, target) < _FREQUENT
        else first + _hashed(key, slots - first)
    )


@njit(cache=True, inline="always")
def _slot(table: Array, key: int) -> int:
    """The key's place in the hash table, or the empty one where it would be."""
    slot = _home(key, len(table))
    while table[slot]["key"] != key and table[slot]["key"]:
        slot = slot + 1 if slot + 1 < len(table) else _FREQUENT * _FREQUENT
    return slot


@njit(cache=True)
def _sieve(keys: Array) -> Array:
    """A Bloom filter with one hash. It fits the cache, and spares most absent keys a read from the table."""
    sieve = np.zeros(len(keys) + 1, np.uint8)
    for key in keys:
        bit = _hashed(key, 8 * len(sieve))
        sieve[bit >> 3] |= 1 << (bit & 7)
    return sieve


@njit(cache=True)
def _slots(table: Array, sieve: Array, source: Array, target: Array) -> Array:
    slots = np.empty((len(source), len(target)), np.int64)
    # A loop with no branch lets the processor wait for many reads from memory at once.
    for i in range(len(source)):
        for j in range(len(target)):
            key = source[i] << _ID_BITS | target[j]
            bit = _hashed(key, 8 * len(sieve))
            home = _EMPTY + (_home(key, len(table)) - _EMPTY) * (sieve[bit >> 3] >> (bit & 7) & 1)
            slots[i, j] = home | -np.int64((table[home]["key"] != key) & (table[home]["key"] != 0))
    for i in range(len(source)):
        for j in range(len(target)):
            if slots[i, j] < 0:
                slots[i, j] = _slot(table, source[i] << _ID_BITS | target[j])
    return slots


@njit(cache=True)
def _fill(table: Array, keys: Array, forward: Array, backward: Array) -> None:
    for index, key in enumerate(keys):
        entry = table[_slot(table, key)]
        entry["key"], entry["forward"], entry["backward"] = key, forward[index], backward[index]


@njit(cache=True)
def _enter(table: Array, source: Array, target: Array) -> int:
    """Returns the number of new keys."""
    new = 0
    for one in source:
        for other in target:
            entry = table[_slot(table, one << _ID_BITS | other)]
            if not entry["key"]:
                entry["key"] = one << _ID_BITS | other
                new += 1
    return new


@njit(cache=True)
def _scores(table: Array, sieve: Array, source: Array, target: Array) -> tuple[Array, Array, Array]:
    """For each cell: its slot, and the chance of that pick and that word, forward and backward."""
    n, m = len(source), len(target)
    slots, forward, backward = _slots(table, sieve, source, target), np.empty((n, m)), np.empty((n, m))
    rises, by_target = np.exp(TENSION * np.arange(1, m + 1) / m), np.zeros(m)
    falls = 1 / rises
    for i in range(n):
        rise, fall, by_source = np.exp(TENSION * (i + 1) / n), np.exp(-TENSION * (i + 1) / n), 0.0
        for j in range(m):
            entry, nearness = table[slots[i, j]], min(rise * falls[j], fall * rises[j])
            forward[i, j] = max(entry["forward"], UNSEEN) * nearness
            backward[i, j] = max(entry["backward"], UNSEEN) * nearness
            by_source += nearness
            by_target[j] += nearness
        share = (1 - NULL_PRIOR) / max(by_source, UNSEEN)
        for j in range(m):
            backward[i, j] *= share
    scale = (1 - NULL_PRIOR) / by_target
    for i in range(n):
        for j in range(m):
            forward[i, j] *= scale[j]
    return slots, forward, backward


@njit(cache=True)
def _picks(
    table: Array, sieve: Array, forward_null: Array, backward_null: Array, source: Array, target: Array
) -> Array:
    """Each word picks its best word of the other side, unless no word at all is likelier."""
    _, forward, backward = _scores(table, sieve, source, target)
    cells = np.zeros(forward.shape, np.uint8)
    for j in range(len(target)):
        _pick(forward[:, j], NULL_PRIOR * forward_null[target[j]], cells[:, j], FORWARD)
    for i in range(len(source)):
        _pick(backward[i], NULL_PRIOR * backward_null[source[i]], cells[i], BACKWARD)
    return cells


@njit(cache=True)
def _picked(
    table: Array,
    sieve: Array,
    forward_null: Array,
    backward_null: Array,
    source: Array,
    target: Array,
    links: Array,
) -> Array:
    kept, count = np.empty_like(links), 0
    for link in range(links.shape[1]):
        i, j = links[0, link], links[1, link]
        slots = _slots(table, sieve, source, target[j : j + 1])[:, 0]
        is_picked = _best(table["forward"], slots, (j + 1) / len(target), forward_null[target[j]]) == i
        if not is_picked:
            slots = _slots(table, sieve, source[i : i + 1], target)[0, :]
            is_picked = _best(table["backward"], slots, (i + 1) / len(source), backward_null[source[i]]) == j
        if is_picked:
            kept[0, count], kept[1, count] = i, j
            count += 1
    return kept[:, :count].copy()


@njit(cache=True)
def _best(probabilities: Array, slots: Array, position: float, null: float) -> int:
    """What one word picks, from its cells' slots and its place in its line, between 0 and 1; or -1."""
    picked, best, total = -1, 0.0, 0.0
    for place in range(len(slots)):
        nearness = np.exp(-TENSION * abs((place + 1) / len(slots) - position))
        score, total = max(probabilities[slots[place]], UNSEEN) * nearness, total + nearness
        if score > best:
            picked, best = place, score
    return picked if (1 - NULL_PRIOR) * best > NULL_PRIOR * null * total else -1


@njit(cache=True)
def _pick(scores: Array, best: float, cells: Array, direction: int) -> None:
    picked = -1
    for place in range(len(scores)):
        if scores[place] > best:
            best, picked = scores[place], place
    if picked >= 0:
        cells[picked] |= direction


@njit(cache=True)
def _share_out(
    table: Array,
    forward_null: Array,
    backward_null: Array,
    forward_counts: Array,
    backward_counts: Array,
    source: Array,
    target: Array,
) -> None:
    """The E step: count the share of each cell in the word that picks, and the share of no word."""
    slots, forward, backward = _scores(table, np.full(1, 255, np.uint8), source, target)
    by_target = np.empty(len(target))
    for j, word in enumerate(target):
        by_target[j] = 1 / (forward[:, j].sum() + NULL_PRIOR * forward_null[word])
        forward_counts[word] += NULL_PRIOR * forward_null[word] * by_target[j]
    for i, word in enumerate(source):
        by_source = 1 / (backward[i].sum() + NULL_PRIOR * backward_null[word])
        backward_counts[word] += NULL_PRIOR * backward_null[word] * by_source
        for j in range(len(target)):
            entry = table[slots[i, j]]
            entry["forward_count"] += forward[i, j] * by_target[j]
            entry["backward_count"] += backward[i, j] * by_source


@njit(cache=True)
def _normalise(table: Array, source_words: int, target_words: int) -> None:
    """The M step. The Dirichlet prior keeps a rare word from collecting all the words around it."""
    by_source, by_target = np.zeros(source_words), np.zeros(target_words)
    for entry in table:
        if entry["key"]:
            by_source[entry["key"] >> _ID_BITS] += entry["forward_count"] + DIRICHLET_ALPHA
            by_target[entry["key"] & _ID_MASK] += entry["backward_count"] + DIRICHLET_ALPHA
    for totals in (by_source, by_target):
        for word in range(len(totals)):
            totals[word] = digamma(max(totals[word], DIRICHLET_ALPHA))
    for entry in table:
        if entry["key"]:
            source, target = entry["key"] >> _ID_BITS, entry["key"] & _ID_MASK
            entry["forward"] = _probability(entry["forward_count"] + DIRICHLET_ALPHA, by_source[source])
            entry["backward"] = _probability(entry["backward_count"] + DIRICHLET_ALPHA, by_target[target])
            entry["forward_count"] = entry["backward_count"] = 0


def _null_table(counts: Array) -> Array:
    total = digamma(counts.sum())
    return np.array([_probability(count, total) for count in counts], np.float32)


@njit(cache=True)
def _probability(count: float, digamma_of_total: float) -> float:
    return max(np.exp(digamma(count) - digamma_of_total), UNSEEN)


@njit(cache=True)
def digamma(x: float) -> float:
    """By its recurrence and its asymptotic series. Compiled code cannot call SciPy's."""
    steps = 0.0
    while x < 6:
        steps, x = steps + 1 / x, x + 1
    square = 1 / (x * x)
    return np.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252)) - steps


@njit(cache=True)
def _worth_keeping(table: Array, source_words: int, target_words: int) -> Array:
    best_forward, best_backward = np.zeros(source_words), np.zeros(target_words)
    for entry in table:
        source, target = entry["key"] >> _ID_BITS, entry["key"] & _ID_MASK
        best_forward[source] = max(best_forward[source], entry["forward"])
        best_backward[target] = max(best_backward[target], entry["backward"])
    kept = np.zeros(len(table), np.bool_)
    for slot, entry in enumerate(table):
        kept[slot] = entry["key"] != 0 and (
            entry["forward"] >= PRUNE_BELOW_BEST * best_forward[entry["key"] >> _ID_BITS]
            or entry["backward"] >= PRUNE_BELOW_BEST * best_backward[entry["key"] & _ID_MASK]
        )
    return kept
