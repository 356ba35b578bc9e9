"""gettext's plural rules: which form is shown for which counts."""

import gettext
import re

from namesake.text.languages import base_language

Counts = list[frozenset[int]]

TWO_FORMS = "nplurals=2; plural=(n != 1);"
_RULE = re.compile(r"nplurals\s*=\s*([1-9]\d?)\s*;\s*plural\s*=([^;]+)")
# A rule repeats itself within this many counts, but for exact millions.
_COUNTS = range(202)
# Catalogs in these languages have two forms, where the locale data adds one for millions or for two.
_CUSTOMARY = {
    **dict.fromkeys(("ca", "es", "he", "it"), TWO_FORMS),
    **dict.fromkeys(("fr", "oc", "pt"), "nplurals=2; plural=(n > 1);"),
}


def counts_by_form(rule: str | None) -> Counts | None:
    """For the value of `Plural-Forms`; None if it is no valid rule."""
    if not (parts := _RULE.search(rule or "")):
        return None
    try:
        forms = list(map(gettext.c2py(parts[2]), _COUNTS))
    except (ValueError, ArithmeticError):
        return None
    return [frozenset(count for count in _COUNTS if forms[count] == form) for form in range(int(parts[1]))]


def usual_rule(language: str) -> str | None:
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural  # Slow to import, and most catalogs have their own rule.

    try:
        return _CUSTOMARY.get(base_language(language)) or str(get_plural(base_language(language)))
    except (UnknownLocaleError, ValueError):
        return None
