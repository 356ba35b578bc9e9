"""The stretches of a training pair that the translator copied from the source."""

from itertools import takewhile
from operator import itemgetter

import numpy as np
from numba import njit

from namesake.alignment.aligner import Aligner
from namesake.alignment.sentences import (
    ALPHANUMERIC,
    CAPITALISED,
    END,
    KIND,
    LOWER_CASE,
    START,
    STEM,
    TEXT,
    Rows,
)
from namesake.prepare.records import Copy
from namesake.text.spans import Marked, Span

# What a copied word is: the first of a run, one more of it, or only a stem.
_FIRST, _NEXT, _STEM = range(3)


def find_copies(source: Marked, target: Marked, aligner: Aligner) -> list[Copy]:
    """Source and target spans of one text, in target order. Masks are left out."""
    sides = aligner.read(source, target)
    doubtful = _doubtful_links(*sides)
    links = aligner.picked(*sides, doubtful) if doubtful.size else doubtful
    copies: list[Copy] = []
    stems: list[Copy] = []
    for kind, start, end, other_start, other_end in _copied_words(*sides, links).tolist():
        if kind == _STEM:
            same = map(str.__eq__, source.text[start:end], target.text[other_start:other_end])
            stem = sum(takewhile(bool, same))
            stems.append((Span(start, start + stem, ""), Span(other_start, other_start + stem, "")))
            continue
        if kind == _NEXT:
            one, other = copies[-1]
            if source.text[one.end : start] == target.text[other.end : other_start]:
                start, other_start, _ = one.start, other.start, copies.pop()
        copies.append((Span(start, end, ""), Span(other_start, other_end, "")))
    return sorted(copies + stems, key=itemgetter(1)) if stems else copies


@njit(cache=True)
def _doubtful_links(source: Rows, target: Rows) -> Rows:
    """Words that are copies if the aligner links them: a row of source words and one of target words."""
    links, count = np.empty((2, len(source) * len(target)), np.int64), 0
    for i in range(len(source)):
        for j in range(len(target)):
            is_alike = _repeats(source, target, i, j) or _shares_a_stem(source, target, i, j)
            if is_alike and _sure_origin(source, target, j) < 0:
                links[0, count], links[1, count] = i, j
                count += 1
    return links[:, :count].copy()


@njit(cache=True)
def _sure_origin(source: Rows, target: Rows, j: int) -> int:
    """The aligner is weakest on rare words, which names are. Only "was", "in" and repeats need it."""
    if target[j, KIND] & (ALPHANUMERIC | LOWER_CASE) != ALPHANUMERIC:
        return -1
    origin = _only_place(source, target[j, TEXT])
    return origin if _only_place(target, target[j, TEXT]) == j else -1


@njit(cache=True)
def _only_place(words: Rows, text: int) -> int:
    place, count = -1, 0
    for index in range(len(words)):
        if words[index, TEXT] == text:
            place, count = index, count + 1
    return place if count == 1 else -1


@njit(cache=True, inline="always")
def _repeats(source: Rows, target: Rows, i: int, j: int) -> bool:
    return source[i, TEXT] == target[j, TEXT] and target[j, KIND] & ALPHANUMERIC != 0


@njit(cache=True, inline="always")
def _shares_a_stem(source: Rows, target: Rows, i: int, j: int) -> bool:
    return source[i, STEM] == target[j, STEM] != 0 and target[j, KIND] & CAPITALISED != 0


@njit(cache=True)
def _copied_words(source: Rows, target: Rows, links: Rows) -> Rows:
    """For each copied target word: what it is, and its start and end on each side."""
    origins = _same_words(source, target, links)
    found, count = np.empty((len(target), 5), np.int64), 0
    for j in range(len(target)):
        i, kind = origins[j], _FIRST
        if j and i > 0 and origins[j - 1] == i - 1:
            kind = _NEXT
        for link in range(links.shape[1]):
            if i < 0 and links[1, link] == j and _shares_a_stem(source, target, links[0, link], j):
                i, kind = links[0, link], _STEM
        if i >= 0:
            found[count] = kind, source[i, START], source[i, END], target[j, START], target[j, END]
            count += 1
    return found[:count]


@njit(cache=True)
def _same_words(source: Rows, target: Rows, links: Rows) -> Rows:
    """By target word, the source word that it repeats, or -1."""
    n, m = len(source), len(target)
    origins = np.full(m, -1)
    for link in range(links.shape[1]):
        if _repeats(source, target, links[0, link], links[1, link]):
            origins[links[1, link]] = links[0, link]
    for j in range(m):
        origin = _sure_origin(source, target, j)
        if origin >= 0:
            origins[j] = origin
    for j, i in enumerate(origins.copy()):
        for step in (-1, 1):
            near, far = i + step, j + step
            while i >= 0 and 0 <= near < n and 0 <= far < m and origins[far] < 0:
                if not source[near, TEXT] or source[near, TEXT] != target[far, TEXT]:
                    break
                origins[far] = near
                near, far = near + step, far + step
    # A sign belongs to a copy only between two of its words.
    kept = origins.copy()
    for j, i in enumerate(origins):
        is_inside = 0 < j < m - 1 and i > 0 and origins[j - 1] == i - 1 and origins[j + 1] == i + 1
        if not (is_inside or target[j, KIND] & ALPHANUMERIC):
            kept[j] = -1
    return kept
