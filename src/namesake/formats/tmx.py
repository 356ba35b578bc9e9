"""The units of a translation memory, for the corpus reader and the audit alike."""

from collections.abc import Iterable, Iterator
from functools import cache

from lxml import etree

from namesake.errors import NamesakeError
from namesake.formats.reading import XML_LANG
from namesake.text.languages import closest_pair


def segments_of(unit: etree._Element, name: str) -> dict[str, etree._Element]:
    """By language. Of several in one language, the first counts."""
    segments: dict[str, etree._Element] = {}
    for variant in unit.iterchildren("{*}tuv"):
        # TMX 1.1 has `lang`.
        language, segment = variant.get(XML_LANG) or variant.get("lang"), variant.find("{*}seg")
        if not language or segment is None:
            raise NamesakeError(f"{name}, line {variant.sourceline}: give the <tuv> an xml:lang and a <seg>.")
        segments.setdefault(language, segment)
    return segments


def with_sides(
    units: Iterable[etree._Element], name: str, languages: tuple[str, str], seen: set[str]
) -> Iterator[tuple[etree._Element, list[etree._Element]]]:
    """Each unit with its source and target, or with nothing if it lacks one. `seen` gets all languages."""

    @cache
    def sides(codes: tuple[str, ...]) -> tuple[str, ...]:
        seen.update(codes)
        return closest_pair(*languages, codes) or ()

    for unit in units:
        segments = segments_of(unit, name)
        yield unit, [segments[code] for code in sides(tuple(segments))]
