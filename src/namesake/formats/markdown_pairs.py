"""Which blocks of a translated Markdown file answer to which of its source. They have no keys."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from namesake.formats.markdown_blocks import Block

# What a translation copies: code, addresses and numbers.
_COPIED = re.compile(r"`[^`]++`|https?://[^\s)>]++|[0-9]++")


class Stretch(NamedTuple):
    """One block of each; or source blocks that the target lacks; or several that cannot be told apart."""

    source: Sequence[Block]
    target: Sequence[Block]


def stretches(source: Sequence[Block], target: Sequence[Block]) -> Iterator[Stretch]:
    """All blocks of both files, in order."""
    return _split(source, target, [_by_what_is_copied, _by_headings, _by_what_is_copied, _by_fit])


# The indexes of the blocks that surely answer to each other.
Anchors = list[tuple[int, int]]
Finder = Callable[[Sequence[Block], Sequence[Block]], Anchors]


def _split(source: Sequence[Block], target: Sequence[Block], finders: Sequence[Finder]) -> Iterator[Stretch]:
    if [block.kind for block in source] == [block.kind for block in target]:
        yield from (Stretch([old], [new]) for old, new in zip(source, target, strict=True))
    elif not (source and target and finders):
        yield Stretch(source, target)
    else:
        left = right = 0
        for old, new in finders[0](source, target):
            yield from _split(source[left:old], target[right:new], finders[1:])
            yield Stretch([source[old]], [target[new]])
            left, right = old + 1, new + 1
        yield from _split(source[left:], target[right:], finders[1:])


def _by_what_is_copied(source: Sequence[Block], target: Sequence[Block]) -> Anchors:
    marks = [[_marks(block) for block in blocks] for blocks in (source, target)]
    counts = Counter(marks[0]), Counter(marks[1])
    old, new = (
        [index for index, mark in enumerate(own) if mark[1] and counts[0][mark] == counts[1][mark] == 1]
        for own in marks
    )
    numbers = {marks[0][index]: number for number, index in enumerate(old)}
    runs = LCSseq.opcodes(range(len(old)), [numbers[marks[1][index]] for index in new]).as_matching_blocks()
    return [(old[run.a + step], new[run.b + step]) for run in runs for step in range(run.size)]


def _by_headings(source: Sequence[Block], target: Sequence[Block]) -> Anchors:
    old, new = (
        [index for index, block in enumerate(blocks) if re.fullmatch("h[1-6]", block.kind)]
        for blocks in (source, target)
    )
    is_same = [source[index].kind for index in old] == [target[index].kind for index in new]
    return list(zip(old, new, strict=True)) if is_same else []


def _by_fit(source: Sequence[Block], target: Sequence[Block]) -> Anchors:
    """Those of the target's blocks that fit the same block, whether matched from the start or the end."""
    forward, backward = _first_fits(source, target), _first_fits(source[::-1], target[::-1])
    if len(forward) < len(target):
        return []
    return [(old, new) for new, old in enumerate(forward) if old == len(source) - 1 - backward[-1 - new]]


def _first_fits(source: Sequence[Block], target: Sequence[Block]) -> list[int]:
    found: list[int] = []
    wanted = [(_marks(block), len(block.text.encode())) for block in target]
    for index, block in enumerate(source):
        if len(found) < len(target) and _marks(block) == wanted[len(found)][0]:
            # In bytes, a translation is about as long as its source, whatever the script.
            shorter, longer = sorted([len(block.text.encode()), wanted[len(found)][1]])
            if longer <= 2.5 * shorter + 10:
                found.append(index)
    return found


def _marks(block: Block) -> tuple[str, frozenset[str]]:
    return block.kind, frozenset(_COPIED.findall(block.text))
