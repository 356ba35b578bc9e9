"""Put the masks that a translation lacks, or has out of order, where the model finds them likeliest.

The idea is that of CODEC (Le et al. 2024), with one mask placed at a time.
"""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import regex

from namesake.protect.interface import Output, Sentence
from namesake.protect.mask_order import MaskOrder
from namesake.protect.masks import GENERIC
from namesake.text.scripts import UNSPACED
from namesake.text.spans import MARK, Marked, Span, between

# What no mask may split, with the space before it.
PIECE = regex.compile(
    rf"\s*(?:[{UNSPACED}]\p{{M}}*|[\w--[{UNSPACED}]]+(?:[-'’.,][\w--[{UNSPACED}]]+)*|\X)", regex.V1
)
# How many places are scored for one mask: the nearest to where the source suggests. Many masks get few each.
MOST_PLACES, FEWEST_PLACES, PLACES_PER_SENTENCE = 16, 3, 96

Scorer = Callable[[Sequence[Output]], Sequence[float]]


class Piece(NamedTuple):
    """A word or a sign, or else a mask with only the space before it as its text."""

    text: str
    mask: int | None = None


def _is_permitted(order: MaskOrder, masks: Sequence[int]) -> bool:
    placed = 0
    for mask in masks:
        if mask not in order.permitted(placed):
            return False
        placed |= 1 << mask
    return True


def place_masks(sentence: Sentence, output: Output, score: Scorer) -> Output:
    """The translation with each mask once, in a permitted order. Those shown as text need no place."""
    order = MaskOrder(sentence.line, [mask.span for mask in sentence.masks])
    written = [mask for mask in output.matches if mask is not None]
    plan = _nearest_order(order, written, len(sentence.masks))
    agreed = SequenceMatcher(None, written, plan, autojunk=False).get_matching_blocks()
    kept = {mask for block in agreed for mask in written[block.a : block.a + block.size]}
    kept -= {mask for pair in emptied_pairs(output, order) for mask in pair}
    pieces = _pieces(output, kept)
    missing = [mask for mask in plan if mask not in kept and mask not in sentence.shown]
    count = min(max(PLACES_PER_SENTENCE // max(len(missing), 1), FEWEST_PLACES), MOST_PLACES)
    for mask in missing:
        plans = _open_places(pieces, mask, plan, order)
        filled = [at for at in plans if _encloses_text(_inserted(pieces, at, mask), order)]
        expected = _expected_place(sentence, pieces, mask)
        places = sorted(filled or plans, key=lambda at: abs(at - expected))[:count]
        trials = [_inserted(pieces, at, mask) for at in places]
        if (closing := order.closing_tags.get(mask, -1)) in missing:
            # A tag that never closes is unlikely anywhere. Until its turn, it closes as in the source.
            ends = [at + 1 + _pieces_between(sentence.source, mask, closing) for at in places]
            trials = [_inserted(trial, end, closing) for trial, end in zip(trials, ends, strict=True)]
        scores = score(list(map(_output, trials))) if len(places) > 1 else [0.0]
        best = places[max(range(len(places)), key=scores.__getitem__)]
        pieces, plan = _inserted(pieces, best, mask), plans[best]
    return _output(pieces)._replace(tokens=output.tokens)


def emptied_pairs(output: Output, order: MaskOrder) -> list[tuple[int, int]]:
    """The pairs of tags that hold something in the source, and nothing here."""
    gaps = list(between(*output.text))[1:-1]
    return [
        (left, right)
        for (left, right), gap in zip(pairwise(output.matches), gaps, strict=True)
        if left is not None
        and right is not None
        and order.closing_tags.get(left) == right
        and not gap.strip()
    ]


def _nearest_order(order: MaskOrder, written: Sequence[int], count: int) -> list[int]:
    """A permitted order of all masks. One that was not written follows its neighbour in the source."""
    ranks, rank = [], -1
    for mask in range(count):
        rank = written.index(mask) if mask in written else rank
        ranks.append(rank)
    plan: list[int] = []
    placed = 0
    for _ in range(count):
        plan.append(min(order.permitted(placed), key=ranks.__getitem__))
        placed |= 1 << plan[-1]
    return plan


def _open_places(pieces: list[Piece], mask: int, plan: list[int], order: MaskOrder) -> dict[int, list[int]]:
    """Each place that the mask may take, with a permitted order of all masks that has it there."""
    where = {piece.mask: at for at, piece in enumerate(pieces) if piece.mask is not None}
    others = [other for other in plan if other != mask]
    places: dict[int, list[int]] = {}
    for index in sorted(range(len(plan)), key=lambda index: abs(index - plan.index(mask))):
        moved = [*others[:index], mask, *others[index:]]
        if _is_permitted(order, moved):
            first = max((where[other] + 1 for other in others[:index] if other in where), default=0)
            last = min((where[other] for other in others[index:] if other in where), default=len(pieces))
            places = dict.fromkeys(range(first, last + 1), moved) | places
    return places


def _encloses_text(pieces: list[Piece], order: MaskOrder) -> bool:
    """Whether each pair of tags that holds something in the source does so here, or still can."""
    where = {piece.mask: at for at, piece in enumerate(pieces)}
    return all(
        where.get(closing, len(pieces)) - where.get(opening, -1) > 1
        for opening, closing in order.closing_tags.items()
    )


def _expected_place(sentence: Sentence, pieces: list[Piece], mask: int) -> float:
    """As far between its placed neighbours as it is in the source."""
    starts = [mark.start for mark in sentence.source.marks]
    anchors = [(starts[piece.mask], at) for at, piece in enumerate(pieces) if piece.mask is not None]
    left, first = max((one for one in anchors if one[0] < starts[mask]), default=(-1, 0))
    right, last = min(
        (one for one in anchors if one[0] > starts[mask]), default=(len(sentence.source.text), len(pieces))
    )
    return first + (last - first) * (starts[mask] - left) / (right - left)


def _pieces_between(source: Marked, opening: int, closing: int) -> int:
    inside = source.text[source.marks[opening].end : source.marks[closing].start]
    return max(len(PIECE.findall(inside.strip())), 1)


def _inserted(pieces: list[Piece], at: int, mask: int) -> list[Piece]:
    """The mask takes over the spacing of its place. Restoring keeps it apart from letters."""
    before, after = pieces[:at], pieces[at:]
    is_spaced = bool(before) and (
        before[-1].text[-1:].isalnum() or (not after or after[0].text[:1].isspace())
    )
    if not before and after and after[0].text[:1].isalnum():
        after[0] = after[0]._replace(text=" " + after[0].text)
    return [*before, Piece(" " * is_spaced, mask), *after]


def _pieces(output: Output, kept: set[int]) -> list[Piece]:
    pieces: list[Piece] = []
    text = ""
    for gap, mask in zip(between(*output.text), [*output.matches, -1], strict=True):
        text = text.rstrip(" ") + gap if gap[:1] in " .," else text + gap
        if mask in kept or mask == -1:
            words = text.rstrip()
            pieces += map(Piece, PIECE.findall(words))
            pieces += [Piece(text[len(words) :], mask)] if mask in kept else []
            text = ""
    return pieces


def _output(pieces: list[Piece]) -> Output:
    text, marks = "", []
    for piece in pieces:
        text += piece.text
        if piece.mask is not None:
            marks.append(Span(len(text), len(text) + 1, GENERIC))
            text += MARK
    return Output(Marked(text, marks), [piece.mask for piece in pieces if piece.mask is not None])
