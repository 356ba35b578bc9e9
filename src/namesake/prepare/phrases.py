"""Phrases of a training pair that translate each other, and so can give way to a mask."""

import numpy as np
from numba import njit

from namesake.alignment.aligner import Aligner
from namesake.alignment.sentences import BYTES, END, KIND, LETTERS, START, Rows
from namesake.prepare.pairs import Link, LinkedPair
from namesake.text.spans import Marked, Span

MOST_ADDED_WORDS = 4
SHORTEST_CONTENT_WORD = 5


def aligned_phrases(pair: LinkedPair, aligner: Aligner, length: int) -> list[Link]:
    """Runs of about `length` words that hold a content word, and are aligned to each other only."""
    sides = aligner.read(Marked(pair.source), Marked(pair.target))
    masked = np.array([link.source[:2] + link.target[:2] for link in pair.links], np.int64).reshape(-1, 4)
    found = _phrases(*sides, aligner.link(*sides), length, masked)
    return [Link(Span(one, two, ""), Span(three, four, ""), "") for one, two, three, four in found.tolist()]


@njit(cache=True)
def _phrases(source: Rows, target: Rows, links: Rows, length: int, masked: Rows) -> Rows:
    """Each row, here and in `masked`, has a start and an end in the source, and then in the target."""
    phrases, count, start = np.empty((len(source), 4), np.int64), 0, 0
    while start < len(source):
        for end in range(start + length, min(start + length + MOST_ADDED_WORDS, len(source)) + 1):
            first, stop = _reach(links[0], links[1], start, end)
            if first < stop:
                back_first, back_stop = _reach(links[1], links[0], first, stop)
                if start <= back_first and back_stop <= end:
                    phrase = (
                        source[start, START],
                        source[end - 1, END],
                        target[first, START],
                        target[stop - 1, END],
                    )
                    if _is_content(source[start:end], target[first:stop]) and not _touches(phrase, masked):
                        phrases[count] = phrase
                        count, start = count + 1, end - 1
                    break
        start += 1
    return phrases[:count]


@njit(cache=True)
def _reach(ours: Rows, theirs: Rows, start: int, end: int) -> tuple[int, int]:
    """The range of the words that are linked to a range of the other side's."""
    first, stop = 1 << 62, 0
    for link in range(len(ours)):
        if start <= ours[link] < end:
            first, stop = min(first, theirs[link]), max(stop, theirs[link] + 1)
    return first, stop


@njit(cache=True)
def _is_content(source: Rows, target: Rows) -> bool:
    most_characters, fewest_bytes = 0, 1 << 62
    for words in (source, target):
        characters = size = words[-1, END] - words[0, START]
        for word in words:
            if not word[KIND] & LETTERS:
                return False
            size += word[BYTES] - (word[END] - word[START])
        most_characters, fewest_bytes = max(most_characters, characters), min(fewest_bytes, size)
    return most_characters >= SHORTEST_CONTENT_WORD and fewest_bytes >= SHORTEST_CONTENT_WORD - 1


@njit(cache=True)
def _touches(phrase: tuple[int, int, int, int], masked: Rows) -> bool:
    touches = False
    for mask in masked:
        touches |= phrase[0] < mask[1] and mask[0] < phrase[1]
        touches |= phrase[2] < mask[3] and mask[2] < phrase[3]
    return touches
