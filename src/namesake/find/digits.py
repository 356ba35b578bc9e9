"""Regular expressions for what is written with digits, in verbose syntax with set operations."""

from collections.abc import Iterable

import regex

from namesake.text.spans import Span

# Only Latin letters glue to digits: `3個` and `5кг` are a number and a word.
_LETTER = r"[\p{Latin}--[ºª]]"
_WORD = rf"[{_LETTER}\d_]"
_START = rf"(?<!{_WORD})"
_END = r"(?!\d|[.,]\d)"

_OCTET = r"(?: 25[0-5] | 2[0-4][0-9] | 1[0-9][0-9] | [1-9]?[0-9] )"
IPV4 = rf"{_OCTET} (?:\.{_OCTET}){{3}}"
_HEX = r"[0-9A-Fa-f]{1,4}"
_HEXES = rf"{_HEX} (?::{_HEX}){{0,6}}"
_IPV6 = rf"""(?:
    (?:{_HEX}:){{7}} {_HEX}
  | (?:{_HEXES})? :: (?:{_HEX}:){{0,5}} {IPV4}
  | (?=[A-Fa-f:]{{0,38}}[0-9]) (?: {_HEXES} :: (?:{_HEXES})? | :: {_HEXES} )
)"""
IP = rf"""(?:
    (?<!\d) {IPV4} (?![0-9]|\.[0-9]) (?: /[0-9]{{1,2}}(?!\d) | :[0-9]{{1,5}}(?!\d) )?
  | {_START} (?<!::) {_IPV6} (?!{_WORD}|\.\d|:[:\w]) (?: /[0-9]{{1,3}}(?!\d) )?
)"""

_SIXTY = r"[0-5０-５]\d"
TIME = rf"""(?<!\d) (?<!\d:) (?:
    \d{{1,2}} [:：]{_SIXTY} (?: [:：]{_SIXTY} (?:\.\d{{1,6}})? )? (?!\d|:\d)
  | {_START} (?:[01]?[0-9]|2[0-4]) h [0-5][0-9] (?!{_WORD})
)"""

_DOTTED_DATE = r"""(?: (?:0?[1-9]|[12][0-9]|3[01]) \. (?:0?[1-9]|1[0-2]) \. (?:1[0-9]|20)[0-9]{2}
  | (?:0[1-9]|[12][0-9]|3[01]) \. (?:0[1-9]|1[0-2]) \. [0-9]{2} )"""
_STAGE = r"(?: [-.]? (?:alpha|beta|rc|RC|dev|post|pre|SNAPSHOT) (?:\.?[0-9]++)? | [ab][0-9]++ )"
_BUILD = r"(?: \+[0-9A-Za-z]++ (?:\.[0-9A-Za-z]++)*+ )"
VERSION = rf"""(?<!\d) (?:
    {_START} [vV][0-9]++ (?:\.[0-9]++)++ (?:\.x)?
  | (?! [0-9]{{1,3}} (?:\.[0-9]{{3}})++ (?![0-9]|\.[0-9]) | {_DOTTED_DATE} (?![0-9]|\.[0-9]) )
    [0-9]++ (?:\.[0-9]++){{2,}}+ (?:\.x)?
  | [0-9]++ (?:\.[0-9]++)?+ \.x (?!{_WORD})
  | [0-9]++ \.[0-9]++ (?={_STAGE}(?!{_WORD}))
) (?: {_STAGE} (?!{_WORD}) )? {_BUILD}?"""

_TAIL = rf"(?: [.-]\d{_WORD}*+ (?<![\p{{Ll}}--[a-f]]\p{{Ll}}|\p{{Ll}}[\p{{Ll}}--[a-f]]) )*+"
IDENTIFIER = rf"""{_START} (?:
    [0-9A-Fa-f]{{8}} (?:-[0-9A-Fa-f]{{4}}){{3}} -[0-9A-Fa-f]{{12}} (?!{_WORD})
  | (?! (?:EUR|USD|GBP|CHF|JPY|CNY|RMB) \d )
    [{_LETTER}_]++ \d {_WORD}*+ (?<!{_START}_++\d++_*+) {_TAIL}                  # MP3, x86_64
  | [A-Z]++ -\d++ [A-Z]?+ (?!{_WORD}|,\d) {_TAIL}                                # UTF-8
  | (?! \d++ (?:x\d++)++ {_LETTER}*+ (?!{_WORD}) (?<!{_START}0x{_WORD}++)
      | \d++ [kcm]?m\d++ (?!{_WORD}) )                                           # not 640x480, 20m2
    \d++ [{_LETTER}_]++ \d {_WORD}*+ {_TAIL}                                     # 5a3f9c
  | (?: 0x[0-9A-Fa-f]++ | [2-4]D | [2-6]G | 2FA ) (?!{_WORD})
)"""

NUMBER = rf"""(?:
    [12][0-9]{{3}} - (?:0[1-9]|1[0-2]) - [0-3][0-9] {_END}
  | \d{{1,3}}+ (?: [\u00a0\u202f\u2009'’] \d{{3}} (?!\d) )++ (?: [.,]\d++ )*+
  | [０-９]{{1,3}}+ (?: ，[０-９]{{3}} (?!\d) )++ (?: ．[０-９]++ )?
  | \d++ (?: [.,٫٬]\d++ | (?<=[０-９])．[０-９]++ )*+
)"""

_FIRST_GROUP = regex.compile(r"[1-9][0-9]{0,2}")
_LATER_GROUP = regex.compile(r" [0-9]{3}([.,][0-9]+)?")


def join_digit_groups(line: str, spans: Iterable[Span]) -> list[Span]:
    """Sorted spans, with numbers that plain spaces group in threes (`12 500`) made one."""
    joined: list[Span] = []
    may_grow = False
    for span in spans:
        if span.label != "NUMBER":
            may_grow = False
        elif may_grow and (group := _LATER_GROUP.fullmatch(line, joined[-1].end, span.end)):
            joined[-1] = joined[-1]._replace(end=span.end)
            may_grow = not group[1]
            continue
        else:
            may_grow = bool(_FIRST_GROUP.fullmatch(line, span.start, span.end))
        joined.append(span)
    return joined
