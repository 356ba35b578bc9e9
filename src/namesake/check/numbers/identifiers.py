"""Identifiers that are spelt otherwise and mean the same, as `RFC4180` and `RFC 4180` do."""

import re
from collections.abc import Iterator

import regex

from namesake.find.numbers import plain_digits
from namesake.text.spans import Span

_JOINT = r"[\s._/()\u2010-\u2015-]{0,2}"
_LONGEST = 80
_WORD_AND_DIGITS = regex.compile(
    r"(\p{Lu}?\p{Ll}{3,}|\p{Lu}{5,}|[vV](?=\d))(\d{1,2}|(?<=^.)[\d.]+)"
).fullmatch
_FOREIGN_BEFORE = regex.compile(r"(?V1)(?<=[[\p{L}\p{M}]--\p{Latin}][\s-]?)").match
_FOREIGN_AFTER = regex.compile(r"(?V1)\.?[\p{L}--\p{Latin}]").match
# These are short for words: `3D`, `2FA`, `Q1`, `WW2`.
_ABBREVIATION = re.compile(r"[2-4][Dd]|2FA|[QH][1-4]|WW[12]").fullmatch


def respellings(text: str, line: str) -> Iterator[Span]:
    """Where the line has the same letters and digits, in any case and with any spaces or dashes."""
    parts = re.findall(r"[^\W_]", text)
    squeezed = "".join(parts).lower()
    plain = plain_digits(line)
    if not 2 <= len(parts) <= _LONGEST or len(plain) != len(line):
        return
    # Compiling costs more than this test.
    if squeezed not in "".join(re.findall(r"[^\W_]+", plain)).lower():
        return
    plus = r"\+\s?" if text.startswith("+") else r"(?<!\+)" if squeezed.isdecimal() else ""
    # An ending may follow, as in `MP3s`.
    expression = (
        rf"(?<![0-9A-Za-z]){plus}\(?{_JOINT.join(map(re.escape, parts))}(?![0-9]|[.,][0-9]|(?-i:[A-Z]))"
    )
    for match in re.finditer(expression, plain, re.IGNORECASE):
        # Other letters must not regroup digits: `v1.12` is not `v11.2`.
        if squeezed.isdecimal() or len(parts) > 14 or _digit_runs(match[0]) == _digit_runs(text):
            yield Span(*match.span(), "IDENTIFIER")


def _digit_runs(text: str) -> list[str]:
    return re.findall("[0-9]+", text)


def numbered_word(text: str) -> tuple[str, str] | None:
    """The word and the digits of `Preset1` or `v2`. A translator translates the word."""
    match = _WORD_AND_DIGITS(text)
    return (match[1], match[2]) if match else None


def is_transliterated(text: str, number: Span, line: str) -> bool:
    """Whether the number has the identifier's digits, beside letters of another script: `УТФ-8`."""
    same_digits = _digit_runs(plain_digits(number.text(line))) == _digit_runs(text)
    return same_digits and bool(_FOREIGN_BEFORE(line, number.start) or _FOREIGN_AFTER(line, number.end))


def is_abbreviation(text: str) -> bool:
    return bool(_ABBREVIATION(text))
