"""Masks spelt as text, such as `X1`, for a back end that has no tokens for them."""

from collections.abc import Sequence
from itertools import count, islice

import regex

from namesake.protect.interface import Output
from namesake.protect.masks import GENERIC, mark
from namesake.text.spans import Marked, Span, between


def spell_masks(source: Marked, spelling: str, masks: Sequence[str] | None = None) -> str:
    """`spelling` has a `#` where a mask's number goes. For a translation, give its spelt `masks`."""
    text, *gaps = between(*source)
    for mask, gap in zip(spelt_masks(source, spelling) if masks is None else masks, gaps, strict=True):
        # A mask that touches a word or another mask would be read as a part of it.
        before = " " * (text[-1:].isalnum() or text.endswith(spelling[-1]))
        text += before + mask + " " * gap[:1].isalnum() + gap
    return text


def spelt_masks(source: Marked, spelling: str) -> list[str]:
    return [spelling.replace("#", number) for number in _numbers(source, spelling)]


def read_masks(answer: str, source: Marked, spelling: str, expected: bool = False) -> Output:
    """The translation of what `spell_masks` gave. A mask that comes out twice counts the first time.

    If masks are `expected`, they are sought even where the source has none.
    """
    index_of = {number: index for index, number in enumerate(_numbers(source, spelling))}
    # A mask that the source lacks is matched with none, unless its spelling may be a real number.
    own = {one[1] for one in _pattern(spelling).finditer(source.text)}
    is_distinct = bool(expected or index_of) and not spelling.replace("#", "0").isdecimal()
    found = [
        one
        for one in _pattern(spelling).finditer(answer)
        if one[1] in index_of or (is_distinct and one[1] not in own)
    ]
    matches = [index_of.pop(one[1], None) for one in found]
    return Output(mark(answer, [Span(*one.span(), "") for one in found], [GENERIC] * len(found)), matches)


def _numbers(source: Marked, spelling: str) -> list[str]:
    """For each mask, a number that the text around the masks does not already spell."""
    taken = {one[1] for one in _pattern(spelling).finditer(source.text)}
    return list(islice((str(number) for number in count(1) if str(number) not in taken), len(source.marks)))


def _pattern(spelling: str) -> regex.Pattern[str]:
    """Systems change a mask's case, and put spaces beside its brackets."""
    before, after = spelling.split("#")
    start = r"(?<![\p{Latin}\d])" if spelling[0].isalnum() or not before else ""
    end = r"(?!\d)" if spelling[-1].isdecimal() or not after else ""
    before = regex.escape(before) + (" ?" if before and not before[-1].isalnum() else "")
    after = (" ?" if after and not after[0].isalnum() else "") + regex.escape(after)
    return regex.compile(rf"{start}{before}([0-9]+){after}{end}", regex.IGNORECASE)
