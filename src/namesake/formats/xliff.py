"""XLIFF 1.2 and 2."""

import codecs
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path

from lxml import etree

from namesake.errors import NamesakeError
from namesake.formats.inline_codes import InlineText, Protection, switches_translation_on
from namesake.formats.reading import local_name, parse_xml, read_bytes
from namesake.formats.units import DeclaredLanguages, Unit

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# In these states, tools put a copy of the source where the translation will go.
_WAITING_STATES = ("new", "needs-translation", "initial")


class XliffDocument:
    def __init__(self, path: str | Path) -> None:
        self.path = path
        self.raw = read_bytes(path)
        self.root = parse_xml(self.raw, path)
        if local_name(self.root) != "xliff":
            raise NamesakeError(
                f"{path}, line {self.root.sourceline}: not XLIFF, as the root is <{local_name(self.root)}>. "
                "Export the file as XLIFF 1.2 or 2."
            )
        self.namespace = self.root.tag.removesuffix("xliff")
        self.is_version_2 = ":document:2" in self.namespace or self.root.get("version", "").startswith("2")
        self.is_changed = False

    def languages(self) -> list[DeclaredLanguages]:
        if self.is_version_2:
            return [
                DeclaredLanguages(self.root.sourceline, self.root.get("srcLang"), self.root.get("trgLang"))
            ]
        return [
            DeclaredLanguages(file.sourceline, file.get("source-language"), file.get("target-language"))
            for file in self.root.iter(self.namespace + "file")
        ]

    def untranslated(self, target_language: str) -> Iterator[Unit]:
        language = target_language.replace("_", "-")
        for unit in self.root.iter(self.namespace + ("unit" if self.is_version_2 else "trans-unit")):
            translate = is_translatable(unit)
            if self.is_version_2 and (translate or switches_translation_on(unit)):
                yield from self._segments(unit, Protection(translate), language)
            elif translate:
                yield from self._trans_unit(unit, language)

    def content(self) -> bytes:
        if not self.is_changed:
            return self.raw
        tree = self.root.getroottree()
        standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
        declaration = f'<?xml version="1.0" encoding="UTF-8"{standalone}?>\n'.encode()
        content = declaration + etree.tostring(tree, encoding="UTF-8", xml_declaration=False) + b"\n"
        if b"\r\n" in self.raw:
            content = content.replace(b"\n", b"\r\n")
        return codecs.BOM_UTF8 + content if self.raw.startswith(codecs.BOM_UTF8) else content

    def _segments(self, unit: etree._Element, protection: Protection, language: str) -> Iterator[Unit]:
        def store(segment: etree._Element, contents: list[etree._Element]) -> None:
            _move_content(contents[0], self._target(segment, self.source_of(segment)))
            segment.attrib.update({"state": "translated", "subState": "namesake:needs-review"})
            self.root.set("trgLang", self.root.get("trgLang") or language)

        for part in unit.iterchildren(self.namespace + "segment", self.namespace + "ignorable"):
            source = self.source_of(part)
            # Every part is read, since a marker in one can protect the text of the next.
            inline = InlineText(source, protection)
            target = part.find(self.namespace + "target")
            if local_name(part) == "segment" and awaits_translation(source, target, part.get("state")):
                yield self._unit(unit, part, [inline], partial(store, part))

    def _trans_unit(self, unit: etree._Element, language: str) -> Iterator[Unit]:
        source = self.source_of(unit)
        segmented = unit.find(self.namespace + "seg-source")
        target = unit.find(self.namespace + "target")
        state = None if target is None else target.get("state")
        if segments := marked_segments(segmented):
            # The target repeats the segments' markers, and each is translated by itself.
            source = segmented
            draft = deepcopy(target if marked_segments(target) else segmented)
            is_fresh = not marked_segments(target)
            if is_fresh and not awaits_translation(self.source_of(unit), target, state):
                return
            slots = [
                (segments[mid], slot)
                for mid, slot in marked_segments(draft).items()
                if mid in segments and awaits_translation(segments[mid], None if is_fresh else slot, state)
            ]
        else:
            draft = etree.Element(source.tag, nsmap=source.nsmap)
            slots = [(source, draft)] if awaits_translation(source, target, state) else []

        def store(contents: list[etree._Element]) -> None:
            for content, (_, slot) in zip(contents, slots, strict=True):
                _move_content(content, slot)
            filled = self._target(unit, source)
            _move_content(draft, filled)
            filled.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
            if unit.get("approved") == "yes":
                unit.set("approved", "no")
            for file in unit.iterancestors(self.namespace + "file"):
                file.set("target-language", file.get("target-language") or language)

        if slots:
            yield self._unit(unit, unit, [InlineText(part, Protection(True)) for part, _ in slots], store)

    def _unit(
        self,
        unit: etree._Element,
        part: etree._Element,
        inlines: list[InlineText],
        store: Callable[[list[etree._Element]], None],
    ) -> Unit:
        def fill(translations: list[str]) -> None:
            texts = iter(translations)
            store([inline.rebuilt(next(texts) if inline.has_words else inline.text) for inline in inlines])
            self.is_changed = True

        texts = [inline.text for inline in inlines if inline.has_words]
        return Unit(part.sourceline, f'unit "{unit.get("id", "")}"', texts, fill)

    def source_of(self, parent: etree._Element) -> etree._Element:
        source = parent.find(self.namespace + "source")
        if source is None:
            raise NamesakeError(
                f"{self.path}, line {parent.sourceline}: <{local_name(parent)}> has no <source>. Add one."
            )
        return source

    def _target(self, parent: etree._Element, source: etree._Element) -> etree._Element:
        """The target element; if there is none, a new one after the source and indented like it."""
        target = parent.find(self.namespace + "target")
        if target is None:
            target = etree.SubElement(parent, self.namespace + "target")
            if space := source.get(_XML_SPACE):
                target.set(_XML_SPACE, space)
            parent.insert(parent.index(source) + 1, target)
            target.tail, source.tail = source.tail, None if (parent.text or "").strip() else parent.text
        return target


def is_translatable(unit: etree._Element) -> bool:
    settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, settings), "yes") != "no"


def awaits_translation(source: etree._Element, target: etree._Element | None, state: str | None) -> bool:
    if not (source.text or len(source)):
        return False
    if target is None or not (target.text or len(target)):
        return True
    source_text, target_text = ("".join(element.itertext()).strip() for element in (source, target))
    if not target_text and source_text and target.find("*") is None:
        return True
    return state in _WAITING_STATES and target_text in ("", source_text)


def marked_segments(element: etree._Element | None) -> dict[str, etree._Element]:
    markers = () if element is None else element.iter("{*}mrk")
    return {marker.get("mid"): marker for marker in markers if marker.get("mtype") == "seg"}


def _move_content(origin: etree._Element, destination: etree._Element) -> None:
    destination.text = origin.text
    destination[:] = list(origin)
