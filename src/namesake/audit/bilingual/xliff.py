"""The units of XLIFF 1.2 and 2. A unit's segments are checked together, since codes may move among them."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from namesake.audit.bilingual.codes import spelt
from namesake.audit.bilingual.declared import languages_of
from namesake.audit.inputs import Segment
from namesake.formats.reading import local_name
from namesake.formats.xliff import XliffDocument, awaits_translation, is_translatable, marked_segments

Part = tuple[etree._Element, etree._Element | None, str | None]


def read_xliff(path: Path, given: tuple[str, str] | None) -> tuple[tuple[str, str], Iterator[Segment]]:
    document = XliffDocument(path)
    return languages_of(path, document.languages(), given), _segments(document)


def _segments(document: XliffDocument) -> Iterator[Segment]:
    for unit in document.root.iter(document.namespace + ("unit" if document.is_version_2 else "trans-unit")):
        name = f'unit "{unit.get("id", "")}"'
        done = []
        for source, target, state in _parts(document, unit):
            if awaits_translation(source, target, state):
                if is_translatable(unit):
                    yield Segment(source.sourceline, spelt(source), [], unit=name)
            elif target is not None:
                done.append((source, target))
        if done:
            places = {target: _order(target, place) for place, (_, target) in enumerate(done, 1)}
            translation = " ".join(map(spelt, sorted(places, key=places.__getitem__)))
            yield Segment(
                done[0][1].sourceline, " ".join(spelt(s) for s, _ in done), [translation], unit=name
            )


def _parts(document: XliffDocument, unit: etree._Element) -> Iterator[Part]:
    """Each source with its target and its state."""
    for part in unit.iterchildren("{*}segment", "{*}ignorable") if document.is_version_2 else [unit]:
        source, target = document.source_of(part), part.find(document.namespace + "target")
        state = part.get("state") or (None if target is None else target.get("state"))
        originals, translations = marked_segments(part.find("{*}seg-source")), marked_segments(target)
        if local_name(part) == "ignorable":
            # Without a target, it stands in the translation as it is.
            if any(map(len, unit.iterfind("{*}segment/{*}target"))) or unit.findtext("{*}segment/{*}target"):
                yield source, source if target is None else target, None
        elif originals and translations:
            yield from ((original, translations.get(mid), state) for mid, original in originals.items())
        else:
            yield source, target, state


def _order(target: etree._Element, place: int) -> int:
    order = target.get("order", "")
    return int(order) if order.isdecimal() else place
