"""All that the check and the guarantee keep: the basic patterns, revised by each pattern family."""

import re
from collections.abc import Mapping, Sequence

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
_PLAIN = re.compile(
    r"""(?: [a-zÀ-ÖØ-öø-ž ,;!?'"„“”‘’«»–—…)]++ | (?<![a-z]{2})[A-Z]++
    | [.:](?![^ "“”’]) | \((?!\)) | (?<=[A-Za-z])-(?!-) | -[ ] )*+""",
    re.VERBOSE,
)


class FullPatterns(Patterns):
    """No training text depends on these, so a trained model gains a new family as it is."""

    def __init__(
        self, custom: Mapping[str, str] | None = None, language: str | None = None, *, is_source: bool = True
    ) -> None:
        """`language` is that of the source, also where a translation is searched."""
        super().__init__(custom)
        self.language, self.is_source = language, is_source
        self._skips_plain = not self.custom and not (is_source and language and is_foreign("Latn", language))

    def find_ungrouped(
        self, line: str, dialects: Sequence[str] = (), *, any_length: bool = False
    ) -> list[Span]:
        if self._skips_plain and len(line) <= MAX_LINE_LENGTH and _PLAIN.fullmatch(line):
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
