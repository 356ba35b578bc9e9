"""What a language calls units, currencies and scales. Nearly all of it is CLDR's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

from babel import Locale

from namesake.find.numbers import find_locale
from namesake.find.values.lexicon import Form, Lexicon
from namesake.find.values.units import DEGREES, PERCENT, UNITS

_DOLLARS = "USD CAD AUD NZD HKD SGD TWD"
_PESOS = "MXN ARS CLP COP PHP"
# Currencies that share a word, as the dollars do.
_SHARING = "GBP EGP, CHF XOF, SEK NOK DKK ISK CZK, INR PKR, RUB BYN"
_ALONE = "EUR JPY CNY KRW PLN HUF RON BGN TRY UAH BRL ILS ZAR THB VND IDR"
_FAMILIES = [_DOLLARS, _PESOS, *_SHARING.split(", "), *_ALONE.split()]
_CURRENCY_SIGNS = {
    "$ ＄": f"{_DOLLARS} {_PESOS} BRL",
    "US$ $US U.S.$": "USD",
    "€": "EUR",
    "£ ￡": "GBP EGP",
    "¥ ￥": "JPY CNY",
    "RMB": "CNY",
    "₽": "RUB",
    "₺ TL": "TRY",
    "₴": "UAH",
    "฿": "THB",
    "zł": "PLN",
    "Kč": "CZK",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR",
}
# What CLDR lacks.
_MORE_UNITS = {
    "ar": {PERCENT: "في المائة, في المئة, بالمئة"},
    "de": {"speed-kilometer-per-hour": "Stundenkilometer", "mass-kilogram": "Kilo", "digital-byte": "Bytes"},
    "en": {
        PERCENT: "per cent, pct, percentage",
        DEGREES: "degree, degrees",
        "area-square-meter": "sq m, sq. m",
        "area-square-kilometer": "sq. km",
        "mass-kilogram": "kilo, kilos",
        "mass-tonne": "ton, tons",
        "CNY": "renminbi",
    },
    "fr": {
        PERCENT: "pourcent",
        "mass-kilogram": "kilos",
        "digital-kilobyte": "Ko, Kio",
        "digital-megabyte": "Mio",
        "digital-gigabyte": "Gio",
    },
    "ja": {"USD": "ドル", "GBP": "ポンド", "CNY": "元", "length-kilometer": "キロ", "mass-kilogram": "キロ"},
    "lt": {PERCENT: "proc"},
    "pl": {PERCENT: "proc"},
    "ru": {"RUB": "руб", "USD": "долл", "digital-kilobyte": "кб", "digital-megabyte": "мб"},
    "zh": {
        PERCENT: "个百分点",
        DEGREES: "度",
        "length-kilometer": "千米",
        "mass-kilogram": "公斤, 千克",
        "area-square-meter": "平米",
        "CNY": "元",
        "USD": "美金",
    },
}
_HAN_SCALES = {"百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_MORE_SCALES = {
    "de": {"Mill": 10**6, "Mia": 10**9, "Tsd": 1000},
    "en": {
        "hundred": 100,
        "lakh": 10**5,
        "crore": 10**7,
        "mn": 10**6,
        "mln": 10**6,
        "bn": 10**9,
        "bln": 10**9,
        "tn": 10**12,
        "trn": 10**12,
    },
    "fr": {"Mds": 10**9},
    "ja": _HAN_SCALES,
    "zh": _HAN_SCALES,
}
# Seven tenths are `7割` or `7成`, and `5조` may be Article 5.
_UNSURE_SCALES = {"割": 10, "成": 10, "조": 10**12, "k": 1000, "K": 1000, "m": 10**6, "M": 10**6}
# Names that are other words too, in some language: `3 Knoten` may be nodes, and `5 livres` books.
_ALSO_WORDS = {
    *("in", "mi", "ha", "st", "a", "A", "B", "J", "Pa", "Ah", "bar", "日", "分", "度", "周"),
    *("livre", "livres", "peso", "yeni", "çin", "jen", "juan"),
}
_ALSO_THINGS = ("speed-knot", "pressure-bar", "mass-stone", "energy-joule", "pressure-pascal")
_WORD = re.compile(r"[^\s-]+")


class Names:
    """`units` has currencies too, by their ISO codes. The meaning of a scale is its factor, in digits."""

    def __init__(self, locale: Locale | None) -> None:
        self.locale = locale
        self.units, self.scales = Lexicon(), Lexicon()
        # Where text runs from right to left, writers type the sign on either side.
        signs = "%٪" if locale and locale.text_direction == "rtl" else ""
        self.prefixes = dict.fromkeys(["百分之", *signs], frozenset([PERCENT]))
        self._abbreviations = {"mill", "mia", "tsd", "mln", "mlrd", "млн", "млрд"}
        self._add_symbols()
        for word, factor in _UNSURE_SCALES.items():
            self.scales.add(word, str(factor), "guess")
        if locale:
            self._add_units(locale)
            self._add_currencies(locale)
            self._add_scales(locale)
        if locale and locale.language == "en":
            self._add_units(Locale("en") if locale.territory not in (None, "US") else Locale("en", "GB"))
        self.units.finish()
        self.scales.finish()
        self.prefix_ends = frozenset(prefix[-1] for prefix in self.prefixes)

    def abbreviates(self, scale: str) -> bool:
        """Whether a scale word is written with a full stop."""
        return scale.lower() in self._abbreviations

    def _add_symbols(self) -> None:
        for unit, (_, _, symbols) in UNITS.items():
            # Many languages borrow the English name.
            self.units.add(unit.partition("-")[2], unit, "guess")
            for symbol in symbols:
                self.units.add(symbol, unit, "guess" if symbol in _ALSO_WORDS else "symbol")
        self.units.add("'", "length-foot", "guess")
        self.units.add('"', "length-inch", "guess")
        for signs, codes in _CURRENCY_SIGNS.items():
            for sign in signs.split():
                for code in codes.split():
                    self._add_sign(sign, code)
        for code in " ".join(_FAMILIES).split():
            self._add_sign(code, code)
            self._add_sign(Locale("en").currency_symbols.get(code, code), code)

    def _add_sign(self, sign: str, code: str) -> None:
        self.units.add(sign, code, "guess" if sign.isalpha() and len(sign) == 1 else "symbol")
        if len(sign) > 2 or not sign.isalpha():
            self.prefixes[sign] = self.prefixes.get(sign, frozenset()) | {code}

    def _add_units(self, locale: Locale) -> None:
        for unit in UNITS:
            for length, forms in unit_patterns(locale, unit).items():
                for pattern in {pattern for count, pattern in forms.items() if count != "per"}:
                    before, number, after = (part.strip() for part in pattern.partition("{0}"))
                    if number and after:
                        name = after.rstrip(".")
                        is_unsure = before or unit in _ALSO_THINGS
                        self.units.add(name, unit, "guess" if is_unsure else _form(name, length))
                    elif number and unit == PERCENT:
                        self.prefixes[before] = self.prefixes[before.title()] = frozenset([unit])
        for unit, more in _MORE_UNITS.get(locale.language, {}).items():
            for name in more.split(", "):
                self.units.add(name, unit, _form(name, "long"))

    def _add_currencies(self, locale: Locale) -> None:
        for family in map(str.split, _FAMILIES):
            names = {code: currency_names(locale, code) for code in family}
            for code in family:
                self._add_sign(locale.currency_symbols.get(code, code).rstrip("."), code)
                for name in names[code].values():
                    self.units.add(name.replace("-", " "), code, "word")
            for word in _common_nouns(names):
                for code in family:
                    # The shortest word of a name may be the `new` of `Israeli new shekel`.
                    is_sure = len(family) > 1 or code in ("EUR", "JPY", "CNY")
                    self.units.add(word, code, _form(word, "long") if is_sure else "guess")

    def _add_scales(self, locale: Locale) -> None:
        words = {word: factor for _, _, word, factor in scale_words(locale)}
        for word, factor in (words | _MORE_SCALES.get(locale.language, {})).items():
            name = word.strip().rstrip(".")
            if word.endswith("."):
                self._abbreviations.add(name.lower())
            if name not in _UNSURE_SCALES:
                form: Form = "word" if name[1:] == name[1:].lower() else "symbol"  # Catalan `kM` is no `km`.
                self.scales.add(name, str(factor), "guess" if len(name) == 1 and name.isascii() else form)
        if locale.language == "en":
            self.scales.add("b", str(10**9), "guess")


@cache
def names(language: str) -> Names:
    return Names(find_locale(language))


def unit_patterns(locale: Locale, unit: str) -> Mapping[str, Mapping[str, str]]:
    """Patterns such as `{0} miles`, by length and then by plural category."""
    return locale._data["unit_patterns"].get(unit, {})


def currency_names(locale: Locale, code: str) -> dict[str, str]:
    """By plural category."""
    return {"other": locale.currencies.get(code, code), **locale._data["currency_names_plural"].get(code, {})}


def scale_words(locale: Locale) -> Iterator[tuple[str, str, str, int]]:
    """The length, plural category, word and factor of formats such as `00 Mio'.'`. A word keeps its space."""
    for length, by_count in locale.compact_decimal_formats.items():
        for count, by_size in by_count.items():
            for size, form in by_size.items():
                if parts := re.fullmatch(r"(0+)([^0;]+)", form.pattern):
                    yield length, count, parts[2].replace("'", ""), int(size) // 10 ** (len(parts[1]) - 1)


def _form(name: str, length: str) -> Form:
    if name in _ALSO_WORDS or length == "narrow" or (length == "short" and len(name) <= 1 and name.isascii()):
        return "guess"
    if not any(map(str.isalpha, name)):
        return "symbol" if name[:1] in "°%٪" else "guess"  # `#` for pounds, `′` for feet
    return "word" if length == "long" or len(name) > 4 else "symbol"


def _common_nouns(names: dict[str, dict[str, str]]) -> set[str]:
    """The `dollars` of `US dollars`: the words that a family shares, or the shortest of a lone currency's."""
    words = [
        {word.lower() for name in own.values() for word in _WORD.findall(name)} for own in names.values()
    ]
    if len(words) == 1:
        shortest = (min(_WORD.findall(name), key=len) for own in names.values() for name in own.values())
        return {word for word in shortest if len(word) > 2}
    shared = [
        word
        for word, count in Counter(word for own in words for word in own).items()
        if count >= min(len(words), 3)
    ]
    nouns = {word for word in shared if len(word) > 3}
    # Other forms of the same noun, which only one currency happens to have.
    return nouns | {w for own in words for w in own if any(w[:4] == noun[:4] for noun in nouns)}
