"""Carry spans over to subwords by character overlap (Xie et al., section 4 and Table 2)."""

from collections.abc import Sequence

import numpy as np

from namesake.network.subwords.encoder import EncodedLines
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.text.spans import Span

OUTSIDE = "O"


def covered(offsets: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The range of the subwords of each of the sorted spans. One that two spans overlap is the first's.

    Each of the three arrays has a row of starts and a row of ends.
    """
    firsts, stops = offsets[1].searchsorted(spans[0], "right"), offsets[0].searchsorted(spans[1])
    firsts[1:] = np.maximum(firsts[1:], stops[:-1])
    return np.stack([firsts, np.maximum(firsts, stops)])


def spread(ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every place in these ranges, and the number of its range."""
    firsts, stops = ranges.astype(np.int64)
    owners = np.repeat(np.arange(len(firsts)), stops - firsts)
    return np.arange(len(owners)) + (stops - (stops - firsts).cumsum())[owners], owners


def tag_numbers(size: int, ranges: np.ndarray, labels: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each subword, and the tags that they stand for.

    A span's first subword is its B, and the rest are I, however the tagger cut the words.
    """
    kinds = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    numbers, (places, owners) = np.zeros(size, np.int64), spread(ranges)
    numbers[places] = (
        1 + 2 * np.array([kinds[label] for label in labels])[owners] + (places > ranges[0, owners])
    )
    return numbers, [OUTSIDE, *(f"{edge}-{label}" for label in kinds for edge in "BI")]


def factor_numbers(
    size: int, ranges: np.ndarray, labels: Sequence[str], factors: Sequence[str]
) -> np.ndarray:
    """For each subword, bit N says that it lies in a span of the Nth factor."""
    bits = {label: 1 << index for index, label in enumerate(factors)}
    numbers, (places, owners) = np.zeros(size, np.int64), spread(ranges)
    numbers[places] = np.array([bits.get(label, 0) for label in labels])[owners]
    return numbers


def iob_tags(offsets: Sequence[tuple[int, int]], spans: Sequence[Span]) -> list[str]:
    """As `tag_numbers`, for one line."""
    numbers, tags = tag_numbers(*_of_a_line(offsets, spans))
    return [tags[number] for number in numbers]


def factor_bits(
    offsets: Sequence[tuple[int, int]], spans: Sequence[Span], labels: Sequence[str]
) -> list[int]:
    """As `factor_numbers`, for one line."""
    return factor_numbers(*_of_a_line(offsets, spans), labels).tolist() if spans else [0] * len(offsets)


def _of_a_line(
    offsets: Sequence[tuple[int, int]], spans: Sequence[Span]
) -> tuple[int, np.ndarray, list[str]]:
    edges = (np.array([item[:2] for item in items], np.int64).reshape(-1, 2).T for items in (offsets, spans))
    return len(offsets), covered(*edges), [span.label for span in spans]


def copied_places(
    source: EncodedLines, target: EncodedLines, copies: Sequence[Sequence[tuple[Span, Span]]]
) -> np.ndarray:
    """For each target subword, the source subword that it copies, counted from 1 in its line; or else 0."""
    read = source.placed([[one for one, _ in line] for line in copies])
    written = target.placed([[other for _, other in line] for line in copies])
    places, owners = spread(covered(target.offsets, written))
    ends = target.offsets[1, places] + (read[0] - written[0])[owners]
    candidates, origins = source.offsets[1].searchsorted(ends), np.zeros(len(target.ids), np.int64)
    # Bytes and hints share their offsets, so a place may have several candidates.
    while (is_open := source.offsets[1, candidates] == ends).any():
        is_same = is_open & (source.ids[candidates] == target.ids[places])
        origins[places[is_same]] = source.in_line(candidates[is_same]) + 1
        is_open &= ~is_same & (candidates + 1 < len(source.ids))
        places, ends, candidates = places[is_open], ends[is_open], candidates[is_open] + 1
    return origins


def hinted_places(source: EncodedLines, target: EncodedLines, vocabulary: Vocabulary) -> np.ndarray:
    """The same for the target subwords that repeat a whole hint."""
    starts = np.flatnonzero(source.ids == vocabulary.hint_start) + 1
    ends = np.flatnonzero(source.ids == vocabulary.hint_end)
    line_ends = target.lengths.cumsum()
    lines = source.lengths.cumsum().searchsorted(starts, "right")
    # As text, with a character for each id, they can be searched.
    read, written = (
        side.ids.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass") for side in (source, target)
    )
    origins = np.zeros(len(target.ids), np.int64)
    columns = starts, ends, source.in_line(starts) + 1, (line_ends - target.lengths)[lines], line_ends[lines]
    for start, end, origin, at, line_end in zip(*(column.tolist() for column in columns), strict=True):
        while (at := written.find(read[start:end], at, line_end)) >= 0:
            origins[at : at + end - start] = range(origin, origin + end - start)
            at += 1
    return origins
