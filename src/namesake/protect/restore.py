"""Put spans' text back in place of masks, with the spacing that they had in the source."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from namesake.find.labels import MARK_CLOSE, MARK_OPEN, MARKS
from namesake.text.scripts import UNSPACED
from namesake.text.spans import GLOSSARY_LABEL, Marked, Span, between

SPACED_LETTER = regex.compile(rf"(?![{UNSPACED}])\w")
FIRST_LETTER = regex.compile(r"\p{L}")
SENTENCE_START = regex.compile(r"\p{Ll}{3}[.!?]\s+\Z")


class Mask(NamedTuple):
    span: Span  # What it hides.
    kind: str
    text: str  # What it is restored as.
    is_markup: bool = False
    role: str | None = None  # "open" or "close", for a tag.


def restore(
    source: Marked,
    masks: Sequence[Mask],
    output: Marked,
    matches: Sequence[int | None],
    set_apart: Collection[int] = (),
    terms: Collection[int] = (),
) -> str:
    """Unmatched masks are dropped. Source masks in `set_apart` get a space on both sides.

    Those in `terms` get a capital where they begin a sentence.
    """
    source_gaps = list(between(source.text, source.marks))
    first, *rest = between(output.text, output.marks)
    gaps, order = [first], []
    for match, gap in zip(matches, rest, strict=True):
        if match is None:
            gaps[-1] = gaps[-1].removesuffix(" ") + gap if gap[:1] in (" ", "", ".", ",") else gaps[-1] + gap
        else:
            order.append(match)
            gaps.append(gap)
    parts, at_start = [], True
    for left, gap, right in zip([None, *order], gaps, [*order, None], strict=True):
        if left is not None and right is not None and not gap.strip():
            gap = _between_masks(gap, left, right, source_gaps, masks)
        elif gap.strip():
            if left is not None:
                gap = _beside_mask(gap, masks[left], source_gaps, left + 1, "open")
            if right is not None:
                gap = _beside_mask(gap[::-1], masks[right], source_gaps, right, "close")[::-1]
        if left in set_apart and not gap.startswith(" "):
            gap = " " + gap
        if right in set_apart and not gap.endswith(" "):
            gap += " "
        # With a space on its inner side, `**` is no mark.
        if left is not None and masks[left].span.label == MARK_OPEN:
            gap = gap.lstrip(" ")
        if right is not None and masks[right].span.label == MARK_CLOSE:
            gap = gap.rstrip(" ")
        text = "" if right is None else masks[right].text
        at_start = bool(SENTENCE_START.search(gap)) or (at_start and not any(map(str.isalnum, gap)))
        parts += [gap, _capitalised(text) if at_start and right in terms else text]
        at_start = at_start and right is not None and masks[right].is_markup
    return "".join(parts).strip(" ")


def capitalisable(line: str, start: int, masks: Sequence[Mask]) -> list[int]:
    """The masks that are translated terms, unless the source begins in lower case at `start`."""
    if (letter := FIRST_LETTER.search(line, start)) and letter[0].islower():
        return []
    return [
        index
        for index, mask in enumerate(masks)
        if mask.span.label == GLOSSARY_LABEL and mask.text != mask.span.text(line)
    ]


def _capitalised(term: str) -> str:
    """A word with a capital inside, such as `iPhone`, is spelt so everywhere."""
    return term[0].title() + term[1:] if term.partition(" ")[0].islower() else term


def _between_masks(gap: str, left: int, right: int, source_gaps: Sequence[str], masks: Sequence[Mask]) -> str:
    if right == left + 1 and not source_gaps[right].strip():
        return source_gaps[right]
    return gap if masks[left].is_markup or masks[right].is_markup else gap or " "


def _beside_mask(gap: str, mask: Mask, source_gaps: Sequence[str], index: int, inward: str) -> str:
    """Mend the start of `gap`. The text before a mask is given reversed, so one rule serves both sides."""
    beside = source_gaps[index] if inward == "open" else source_gaps[index][::-1]
    at_line_end = not beside and index in (0, len(source_gaps) - 1)
    was_spaced = beside[:1].isspace() or at_line_end
    if mask.role == inward and not was_spaced:
        return gap.lstrip(" ")
    was_apart = (
        was_spaced if mask.is_markup and mask.span.label not in MARKS else not SPACED_LETTER.match(beside)
    )
    return " " + gap if was_apart and SPACED_LETTER.match(gap) else gap
