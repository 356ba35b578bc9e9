"""The translated segments of XLIFF 1.2 and 2, with inline codes as `namesake translate` shows them."""

from collections.abc import Iterator
from functools import cache

from lxml import etree

from namesake.config.corpus import Languages, Layout
from namesake.corpus.archives import CorpusFile
from namesake.corpus.formats.sides import is_forward, other_languages
from namesake.corpus.pairs import Pair, one_line
from namesake.errors import NamesakeError
from namesake.formats.inline_codes import InlineText, Protection
from namesake.formats.reading import local_name, stream_xml
from namesake.formats.xliff import awaits_translation, marked_segments

# Like gettext's fuzzy entries. Namesake marks its own output so.
_UNCHECKED = ("needs-review-translation", "namesake:needs-review")


def read(file: CorpusFile, languages: Languages, layout: Layout) -> Iterator[Pair]:
    directions: dict[str, bool | None] = {}

    @cache
    def direction(original: str | None, translated: str | None) -> bool | None:
        return directions.setdefault(
            f"{original} to {translated}", is_forward(original, translated, languages)
        )

    with file.open() as stream:
        for unit in stream_xml(stream, str(file), "xliff", "trans-unit", "unit"):
            if (forward := direction(*_declared_languages(unit))) is None:
                continue
            protections = Protection(True), Protection(True)
            for source, target, is_usable in _segments(unit, file):
                # Every part is read, since a marker in one can protect the text of the next.
                inline = InlineText(source, protections[0])
                translation = "" if target is None else inline.spell(target, protections[1])
                if is_usable:
                    texts = one_line(inline.text), one_line(translation)
                    yield Pair(texts[0], texts[1]) if forward else Pair(texts[1], texts[0])
    if set(directions.values()) == {None}:
        raise other_languages(file, list(directions), languages)


def _declared_languages(unit: etree._Element) -> tuple[str | None, str | None]:
    root, part = unit.getroottree().getroot(), next(unit.iterancestors("{*}file"), unit)
    return root.get("srcLang") or part.get("source-language"), root.get("trgLang") or part.get(
        "target-language"
    )


def _segments(
    unit: etree._Element, file: CorpusFile
) -> Iterator[tuple[etree._Element, etree._Element | None, bool]]:
    for part in unit.iterchildren("{*}segment", "{*}ignorable") if local_name(unit) == "unit" else [unit]:
        source, target = part.find("{*}source"), part.find("{*}target")
        if source is None:
            raise NamesakeError(
                f"{file}, line {part.sourceline}: <{local_name(part)}> has no <source>. Add one."
            )
        marks = {} if target is None else {**target.attrib, **part.attrib}
        is_checked = marks.get("state") not in _UNCHECKED and marks.get("subState") not in _UNCHECKED
        originals, translations = marked_segments(part.find("{*}seg-source")), marked_segments(target)
        sides = [(originals[mid], translations.get(mid)) for mid in originals if translations]
        for original, translation in sides or [(source, target)]:
            is_translated = translation is not None and not awaits_translation(
                original, translation, marks.get("state")
            )
            yield original, translation, is_checked and is_translated and local_name(part) != "ignorable"
