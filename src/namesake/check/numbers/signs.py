"""Whether a number is negative. A dash has many uses, so the answer may be left open."""

import regex

from namesake.text.spans import Span

# The signs that a number may have. Two numbers agree if they share one.
Signs = tuple[str, ...]
POSITIVE: Signs = ("+",)
NEGATIVE: Signs = ("-",)
EITHER: Signs = ("+", "-")

_MINUS_WORD = r"""(?i: (?<!\p{Latin}) (?: m[ií]i?nus | negati\p{L}{1,4} | moins | menos? | min | eksi )
  | м[иі]нус | マイナス | [负負] | 零下 | 氷点下 | 마이너스 | 영하 | سالب | ناقص )"""
_CURRENCY = r"(?: [A-Z]{0,3}\p{Sc} | [A-Z]{3} )"
_PLAIN_SIGN = regex.compile(r"(?<=(?<![^\s(\[{（])[-−])")
_SIGN_IN_WORDS = regex.compile(
    rf"(?<= (?: [\p{{Pd}}−▲△] | {_MINUS_WORD} (?:\s(?:von|of|de))? ) \s? (?:{_CURRENCY}\s?)? )", regex.VERBOSE
)
_BELOW_ZERO = regex.compile(
    r"(?i)[^\d.,;]{0,20}?(?:below|unter (?:null|dem)|sous zéro|bajo cero|minusgrad|grad minus|мороза)"
)
_AFTER_NUMBER = regex.compile(r"(?<=\d(?:\s?(?P<unit>[^\s\d,;:]{1,10}))?\s{1,3}[-−])")


def signs(line: str, span: Span) -> Signs:
    if span.label != "NUMBER":
        return EITHER
    if _PLAIN_SIGN.match(line, span.start):
        return EITHER if _ends_a_range(line, span) else NEGATIVE
    return EITHER if may_be_negative(line, span.start, span.end) else POSITIVE


def may_be_negative(line: str, start: int, end: int) -> bool:
    """As in `minus 5`, `-$5`, `– 5` and `five degrees below zero`."""
    return bool(_SIGN_IN_WORDS.match(line, start) or _BELOW_ZERO.match(line, end))


def _ends_a_range(line: str, span: Span) -> bool:
    """As in `10 -20` and `10 km -20 km`."""
    first = _AFTER_NUMBER.match(line, span.start)
    return first is not None and line[span.end : span.end + 11].lstrip().startswith(first["unit"] or "")
