"""How words are usually written, by simplemma's dictionaries: with a capital, in capitals, or neither."""

import unicodedata

import regex

from namesake.find.inflection import inflection_of
from namesake.text.languages import base_language
from namesake.text.spans import Span

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_VOWEL = regex.compile(r"[AEIOUY]|[^A-Z]")
_SENTENCE_START = regex.compile(r"[.!?:]\s")
_LONGEST_ACRONYM = 5
_CAPITAL_NOUNS = ("de", "lb")
# How a German article, adjective or `zum` ends. What follows is a noun, even if it is spelt like a verb.
_BEFORE_NOUN = regex.compile(r"(?r)(?:e[mnrs]?|[iu]m|das|ein)\Z")
_DOTTED_I = ("tr", "az")


def is_word(word: str, language: str) -> bool:
    """In any case. A language with no dictionary has none."""
    lemma = inflection_of(language).lemma
    return any(map(lemma, (word, word.lower(), word.capitalize())))


def starts_sentence(word: str, language: str) -> bool:
    """Whether a word with a capital has it only because it comes first."""
    lemma = inflection_of(language).lemma
    is_noun = base_language(language) in _CAPITAL_NOUNS and (lemma(word) or "A")[0].isupper()
    return word[1:].islower() and not is_noun and (lemma(word.lower()) or "A")[0].islower()


def in_usual_case(text: str, language: str) -> dict[Span, str]:
    """The words of a text in capitals that are usually written otherwise. Acronyms are not among them."""
    words = list(_WORD.finditer(text))
    usual, before, position = {}, "", 0
    for found in words:
        word = _usual(found[0], before, language)
        is_first = not before or _SENTENCE_START.search(text, position, found.start())
        if word != found[0]:
            usual[Span(*found.span(), "")] = found[0][0] + word[1:] if is_first else word
        before, position = word, found.end()
    # Short words alone, as in `IT` and `US ID`, are more often acronyms.
    return usual if any(len(word) > 2 for word in usual.values()) else {}


def upper(text: str, language: str) -> str:
    if base_language(language) in _DOTTED_I:
        text = text.replace("i", "İ")
    elif base_language(language) == "el":  # Greek capitals take no accent.
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\u0301", ""))
    return text.upper()


def _lower(word: str, language: str) -> str:
    return (
        word.replace("I", "ı").replace("İ", "i") if base_language(language) in _DOTTED_I else word
    ).lower()


def _usual(word: str, before: str, language: str) -> str:
    inflection, small = inflection_of(language), _lower(word, language)
    title = word[0] + small[1:]
    as_small, as_title = inflection.lemma(small), inflection.lemma(title)
    if not (as_small or as_title):
        longest = _LONGEST_ACRONYM if inflection.has_dictionary or not before else 0
        if len(word) <= longest or inflection.lemma(word):
            return word
    if len(word) > 1 and (not _VOWEL.search(word) or (as_small or as_title or "").isupper()):
        return word
    if base_language(language) not in _CAPITAL_NOUNS:
        return title if (as_title and not as_small) or (as_small or "a").isupper() else small
    if as_small and (as_title or "a")[0].islower():
        return small
    is_infinitive = as_small == small and not (before.islower() and _BEFORE_NOUN.search(before))
    return small if is_infinitive else title
