"""Translation memories, as a stream."""

from collections.abc import Iterator
from functools import cache

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.directions import other_languages
from namesake.formats.inline_codes import tagged_unit
from namesake.formats.units import LanguagePair, Unit, one_line
from namesake.formats.xml_files import XML_LANG, Element, child, local_name, stream_xml
from namesake.progress import log
from namesake.text.languages import closest_language, closest_pair


def read(file: InputFile, languages: LanguagePair, layout: object) -> Iterator[Unit]:
    """An inline code gives the native markup that it holds, as the text to translate will have it."""
    units = lacking = 0
    for _, segments in TmxDocument(file).segments(languages):
        units += 1
        if segments:
            source, target = (one_line("".join(segment.itertext())) for segment in segments)
            yield Unit(source, target)
        else:
            lacking += 1
    if lacking:
        log.info(f"{file}: {lacking:,} of {units:,} units lack one of the two languages.")


class TmxDocument:
    def __init__(self, file: InputFile) -> None:
        self.file = file

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        """By default, those of the first unit that has two, with the header's source language first."""
        if given:
            return given
        source = ""
        for element in self._elements("header", "tu"):
            source = element.get("srclang", source)
            codes = list(self._by_language(element)) if local_name(element) == "tu" else []
            if len(codes) == 2:
                first = closest_language(source, codes) or codes[0]
                return first, codes[first == codes[0]]
            if len(codes) > 2:
                break
        raise NamesakeError(
            f"{self.file} does not have just two languages. Choose them, as in --languages en-de."
        )

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        for number, (element, segments) in enumerate(self.segments(languages), 1):
            key = f'unit "{tuid}"' if (tuid := element.get("tuid")) else f"unit {number}"
            if segments:
                unit = tagged_unit(segments[:1], segments[1:], key)
            else:
                unit = Unit("", key=key, line=element.sourceline)
            yield unit if unit.target.strip() else unit._replace(state="untranslated")

    def segments(self, languages: LanguagePair) -> Iterator[tuple[Element, list[Element]]]:
        """Each `<tu>` with its source and its target, or with nothing if it lacks one."""
        seen: set[str] = set()

        @cache
        def wanted(codes: tuple[str, ...]) -> tuple[str, ...]:
            seen.update(codes)
            return closest_pair(*languages, codes) or ()

        for element in self._elements("tu"):
            segments = self._by_language(element)
            yield element, [segments[code] for code in wanted(tuple(segments))]
        if seen and not closest_pair(*languages, sorted(seen)):
            raise other_languages(self.file, sorted(seen), languages)

    def _elements(self, *tags: str) -> Iterator[Element]:
        with self.file.open() as stream:
            yield from stream_xml(stream, str(self.file), "tmx", *tags)

    def _by_language(self, unit: Element) -> dict[str, Element]:
        """Of several segments in one language, the first counts."""
        segments: dict[str, Element] = {}
        for variant in unit.iterchildren("{*}tuv"):
            # TMX 1.1 has `lang`.
            language, segment = variant.get(XML_LANG) or variant.get("lang"), child(variant, "seg")
            if not language or segment is None:
                raise NamesakeError(
                    f"{self.file}, line {variant.sourceline}: give the <tuv> an xml:lang and a <seg>."
                )
            segments.setdefault(language, segment)
        return segments
