"""CLDR's plural categories, and the counts that each stands for."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError

from namesake.text.languages import base_language

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
SAMPLED_COUNTS = range(202)
_COUNT = re.compile(r"(?i)%.*[diu]|.*(?:(?<!ac)(?<!dis)count(?!r)|num|total|amount|(?<![a-z])n(?![a-z])).*")


def is_count(placeholder: str) -> bool:
    """By its type or its name."""
    return bool(_COUNT.fullmatch(placeholder))


@cache
def plural_counts(language: str, ordinal: bool = False) -> dict[str, tuple[int, ...]]:
    """The language's categories in CLDR's order, each with its whole numbers from 0 to 201.

    A category for fractions or millions alone, as Russian's `other` and French's `many` are, has none.
    An unknown language has no categories.
    """
    for code in (language.replace("-", "_"), base_language(language)):
        try:
            locale = Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue
        rule = locale.ordinal_form if ordinal else locale.plural_form
        chosen = [rule(count) for count in SAMPLED_COUNTS]
        return {
            category: tuple(count for count in SAMPLED_COUNTS if chosen[count] == category)
            for category in CATEGORIES
            if category == "other" or category in rule.tags
        }
    return {}
