"""Whether a translation is in the target language, by simplemma's dictionaries."""

import regex

from namesake.find.casing import is_word
from namesake.find.inflection import inflection_of
from namesake.text.languages import base_language

_WORD = regex.compile(r"[\p{L}\p{M}]{2,}")
# T5 knows these three, and now and then answers in the wrong one. Their commonest words are a cheap test.
_COMMON_WORDS = {
    "de": {"der", "das", "den", "ein", "eine", "und", "oder", "ist", "sind", "nicht", "sie", "mit", "für"},
    "fr": {"le", "les", "une", "et", "ou", "est", "sont", "pas", "vous", "avec", "pour", "dans", "du"},
    "ro": {"și", "şi", "în", "sau", "sunt", "cu", "pentru", "să", "din", "unui", "acest"},
}


def needs_translating(text: str, source: str, target: str) -> bool:
    """Whether half the words or more are the source language's, and one of those is not the target's too."""
    if base_language(source) == base_language(target):
        return False
    words = _WORD.findall(text)
    own = [word for word in words if is_word(word, source)]
    return 2 * len(own) >= len(words) and any(len(word) > 2 and not is_word(word, target) for word in own)


def third_language(text: str, translation: str, source: str, target: str) -> str | None:
    """The language that the translation is in by mistake, if it is one that can be told."""
    given = set(_WORD.findall(text.lower()))
    new = [word for word in _WORD.findall(translation.lower()) if word not in given]
    likeliest = max(_COMMON_WORDS, key=lambda language: len(_COMMON_WORDS[language].intersection(new)))
    if likeliest in map(base_language, (source, target)) or _COMMON_WORDS[likeliest].isdisjoint(new):
        return None
    if not inflection_of(target).has_dictionary:
        return None
    foreign, own = (sum(is_word(word, language) for word in new) for language in (likeliest, target))
    return likeliest if foreign > own and foreign >= max(2, 0.75 * len(new)) else None
