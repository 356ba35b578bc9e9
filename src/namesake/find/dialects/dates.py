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
_LIKELY = re.compile(r"%-?[eRDFklZ]")
_ONLY_FIELDS = re.compile(r"(?:%[-_0^]?[A-Za-z]|[^\w%])++")
_OTHER_DIRECTIVE = re.compile(r"%[0-9]*+[$(.\[{]|%[0-9A-F]{2}%")


def is_date_format(line: str, translation: str = "") -> bool:
    """Fields that printf has too, as in `%x %X`, count if the line has no word and its translation is one."""
    if "%" not in line or _OTHER_DIRECTIVE.search(line):
        return False
    if not _TELLING.search(line):
        is_likely = _LIKELY.search(line) or (translation and is_date_format(translation))
        if not (is_likely and _ONLY_FIELDS.fullmatch(line)):
            return False
    return all(letter in SHOWS for letter in FIELD.findall(line) if letter)
