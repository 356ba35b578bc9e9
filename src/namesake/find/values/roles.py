"""Whether the dots and commas of a number are those of a quantity."""

import re
from typing import Literal

import regex

from namesake.find.numbers import find_locale
from namesake.find.values.quantities import Quantity

# A program reads `code`, and a `label` names something, as a version does. Only a quantity is localised.
Role = Literal["quantity", "code", "label", "unclear"]

_NEARBY = 60
_CAPITALISE_NOUNS = ("de", "lb", "gsw")

# Before a number with a dot.
_NUMBERED = regex.compile(
    r"""(?ix)
    v | ver | vers\. | versi[oó]\p{L}* | vers[ãa]o | wersj\p{L}+ | верси\p{L}+ | sürüm | 版本
    | バージョン | 버전 | release | build | revision | update | patch | firmware | kernel | api
    | sdk | § | № | sections? | chapters? | clause | paragraph | article | figure | fig | table
    | step | item | rule | appendix | abschnitte?s? | kapitels? | absatz | artikel | ziffer
    | abbildung | abb | tabelle | schritt | nr | raum | chapitre | tableau | cap[ií]tulo | capitolo
    | secci[oó]n | sezione | раздел\p{L}* | глав\p{L} | пункт\p{L}* | python | java | perl | ruby
    | php | node | django | linux | ubuntu | debian | android | windows | git | firefox | chrome
    | gtk | qt | gnome | bluetooth | web | industrie | industry"""
).fullmatch
# Before numbers that commas may part.
_LISTED = regex.compile(
    r"""(?ix)
    ports? | pages | pp | lines | rows | columns | ids | items | numbers | steps | chapters | verses
    | seiten | zeilen | spalten | nummern | kapitel | schritte | kanäle | lignes | colonnes
    | numéros | puertos | p[aá]ginas | líneas | porte | pagine | righe | porty | strony | порты
    | страниц\p{L}* | строк\p{L}*"""
).fullmatch
# Capitalised words that an amount follows.
_MEASURED = regex.compile(
    r"""(?ix)
    \p{L}*(?: wert | stärke | faktor | note | summe | betrag | preis | zahl | schnitt | quote | höhe
    | größe | länge | breite | gewicht | saldo | gesamt ) | magnitude | rund | etwa | fast | knapp
    | über | nur | gut | mit | von | bei | um | auf | insgesamt | mindestens | weitere | die | about
    | around | some | over | nearly | almost | only | another | just | roughly | approximately
    | total | average | value | price | factor | the | an? | of"""
).fullmatch
_WORD_BEFORE = regex.compile(
    r"(?r)(?:(?P<article>\p{L}+)\s)?(?P<word>[\p{L}§№][\p{L}\p{M}+#]*)[.:]?\s?"
).match
_PLURAL_ARTICLES = ("the", "les", "los", "las", "os")
_NOUN_AFTER = regex.compile(r"[ -]\p{Lu}").match
_CALL = regex.compile(r"(?r)(?:[A-Za-z_][(\[]|\[)[\w\s,.'\"=+*/-]*").match
_CALL_END = regex.compile(r"[\w\s,.'\"=+*/-]*+[)\]]").match
_FIELD_BEFORE = regex.compile(r"(?<=[\p{Latin}\p{Cyrillic}\"'\d][,;]|[A-Za-z_]=)").match
_FIELD_AFTER = regex.compile(r"[,;][\p{Latin}\p{Cyrillic}\"]").match
_SECTION = regex.compile(r"\d{1,2}\.\d{1,2}\.\s*\p{L}").match  # As in `2.1. Scope`.
_POINT = re.compile(r"\(\d+,\d+\)").match
_ZEROS_ONLY = re.compile(r"[1-9][0-9]{1,2}[.,]000").fullmatch
_DEGREES = r"[-−+]?(?:1[0-7][0-9]|[1-9]?[0-9])\.[0-9]{3,}"
_COORDINATES = re.compile(rf"(?<![\d.,])(?<!\d, ){_DEGREES}(?:[,;] ?| / | ){_DEGREES}(?![.,]? ?\d)")
_COMPASS = re.compile(r" ?(?:° ?[NSEWO]|[NSEW])\b").match
_PRIVATE_NETWORK = re.compile(r"192\.168|169\.254").fullmatch
_OCTETS = re.compile(
    r"(?:1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])(?:\.(?:1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])){1,2}"
).fullmatch
_NETWORK_WORD = re.compile(r"(?i)\bIP(?:v4)?\b|ad+ress|subnet|netmask|netzmaske|адрес")
_MAYBE_NETWORK_WORD = re.compile(r"(?i)netz|network|réseau|gateway|router|server|\bhost|präfix|prefix")
_PLACE_WORD = re.compile(r"(?i)[ck]oord|latitud|longitud|breitengrad|längengrad|\bGPS\b|координат")
_CLOCK = re.compile(
    r"(?:[01]?[0-9]|2[0-4])\.[0-5][0-9] ?(?:[ap]\.?m\b|Uhr|o['’]clock|GMT|BST|UTC|CES?T)"
).match


def role(line: str, one: Quantity, language: str) -> Role:
    """`line` is `readable`."""
    start, end, _ = one.number
    text, first = line[start:end], max(start - _NEARBY, 0)
    dotted = "." in text and "," not in text
    if _CLOCK(line, start) or (dotted and _COMPASS(line, end)):
        return "label"
    if _SECTION(line, start) and not line[:start].strip():
        return "label"
    if any(name and name.form != "guess" for name in (one.unit, one.scale)):
        return "quantity"
    if _is_code(line, one, first):
        return "code"
    if one.range_end and any(
        name and name.form != "guess" for name in (one.range_end.unit, one.range_end.scale)
    ):
        return "quantity"
    if _POINT(line, max(start - 1, 0)) and _ascends(text.split(",")):
        return "unclear"
    if _ZEROS_ONLY(text) and one.value is not None and one.value < 1000:
        return "unclear"  # English `100.000`: more likely a slip than three decimal places.
    locale = find_locale(language)
    capitalises_nouns = bool(locale and locale.language in _CAPITALISE_NOUNS)
    counts_a_noun = capitalises_nouns and bool(_NOUN_AFTER(line, end))
    if dotted and not counts_a_noun and _is_address(line, text, start, end):
        return "code"
    if not counts_a_noun and _OCTETS(text) and _MAYBE_NETWORK_WORD.search(line, first, end + _NEARBY):
        return "unclear"
    # The second of `versions 2.1 and 2.2` is what the first is.
    opening = one.range_start or one
    before = _WORD_BEFORE(line, max(opening.whole.start - _NEARBY, 0), opening.whole.start)
    if not before or ("." in text and "," in text) or text.isdecimal():
        return "quantity"
    word = before["word"]
    if dotted and (_NUMBERED(word) or (word[1:] != word[1:].lower() and not counts_a_noun)):
        return "label"  # Also `iOS 12.1` and `USB 3.0`.
    if "," in text and _LISTED(word):
        return "unclear"
    if counts_a_noun or text.endswith("000") or _MEASURED(word) or before[0].rstrip()[-1] in ".:":
        return "quantity"
    if dotted:
        return "unclear" if word[0].isupper() and text.count(".") == 1 else "quantity"
    is_noun = word[0].isupper() if capitalises_nouns else word[-1] == "s"
    names_several = is_noun and (capitalises_nouns or (before["article"] or "").lower() in _PLURAL_ARTICLES)
    return "unclear" if names_several and _ascends(text.split(",")) else "quantity"


def _is_code(line: str, one: Quantity, first: int) -> bool:
    """An argument, as in `range(1,10)`, or a field, as in `Meier,12,500`."""
    start, end = one.whole.start, one.number.end
    if _FIELD_BEFORE(line, start) or _FIELD_AFTER(line, end):
        return True
    return bool(_CALL_END(line, end, end + _NEARBY) and _CALL(line, first, start))


def _is_address(line: str, text: str, start: int, end: int) -> bool:
    """A part of an IP address, or a latitude or longitude."""
    first, last = max(start - _NEARBY, 0), end + _NEARBY
    if _PRIVATE_NETWORK(text) or (_OCTETS(text) and _NETWORK_WORD.search(line, first, last)):
        return True
    if re.fullmatch(_DEGREES, text) and _PLACE_WORD.search(line, first, last):
        return True
    pairs = (pair for pair in _COORDINATES.finditer(line, first, last) if pair.start() <= start < pair.end())
    return any(not all(part.endswith("00") for part in re.findall(r"\.\d+", pair[0])) for pair in pairs)


def _ascends(parts: list[str]) -> bool:
    """Lists mostly do, and their items have no leading zero."""
    if not all(part.isdecimal() and part[0] != "0" for part in parts):
        return False
    return parts == sorted(parts, key=lambda part: (len(part), part))
