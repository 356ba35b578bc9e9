"""Whether a word of a text is a form of a term's word, by simplemma's dictionaries of lemmas."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache

import regex
from rapidfuzz.distance import Prefix

from namesake.text.languages import base_language
from namesake.text.scripts import ATTACHING

# A letter of a script whose words stand apart. Terms in other scripts match as they are written.
LETTER = rf"[[\p{{L}}\p{{M}}]--[{ATTACHING}]]"

_DICTIONARIES = dict.fromkeys(("bs", "hr", "sr"), "hbs") | {"fil": "tl"}
# What a word that the dictionary lacks may end in. Other languages may have any three letters.
_ENDINGS = {
    "en": "s|es|d|ed",
    "de": "s|n|e[mnrs]?|ern",
    **dict.fromkeys(("fr", "es", "pt", "ca", "nl"), "s|x|e[ns]?"),
    **dict.fromkeys(("tr", "az", "fi", "et", "hu", "eu"), ".{1,8}"),
}
_LONGEST_ENDING = 8
_SHORTEST_STEM = 4
_COMPOUNDING = ("de", "nl", "af", "lb", "sv", "da", "nb", "nn", "is", "fi", "et", "hu")
_LINKS = ("", "s", "n", "e", "es", "en", "er")
_LONGEST_COMPOUND = 60
# Articles, conjunctions and prepositions that are written as one word with the next.
_PROCLITICS = {"ar": "[وف]?(?:[بك]?ال|لل|[بكل])?", "he": "ו?ש?[בכלמ]?ה?"}
# Where English puts one noun before another, these make an adjective of it: `языковой фильтр`.
_ADJECTIVES = {"ru": "(?:ов|ев|н|ск)[ыои]й", "uk": "(?:ов|ев|н|ськ)ий", "pl": "(?:owy|ny|ski)"}
_REMEMBERED = 20_000


@cache
def inflection_of(language: str) -> "Inflection":
    return Inflection(base_language(language))


class Inflection:
    """A stemmer would be lighter, but takes `Drucker`, `drucken` and `drücken` for one word."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._ending = regex.compile(_ENDINGS.get(language, ".{1,3}"))
        self._readings = lru_cache(_REMEMBERED)(self._look_up)
        self.renders = lru_cache(_REMEMBERED)(self._renders)

    @cached_property
    def _lemma(self) -> Callable[[str], str | None] | None:
        """Takes up to a second, so it waits for the first word that needs it."""
        from simplemma.strategies import DictionaryLookupStrategy
        from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code = _DICTIONARIES.get(self._language, self._language)
        lookup = DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)
        return (lambda word: lookup.exact_lemma(word, code)) if code in SUPPORTED_LANGUAGES else None

    @property
    def has_dictionary(self) -> bool:
        return self._lemma is not None

    def lemma(self, spelling: str) -> str | None:
        """Of a word in just this case."""
        return self._lemma(spelling) if self._lemma else None

    def term_keys(self, base: str) -> set[str]:
        """A form of `base` has one of these among its `text_keys`."""
        base = _undotted(base)
        return {key.casefold() for key in (base, base[:-1], *self._readings(base).values())}

    def text_keys(self, word: str) -> set[str]:
        word = _undotted(word)
        lemmas = self._readings(word).values()
        stems = () if lemmas else (word[:-cut] for cut in range(1, _LONGEST_ENDING + 1))
        return {key.casefold() for key in (word, *lemmas, *stems) if key}

    def is_form(self, word: str, base: str, *, name: bool = False) -> bool:
        """Whether `word` is `base`, in any case or inflected. It errs towards no.

        A `name`, like an acronym, keeps its spelling wherever another would be a common word.
        """
        word, base = _undotted(word), _undotted(base)
        if word in (base, base.upper()):
            return True
        readings = self._readings(word)
        fixed = (name and not base.islower()) or base[1:] != base[1:].lower()
        spelling, lemma = next(iter(self._readings(base).items()), (None, None))
        if word.casefold() == base.casefold():
            if fixed:
                return word.lower() not in readings
            # `May` is not `may`, and German's `Weg` is not `weg`.
            return not (readings and spelling) or spelling in readings
        if not self._lemma or (fixed and not word.startswith(base)):
            return False
        if not readings:
            return self._has_ending(word, base)
        # A term that is itself inflected, as `Daten` is, does not stand for its lemma, `Datum`.
        return any(own in (spelling or base, lemma) and form != own for form, own in readings.items())

    def _renders(self, word: str, base: str) -> bool:
        """As `is_form`, for a translation that should have `base`. It errs towards yes."""
        word, base = _undotted(word), _undotted(base)
        if self.is_form(word, base):
            return True
        if word.casefold() == base.casefold():
            return False
        readings = self._readings(word)
        if base[1:] == base[1:].lower() and set(readings.values()) & set(self._readings(base).values()):
            return True
        # The dictionary has one lemma for a form, which may be that of another word with the same form.
        is_inflected = not readings or any(form != lemma for form, lemma in readings.items())
        is_loan_plural = word.endswith("s") and self._language != "en"
        if (is_inflected or is_loan_plural) and self._has_ending(word, base):
            return True
        if (suffix := _ADJECTIVES.get(self._language)) and len(base) >= _SHORTEST_STEM:
            adjective = rf"{regex.escape(base.lower())}?{suffix}"
            return any(regex.fullmatch(adjective, lemma) for lemma in readings.values())
        if proclitics := _PROCLITICS.get(self._language):
            bare = base.removeprefix("ال")
            cuts = (cut for cut in range(5) if regex.fullmatch(proclitics, word[:cut]))
            return any(self.is_form(word[cut:], bare) or self._has_ending(word[cut:], bare) for cut in cuts)
        return self._language in _COMPOUNDING and len(word) <= _LONGEST_COMPOUND and self._holds(word, base)

    def _look_up(self, word: str) -> dict[str, str]:
        """The lemma of each spelling that the word may stand for, the word's own first."""
        if not (lemma_of := self._lemma):
            return {}
        if word.islower() and (lemma := lemma_of(word)):
            return {word: _undotted(lemma)}
        spellings = dict.fromkeys((word, word.lower(), word.capitalize()))
        return {spelling: _undotted(lemma) for spelling in spellings if (lemma := lemma_of(spelling))}

    def _has_ending(self, word: str, base: str) -> bool:
        """The base with an ending, which may replace its last letter where endings are not listed."""
        word, whole = word.casefold(), base.casefold()
        shared = Prefix.similarity(word, whole)
        if shared == len(whole):
            fits = shared >= 3 or base.isupper()
        else:
            fits = shared == len(whole) - 1 >= _SHORTEST_STEM and self._ending.pattern.startswith(".")
        return fits and bool(self._ending.fullmatch(word, shared))

    def _holds(self, compound: str, base: str) -> bool:
        """`Dateiname` holds `Datei`, as the rest is a word. `Artikel` does not hold `Art`."""
        compound, part = compound.lower(), base.lower()
        if len(part) < 3 or part[:-1] not in compound:
            return False
        for start in _starts(part[:-1], compound):
            before = compound[:start]
            if start and not any(map(self._is_word, (before + "e", *map(before.removesuffix, _LINKS)))):
                continue
            rest = compound[start:]
            if start and self.is_form(rest.capitalize(), base):
                return True
            heads = [part + link for link in _LINKS] + [
                part[:-1] + link for link in ("", "en") if part[-1] in "aeo"
            ]
            if any(rest.startswith(head) and self._is_word(rest[len(head) :]) for head in heads):
                return True
        return False

    def _is_word(self, text: str) -> bool:
        """No ending is long enough to pass for a compound that the dictionary lacks."""
        return len(text) > _LONGEST_ENDING or (len(text) >= 3 and bool(self._readings(text)))


def _undotted(word: str) -> str:
    """Russian writes ё with or without its dots."""
    return word.replace("ё", "е").replace("Ё", "Е")


def _starts(part: str, text: str) -> Iterator[int]:
    return (start for start in range(len(text)) if text.startswith(part, start))
