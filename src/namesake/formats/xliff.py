"""XLIFF 1.2 and 2."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache, partial
from typing import NamedTuple, Self

from lxml import etree

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode
from namesake.formats.directions import agreed_languages, is_forward, other_languages
from namesake.formats.inline_codes import InlineText, Protection, switches_translation_on, tagged_unit
from namesake.formats.units import DeclaredLanguages, Gap, LanguagePair, State, Unit, one_line
from namesake.formats.xliff_merging import merge_units
from namesake.formats.xml_edits import XmlEdits
from namesake.formats.xml_files import Element, child, local_name, parse_xml, stream_xml

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# In these states, tools put a copy of the source where the translation will go.
_WAITING_STATES = ("new", "needs-translation", "initial")
# Like gettext's fuzzy entries. Namesake marks its own output so.
_UNREVIEWED = re.compile(
    r"needs-.*|new|initial|namesake:needs-review|mt-suggestion|leveraged-mt|fuzzy-match|rejected-.*"
)
_REVIEWED_STATES = ("final", "signed-off", "reviewed")

_Store = Callable[[list[Element]], None]


class _Part(NamedTuple):
    """A segment of a unit or, with no state, what lies between two."""

    source: Element
    target: Element | None
    state: State | None


def read(file: InputFile, languages: LanguagePair, layout: object) -> Iterator[Unit]:
    """The translated segments that do not await review, as a stream."""
    directions: dict[str, bool | None] = {}

    @cache
    def direction(source: str | None, target: str | None) -> bool | None:
        return directions.setdefault(f"{source} to {target}", is_forward(source, target, languages))

    with file.open() as stream:
        for element in stream_xml(stream, str(file), "xliff", "trans-unit", "unit"):
            _, *codes = _declared(next(element.iterancestors("{*}file"), element))
            if (forward := direction(*codes)) is None:
                continue
            protections = Protection(True), Protection(True)
            for source, target, state in _parts(element, file):
                # Every part is read, since a marker in one can protect the text of the next.
                inline = InlineText([source], protections[0])
                translation = "" if target is None else inline.spell([target], protections[1])[0]
                if state == "translated":
                    yield Unit(one_line(inline.text), one_line(translation)).directed(forward)
    if set(directions.values()) == {None}:
        raise other_languages(file, list(directions), languages)


class XliffDocument:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.raw = file.content()
        self.root = parse_xml(self.raw, file)
        if local_name(self.root) != "xliff":
            raise NamesakeError(
                f"{file}, line {self.root.sourceline}: not XLIFF, as the root is <{local_name(self.root)}>. "
                "Export the file as XLIFF 1.2 or 2."
            )
        self.namespace = self.root.tag.removesuffix("xliff")
        self.is_version_2 = ":document:2" in self.namespace or self.root.get("version", "").startswith("2")

    def declared_languages(self) -> list[DeclaredLanguages]:
        return [_declared(file) for file in self.root.iter(self.namespace + "file")]

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        return agreed_languages(self.file, self.declared_languages(), given)

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        """The translated segments of a unit come as one, since codes may move among them."""
        for element in self._elements():
            done = []
            for part in _parts(element, self.file):
                if part.state != "untranslated":
                    done.append(part)
                elif _is_translatable(element):
                    text = InlineText([part.source], Protection(True)).text
                    yield Unit(text, "", "untranslated", _key(element), part.source.sourceline)
            if states := {part.state for part in done if part.state}:
                targets = [part.target for part in done if part.target is not None]
                unit = tagged_unit([part.source for part in done], _in_order(targets), _key(element))
                yield unit._replace(state="unreviewed") if "unreviewed" in states else unit

    def gaps(self, target_language: str) -> Iterator[Gap]:
        language, self._edits = target_language.replace("_", "-"), self._new_edits()
        for unit in self._elements():
            translate = _is_translatable(unit)
            if self.is_version_2 and (translate or switches_translation_on(unit)):
                yield from self._segments(unit, Protection(translate), language)
            elif translate:
                yield from self._trans_unit(unit, language)

    def merge(self, other: Self) -> None:
        if other.namespace != self.namespace:
            raise NamesakeError(
                f"{self.file} and {other.file} are different versions of XLIFF. Export both as one."
            )

        def is_translated(unit: Element) -> bool:
            return any(part.state in ("translated", "unreviewed") for part in _parts(unit, self.file))

        merge_units(self.root, other.root, edits := self._new_edits(), is_translated, self.file)
        self.raw = edits.content() or self.raw
        self.root = parse_xml(self.raw, self.file)

    def content(self) -> bytes:
        return self._edits.content() or self.raw

    def _new_edits(self) -> XmlEdits:
        encoding = json.detect_encoding(self.raw)
        if encoding.startswith("utf-8"):
            encoding = self.root.getroottree().docinfo.encoding
        mark = "\ufeff" if self.raw.startswith(codecs.BOM_UTF8) else ""
        return XmlEdits(mark + decode(self.raw, self.file, encoding), self.root)

    def _elements(self) -> Iterator[Element]:
        return self.root.iter(self.namespace + ("unit" if self.is_version_2 else "trans-unit"))

    def _segments(self, unit: Element, protection: Protection, language: str) -> Iterator[Gap]:
        def store(segment: Element, contents: list[Element]) -> None:
            _move_content(contents[0], self._target(segment, _source_of(segment, self.file)))
            self._edits.set(segment, "state", "translated")
            self._edits.set(segment, "subState", "namesake:needs-review")
            self._edits.set(self.root, "trgLang", self.root.get("trgLang") or language)

        for part in unit.iterchildren(self.namespace + "segment", self.namespace + "ignorable"):
            source = _source_of(part, self.file)
            # Every part is read, since a marker in one can protect the text of the next.
            inline = InlineText([source], protection)
            target = part.find(self.namespace + "target")
            if local_name(part) == "segment" and _awaits_translation(source, target, part.get("state")):
                yield self._gap(unit, part, [inline], partial(store, part))

    def _trans_unit(self, unit: Element, language: str) -> Iterator[Gap]:
        source = _source_of(unit, self.file)
        segmented = unit.find(self.namespace + "seg-source")
        target = unit.find(self.namespace + "target")
        state = None if target is None else target.get("state")
        if segments := _marked_segments(segmented):
            # The target repeats the segments' markers, and each is translated by itself.
            source = segmented
            new_target = deepcopy(target if _marked_segments(target) else segmented)
            is_fresh = not _marked_segments(target)
            if is_fresh and not _awaits_translation(_source_of(unit, self.file), target, state):
                return
            waiting = [
                (segments[mid], place)
                for mid, place in _marked_segments(new_target).items()
                if mid in segments and _awaits_translation(segments[mid], None if is_fresh else place, state)
            ]
        else:
            new_target = etree.Element(source.tag, nsmap=source.nsmap)
            waiting = [(source, new_target)] if _awaits_translation(source, target, state) else []

        def store(contents: list[Element]) -> None:
            for content, (_, place) in zip(contents, waiting, strict=True):
                _move_content(content, place)
            filled = self._target(unit, source)
            _move_content(new_target, filled)
            filled.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
            if unit.get("approved") == "yes":
                self._edits.set(unit, "approved", "no")
            for file in unit.iterancestors(self.namespace + "file"):
                self._edits.set(file, "target-language", file.get("target-language") or language)

        if waiting:
            yield self._gap(unit, unit, [InlineText([part], Protection(True)) for part, _ in waiting], store)

    def _gap(self, unit: Element, part: Element, inlines: list[InlineText], store: _Store) -> Gap:
        def fill(translations: list[str]) -> None:
            texts = iter(translations)
            store([inline.rebuilt(next(texts) if inline.has_words else inline.text) for inline in inlines])

        texts = [inline.text for inline in inlines if inline.has_words]
        return Gap(Unit(" ".join(texts), "", "untranslated", _key(unit), part.sourceline), texts, fill)

    def _target(self, parent: Element, source: Element) -> Element:
        """The target element; if there is none, a new one after the source and indented like it."""
        target = parent.find(self.namespace + "target")
        if target is None:
            target = etree.SubElement(parent, self.namespace + "target")
            if space := source.get(_XML_SPACE):
                target.set(_XML_SPACE, space)
            parent.insert(parent.index(source) + 1, target)
        self._edits.write(target)
        return target


def _is_translatable(unit: Element) -> bool:
    settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, settings), "yes") != "no"


def _awaits_translation(source: Element, target: Element | None, state: str | None) -> bool:
    if not (source.text or len(source)):
        return False
    if target is None or not (target.text or len(target)):
        return True
    if state not in _WAITING_STATES and (target.text or "").strip():
        return False
    source_text, target_text = ("".join(element.itertext()).strip() for element in (source, target))
    if not target_text and source_text and target.find("*") is None:
        return True
    return state in _WAITING_STATES and target_text in ("", source_text)


def _marked_segments(element: Element | None) -> dict[str, Element]:
    markers = () if element is None or not len(element) else element.iter("{*}mrk")
    return {marker.get("mid"): marker for marker in markers if marker.get("mtype") == "seg"}


def _move_content(origin: Element, destination: Element) -> None:
    destination.text = origin.text
    destination[:] = list(origin)


def _declared(file: Element) -> DeclaredLanguages:
    root = file.getroottree().getroot()
    if root.get("srcLang") or root.get("trgLang"):
        return DeclaredLanguages(root.sourceline, root.get("srcLang"), root.get("trgLang"))
    return DeclaredLanguages(file.sourceline, file.get("source-language"), file.get("target-language"))


def _source_of(parent: Element, file: InputFile) -> Element:
    source = child(parent, "source")
    if source is None:
        raise NamesakeError(
            f"{file}, line {parent.sourceline}: <{local_name(parent)}> has no <source>. Add one."
        )
    return source


def _parts(unit: Element, file: InputFile) -> Iterator[_Part]:
    for part in unit.iterchildren("{*}segment", "{*}ignorable") if local_name(unit) == "unit" else [unit]:
        source, target = _source_of(part, file), child(part, "target")
        if local_name(part) == "ignorable":
            # Without a target, it stands in the translation as it is.
            yield _Part(source, source if target is None else target, None)
            continue
        marks = dict([] if target is None else target.items() + part.items())
        is_unreviewed = _is_unreviewed(
            marks.get("state"), marks.get("subState"), marks.get("state-qualifier")
        )
        translations = _marked_segments(target)
        originals = _marked_segments(child(part, "seg-source")) if translations else {}
        segments = [(original, translations.get(mid)) for mid, original in originals.items()]
        for original, translation in segments or [(source, target)]:
            if _awaits_translation(original, translation, marks.get("state")):
                yield _Part(original, translation, "untranslated")
            elif translation is not None:
                yield _Part(original, translation, "unreviewed" if is_unreviewed else "translated")


@cache
def _is_unreviewed(state: str | None, *qualifiers: str | None) -> bool:
    return state not in _REVIEWED_STATES and any(
        _UNREVIEWED.fullmatch(mark or "") for mark in (state, *qualifiers)
    )


def _in_order(targets: list[Element]) -> list[Element]:
    places = {
        target: int(order) if (order := target.get("order", "")).isdecimal() else place
        for place, target in enumerate(targets, 1)
    }
    return sorted(targets, key=places.__getitem__)


def _key(unit: Element) -> str:
    return f'unit "{unit.get("id", "")}"'
