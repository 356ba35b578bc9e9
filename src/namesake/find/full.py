"""All that the check and the guarantee keep: the basic patterns, revised by each pattern family."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from namesake.find.code_words import names_in_code, options
from namesake.find.dialects.spans import directive_spans
from namesake.find.family import Context, Family
from namesake.find.foreign import foreign_words, is_foreign
from namesake.find.light_markup import block_marks, code_and_links, emphasis
from namesake.find.paths import paths
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.find.social import handles_and_hashtags
from namesake.find.tags import tags_and_elements, words_in_angle_brackets
from namesake.find.templates import template_placeholders
from namesake.find.values.spans import join_digits
from namesake.text.spans import Span

# In order. They are given the basic markup, placeholders, e-mail addresses and URLs.
CODE_FAMILIES: tuple[Family, ...] = (
    words_in_angle_brackets,
    template_placeholders,
    directive_spans,
    tags_and_elements,
    code_and_links,
    handles_and_hashtags,
    options,
    paths,
    emphasis,
    block_marks,
)
# In order. They are given every span, with emoji, a user's own, numbers and identifiers.
VALUE_FAMILIES: tuple[Family, ...] = (
    join_digits,
    names_in_code,
    foreign_words,
)
# Latin words and ordinary punctuation, in which no family finds anything. Most lines of prose are such.
_PLAIN_WITH = r"""(?: [a-zÀ-ÖØ-öø-ž%s ,;!?'"„“”‘’«»–—…)]++ | (?<![a-z]{2})[A-Z]++
    | [.:](?![^ "“”’]) | \((?!\)) | (?<=[A-Za-z])-(?!-) | -[ ] )*+"""
_PLAIN = re.compile(_PLAIN_WITH % "", re.VERBOSE)
# Only a source has foreign words, so a translation is as plain in the letters of these scripts: Latin, Greek,
# Cyrillic, Armenian, Hebrew, Arabic, Devanagari, Tamil, Thai, Georgian, kana, Han and Hangul.
_OTHER_LETTERS = (
    "\u01a0-\u021b\u1ea0-\u1ef9\u0386-\u03ce\u0400-\u04ff\u0531-\u0586\u05d0-\u05ea\u0621-\u0652\u0671-\u06d3"
    "\u0901-\u0963\u0b82-\u0bcd\u0e01-\u0e3a\u0e40-\u0e4e\u10d0-\u10fa\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff"
    "\uac00-\ud7a3。、，"
)
_PLAIN_TRANSLATION = re.compile(_PLAIN_WITH % _OTHER_LETTERS, re.VERBOSE)
_REMEMBERED_LINES, _LONGEST_REMEMBERED = 20_000, 1000


class FullPatterns(Patterns):
    """No training text depends on these, so a trained model gains a new family as it is."""

    def __init__(
        self, custom: Mapping[str, str] | None = None, language: str | None = None, *, is_source: bool = True
    ) -> None:
        """`language` is that of the source, also where a translation is searched."""
        super().__init__(custom)
        self.language, self.is_source = language, is_source
        self._plain = _PLAIN if is_source else _PLAIN_TRANSLATION
        self._skips_plain = not self.custom and not (is_source and language and is_foreign("Latn", language))

    def find_ungrouped(
        self, line: str, dialects: Sequence[str] = (), *, any_length: bool = False
    ) -> list[Span]:
        if self._skips_plain and len(line) <= MAX_LINE_LENGTH and self._plain.fullmatch(line):
            return []
        return super().find_ungrouped(line, dialects, any_length=any_length)

    def _find_code(self, line: str, dialects: Sequence[str]) -> list[Span]:
        return self._revised(line, super()._find_code(line, dialects), dialects, CODE_FAMILIES)

    def _add_values(self, line: str, spans: list[Span], dialects: Sequence[str]) -> list[Span]:
        return self._revised(line, super()._add_values(line, spans, dialects), dialects, VALUE_FAMILIES)

    def _revised(
        self, line: str, spans: list[Span], dialects: Sequence[str], families: Sequence[Family]
    ) -> list[Span]:
        context = Context(self.language, dialects, self.is_source)
        for family in families:
            spans = family(line, spans, context)
        return spans


class RememberingPatterns(FullPatterns):
    """For sources that come again and again, as a project's do with each of its languages."""

    def __init__(self, custom: Mapping[str, str] | None = None, language: str | None = None) -> None:
        super().__init__(custom, language)
        self._remembered = lru_cache(_REMEMBERED_LINES)(super().find_ungrouped)

    def find_ungrouped(
        self, line: str, dialects: Sequence[str] = (), *, any_length: bool = False
    ) -> list[Span]:
        if len(line) > _LONGEST_REMEMBERED:
            return super().find_ungrouped(line, dialects, any_length=any_length)
        return list(self._remembered(line, tuple(dialects)))
