"""The words that stand beside digits in a language: millions, months and times of day."""

import re
from collections.abc import Iterable
from functools import cache

import regex
from babel import Locale

from namesake.find.numbers import find_locale

# What CLDR's compact formats lack. `7割` and `7成` are 70 per cent.
_MORE_SCALES = {
    "en": {"hundred": 100, "millions": 10**6, "mn": 10**6, "billions": 10**9, "bn": 10**9, "tn": 10**12},
    "ja": {"割": 10, "百": 100, "千": 1000},
    "zh": {"成": 10, "百": 100, "千": 1000},
}
_MORE_MONTHS = {"en": {"sept": 9}}
_AFTER_NOON = ("pm", "afternoon1", "afternoon2", "evening1", "evening2", "night1")
_MORE_AFTER_NOON = {"de": ["abend", "nachmittag"], "en": ["tonight"], "zh": ["晚"]}
_WORD_END = r"(?:(?<=[\p{Han}\p{Hangul}])|(?![\p{Latin}\p{Cyrillic}\p{Greek}]))"

_HOUR_NAME = r"(?i:Uhr|h|heures?|horas?|uur|o['’]clock|val(?:and\p{L}+)?|GMT|UTC|BST|CES?T)"
HOUR_WORD = rf"(?:{_HOUR_NAME}{_WORD_END}|[時时点點시])"
HALF_DAY = r"(?i:(?P<half>[ap])(?:(?P<dot>\.)\s?)?m)(?!\p{L})"
PERCENT_WORD = re.compile(
    r"[%٪％﹪]|p[eo]r ?[cs]i?en|pro[czs]ent|pour ?cent|про[цс]ент|відсот|százalék|yüzde|τοις εκατό|phần trăm"
    r"|百分|パーセント|퍼센트|درصد|بالم[ئا]|مئوي|אחוז|प्रतिशत",
    re.IGNORECASE,
)


class Vocabulary:
    def __init__(self, locale: Locale | None) -> None:
        self.language = locale.language if locale else ""
        self.scales = (_scales(locale) if locale else {}) | _MORE_SCALES.get(self.language, {})
        self.months = (_months(locale) if locale else {}) | _MORE_MONTHS.get(self.language, {})
        self.month_first = bool(locale and locale.date_formats["short"].pattern.startswith("M"))
        short_date = locale.date_formats["short"].pattern if locale else ""
        self.date_order = "".join(dict.fromkeys(letter for letter in short_date if letter in "dMy"))
        self.scale = regex.compile(rf"(?i)[\s多余-]?({_any_of(self.scales)}){_WORD_END}")
        month = rf"(?<!\p{{L}})(?P<month>{_any_of(self.months)})(?!\p{{L}})"
        self.month = regex.compile(month)
        self.month_after = regex.compile(rf"(?i)(?:\p{{L}}{{1,2}}|\.)?\s?(?:of |de )?{month}")
        self.month_before = regex.compile(rf"(?i)(?<={month}\.?\s)")
        late = [*(_day_periods(locale) if locale else []), *_MORE_AFTER_NOON.get(self.language, [])]
        self.after_noon = regex.compile(rf"(?i){_any_of(late)}|(?<!\p{{L}})p\.?\s?m(?!\p{{L}})")


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(find_locale(language))


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def _scales(locale: Locale) -> dict[str, int]:
    """From compact formats such as `00 Mio'.'` for 10,000,000."""
    scales = {}
    for by_plural in locale.compact_decimal_formats.values():
        for by_size in by_plural.values():
            for size, form in by_size.items():
                if parts := regex.fullmatch(r"(0+)\s?([^0;]+)", form.pattern):
                    word = " ".join(parts[2].replace("'", "").rstrip(".").split()).casefold()
                    scales[word] = int(size) // 10 ** (len(parts[1]) - 1)
    return scales


def _months(locale: Locale) -> dict[str, int]:
    return {
        name.rstrip(".").casefold(): month
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in locale.months[context][width].items()
        if not name[0].isdecimal()
    }


def _day_periods(locale: Locale) -> list[str]:
    periods = (locale.day_periods[c][w] for c in ("format", "stand-alone") for w in ("wide", "abbreviated"))
    return [names[key] for names in periods for key in _AFTER_NOON if names.get(key, "PM") != "PM"]
