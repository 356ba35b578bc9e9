"""Numbers written out in words, by the spelling rules of CLDR."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache

import regex
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from namesake.find.numbers import find_locale
from namesake.text.scripts import ATTACHING

_LARGEST = 10**13
_SHORTEST_STEM = 3
_SHORTEST_WORD = 4
_LONGEST_ENDING = 3
_AND = r"(?:and|und|et|y|e|en)"
_JOINT = rf"[\s,-]{{0,2}}(?:{_AND}[\s-]?)?"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{ATTACHING}]]"
_ARABIC_ARTICLE = "ال"
_WORD = regex.compile(rf"(?:{_ARABIC_ARTICLE})?({_LETTER}+)", regex.V1)
_ENDINGS = {
    "de": r"(?:(?:jährig|monatig|wöchig|tägig|stündig|minütig|köpfig|stellig|prozentig|fach|mal)\p{L}*)?"
}
_WORDS_BEFORE = regex.compile(
    rf"(?<=(?:(\p{{L}}{{1,30}})\s)?(?<!\p{{L}})(?!{_AND}\b)(\p{{L}}{{1,30}})(-|\s|[\s-]{_AND}[\s-]))"
)
_WORDS_AFTER = regex.compile(rf"(-|\s|[\s-]{_AND}[\s-])(?!{_AND}\b)(\p{{L}}+)(?:\s(\p{{L}}+))?")


class NumberWords:
    def __init__(self, language: str) -> None:
        self._engine = RbnfEngine.for_language(language)
        self._ending = _ENDINGS.get(language.partition("_")[0], "")
        self._forms = lru_cache(maxsize=1024)(self._all_spellings)
        self._pattern = lru_cache(maxsize=1024)(self._compile)
        # The last word of each: `hundred` is 100. Taken downwards, so that French `dix` is 10 and not 90.
        self._values = {
            spelling.split()[-1]: value
            for value in (10**12, 10**9, 10**6, 1000, 100, *range(90, 19, -10), *range(19, -1, -1))
            for spelling in self._spellings(Decimal(value), FormatPurpose.CARDINAL)
        }
        halves = (spelling.split() for spelling in self._spellings(Decimal("2.5"), FormatPurpose.CARDINAL))
        self._has_proclitics = language[:2] in ("ar", "he")
        self.has_ordinals = bool(self._spellings(Decimal(3), FormatPurpose.ORDINAL))
        self._points = {words[1] for words in halves if len(words) == 3}

    def find(self, value: Decimal, text: str) -> Iterator[tuple[int, int]]:
        """Where case-folded text spells the value, other than as a part of a longer number."""
        forms = self._forms(value) if value < _LARGEST else []
        # Compiling takes milliseconds, and most values that are sought are not there.
        if any(all(word in text for word in words) for words in forms):
            for match in self._pattern(value).finditer(text):
                if not (self._continues(value, text, match) or self._goes_on(value, text, match.end())):
                    yield match.span()

    def has_stem(self, value: int, text: str, compounds: bool) -> bool:
        """Whether a word of case-folded text begins as the value's name does, and is no other number."""
        forms = {words[0] for words in self._forms(Decimal(value)) if len(words) == 1}
        bare = {form.removeprefix(_ARABIC_ARTICLE) for form in forms}
        stems = {form[: max(len(form) - 2, _SHORTEST_STEM)] for form in bare if len(form) >= _SHORTEST_STEM}
        if self._has_proclitics and any(stem in text for stem in stems):
            return True
        others = [name for name, other in self._values.items() if other >= 10 and other != value]
        for word in _WORD.findall(text):
            stem = next((stem for stem in stems if word.startswith(stem)), None)
            if not stem or len(word) < _SHORTEST_WORD or word in forms or word in self._values:
                continue
            is_short = len(word) - len(stem) <= _LONGEST_ENDING
            if (compounds or is_short) and not any(name in word for name in others if len(name) > 3):
                return True
        return False

    def has_root(self, value: int, text: str) -> bool:
        """Whether a longer word begins with the first letters of the value's name, whatever their accents."""
        forms = (_bare(words[0]) for words in self._forms(Decimal(value)) if len(words) == 1)
        roots = tuple(form[:_SHORTEST_STEM] for form in forms if len(form) >= _SHORTEST_STEM)
        return any(
            word.startswith(roots) and len(word) > _SHORTEST_WORD for word in _WORD.findall(_bare(text))
        )

    def _spellings(self, value: Decimal, purpose: FormatPurpose) -> set[str]:
        try:
            result = self._engine.format_number(int(value) if value == int(value) else value, purpose)
        except (RbnfError, ValueError):
            return set()
        texts = (text.replace("\u00ad", "").replace("-", " ") for text in result.text_by_ruleset.values())
        return {text.casefold() for text in texts if text.strip() and not regex.search(r"\d", text)}

    def _all_spellings(self, value: Decimal) -> list[list[str]]:
        """The words of each spelling, the longest spelling first."""
        spellings = self._spellings(value, FormatPurpose.CARDINAL)
        if value == int(value):
            spellings |= self._spellings(value, FormatPurpose.ORDINAL)
            spellings |= self._spellings(value, FormatPurpose.YEAR)
        if value in (100, 1000, 10**6, 10**9):  # a hundred, hundert
            ones = self._spellings(Decimal(1), FormatPurpose.CARDINAL)
            spellings |= {
                s.removeprefix(one).strip() for s in spellings for one in ones if len(s) > len(one) + 3
            }
        return [spelling.split() for spelling in sorted(spellings, key=len, reverse=True)]

    def _compile(self, value: Decimal) -> regex.Pattern[str]:
        forms = (_JOINT.join(map(regex.escape, words)) for words in self._forms(value))
        return regex.compile(rf"(?<!{_LETTER})(?:{'|'.join(forms)}){self._ending}(?!{_LETTER})", regex.V1)

    def _continues(self, value: Decimal, text: str, match: regex.Match[str]) -> bool:
        """The `two` of `twenty-two` or `one point two`; the `hundred` of `two hundred`."""
        if match.start() and _is_numeral(text[match.start() - 1]):
            return True
        before = _WORDS_BEFORE.match(text, match.start())
        if not before:
            return False
        if before[2] in self._points:
            return before[1] in self._values
        previous = self._values.get(before[2])
        first = self._values.get(match[0].split()[0], 0)
        return previous is not None and _combine(previous, before[3], first if first >= 100 else value)

    def _goes_on(self, value: Decimal, text: str, end: int) -> bool:
        """The `two` of `two hundred` or `two point five`; the `twenty` of `twenty-two`."""
        if end < len(text) and _is_numeral(text[end]):
            return True
        after = _WORDS_AFTER.match(text, end)
        if not after:
            return False
        if after[2] in self._points:
            return after[3] in self._values
        following = self._values.get(after[2])
        return following is not None and _combine(value, after[1], following)


@cache
def number_words(language: str) -> NumberWords | None:
    """None for a language that has no spelling rules."""
    locale = find_locale(language)
    supported = RbnfEngine.get_supported_languages()
    names = [str(locale), locale.language] if locale else []
    return next((NumberWords(name) for name in names if name in supported), None)


def _bare(text: str) -> str:
    return regex.sub(r"[\p{Mn}'’ʼ]", "", unicodedata.normalize("NFD", text))


def _is_numeral(character: str) -> bool:
    return character in "两兩" or unicodedata.numeric(character, None) is not None


def _combine(first: Decimal | int, joint: str, second: Decimal | int) -> bool:
    """Whether two number words side by side are one number."""
    if first == 1 and second < 100:
        return False  # one-third
    if joint == "-" or (joint.isspace() and second >= 100):
        return True
    return first >= 20 and any(first % place == 0 and second < place for place in (10, 100, 1000, 10**6))
