"""The units of a translation memory, as a stream."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from namesake.audit.bilingual.codes import spelt
from namesake.audit.inputs import Segment
from namesake.errors import NamesakeError
from namesake.formats.reading import local_name, stream_xml
from namesake.formats.tmx import segments_of, with_sides
from namesake.text.languages import closest_language, closest_pair


def read_tmx(path: Path, given: tuple[str, str] | None) -> tuple[tuple[str, str], Iterator[Segment]]:
    languages = given or _own_languages(path)
    return languages, _segments(path, languages)


def _segments(path: Path, languages: tuple[str, str]) -> Iterator[Segment]:
    seen: set[str] = set()
    for number, (unit, sides) in enumerate(with_sides(_elements(path, "tu"), str(path), languages, seen), 1):
        name = f'unit "{unit.get("tuid")}"' if unit.get("tuid") else f"unit {number}"
        if sides:
            source, target = map(spelt, sides)
            yield Segment(sides[1].sourceline, source, [target] if target.strip() else [], unit=name)
        else:
            yield Segment(unit.sourceline, "", [], unit=name)
    if seen and not closest_pair(*languages, sorted(seen)):
        raise NamesakeError(
            f"{path} holds no {'-'.join(languages)} units; its languages are {', '.join(sorted(seen))}. "
            "Mend --languages."
        )


def _own_languages(path: Path) -> tuple[str, str]:
    """Those of the first unit that has two, with the header's source language first."""
    source = ""
    for element in _elements(path, "header", "tu"):
        source = element.get("srclang", source)
        codes = list(segments_of(element, str(path))) if local_name(element) == "tu" else []
        if len(codes) == 2:
            first = closest_language(source, codes) or codes[0]
            return first, codes[first == codes[0]]
        if len(codes) > 2:
            break
    raise NamesakeError(f"{path} does not have just two languages. Choose them, as in --languages en-de.")


def _elements(path: Path, *tags: str) -> Iterator[etree._Element]:
    with path.open("rb") as stream:
        yield from stream_xml(stream, str(path), "tmx", *tags)
