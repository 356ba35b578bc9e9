"""A unit's texts as they are checked: with what its codes hold, and a source for each plural form."""

import re
from collections.abc import Iterator, Mapping

from namesake.find.patterns import Patterns
from namesake.formats.units import Held
from namesake.text.plurals import is_count
from namesake.text.spans import Span, between

_TAG = re.compile(r"</?[gxu]x*\d+/?>")


def checked_text(text: str, tags: Mapping[str, Held]) -> str:
    """The text with the placeholder or markup that each inline code holds, if the patterns know all of it."""

    def spelt(tag: re.Match[str]) -> str:
        held = tags.get(tag[0])
        return held.text if held and (not held.is_code or _is_known_code(held.text)) else tag[0]

    return _TAG.sub(spelt, text) if tags else text


def sources_of_form(singular: str, plural: str, counts: frozenset[int]) -> list[str]:
    """The texts that a form for these counts may rightly translate, the likeliest first."""
    if counts and counts <= {0, 1, 2}:
        # The words tell the count, as in `eine Datei` or Arabic's dual, so its placeholder may go.
        both = [singular, plural] if 1 in counts else [plural, singular]
        return both + [shorter for text in both for shorter in _without_count(text)]
    # Russian uses the form for 1 for 21 too, so it cannot do without the number.
    if 1 in counts and len(_placeholders(singular)) >= len(_placeholders(plural)):
        return [singular, plural]
    return [plural]


def _without_count(text: str) -> Iterator[str]:
    spans = _placeholders(text)
    for span in spans:
        if len(spans) == 1 or span.text(text) in ("{}", "{0}") or is_count(span.text(text)):
            # Its space goes with it, or the rest would have an outer space to keep.
            before, after = text[: span.start], text[span.end :]
            yield before.removesuffix(" ") + after if before else after.removeprefix(" ")


def _placeholders(text: str) -> list[Span]:
    return [span for span in Patterns().find_ungrouped(text, any_length=True) if span.label == "PLACEHOLDER"]


def _is_known_code(text: str) -> bool:
    spans = Patterns().find_ungrouped(text, any_length=True)
    is_code = all(span.label in ("PLACEHOLDER", "MARKUP") for span in spans)
    return bool(spans) and is_code and not "".join(between(text, spans)).strip()
