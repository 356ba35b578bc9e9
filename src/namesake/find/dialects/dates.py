"""`strftime` formats, whose fields a language orders and spells as it likes."""

import re

FIELD = re.compile(r"%%|%[-_0^#]?[EO]?([A-Za-z])")
_LETTERS = {
    "year": "YyCGgDFxc",
    "month": "mbBhDFxc",
    "day": "dejDFxc",
    "hour": "HIklRTXrc",
    "minute": "MRTXrc",
    "second": "STXrc",
    "weekday": "aAuw",
    "week": "UVW",
    "fraction": "fLN",
    "zone": "zZ",
    "noon": "pPr",
}
SHOWS = {
    letter: {unit for unit, letters in _LETTERS.items() if letter in letters}
    for letter in "".join(_LETTERS.values())
}
# printf has these seldom or never.
_TELLING = re.compile(r"(?<![%\d])%[-_0^]?[EO]?[YyBbHIMmAa](?![A-Za-z0-9]{2}|[0-9d])")
_OTHER_DIRECTIVE = re.compile(r"%[0-9]*+[$(.\[{]|%[0-9A-F]{2}%")


def is_date_format(line: str) -> bool:
    if "%" not in line or not _TELLING.search(line) or _OTHER_DIRECTIVE.search(line):
        return False
    return all(letter in SHOWS for letter in FIELD.findall(line) if letter)
