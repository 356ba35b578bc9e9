"""Android's string resources: strings, plurals and arrays of strings."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from lxml import etree

from namesake.errors import NamesakeError
from namesake.formats.android_text import read_text, spelt_text
from namesake.formats.archives import InputFile
from namesake.formats.entries import Entry, FileText, Form
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot
from namesake.formats.xml_files import local_name, parse_xml
from namesake.formats.xml_places import Place, element_places
from namesake.text.plurals import CATEGORIES

_TOOLS = "{http://schemas.android.com/tools}"
_COMMENT_ON_LINE = re.compile(r"(?:[ \t]*+<!--(?:(?!-->).)*+-->(?=[ \t]*+\r?\n))?")
_REFERENCE = re.compile(r"\s*+[@?][\w*+:./-]++\s*+")
_QUANTITY = re.compile(r"""\squantity\s*=\s*["']""")
_NAMESPACE = re.compile(r"""\sxmlns:([\w.-]++)\s*=\s*(?:"[^"]*+"|'[^']*+')""")
_ROOT_TAG = re.compile(r"(?s)(?:<!--.*?-->|<(?!resources)|[^<])*+(<resources[^>]*?)/?>")


class AndroidDocument(KeyedDocument):
    separator = ""

    def parse(self, file: FileText) -> Entry:
        root = parse_xml(file.raw, file.file)
        places = element_places(file.text, root)
        if local_name(root) != "resources":
            raise file.mistake(
                places[root].start,
                f"not Android resources, as the root is <{local_name(root)}>. "
                "If it is XLIFF or TMX, end its name in .xlf or .tmx.",
            )
        group = _entry("", places[root], file)
        group.children = list(_resources(root, places, file))
        return group

    def look_beside(self, target: Path) -> None:
        """Android merges a folder's files, and refuses a resource that two of them define."""
        own = {entry.name for entry in self.target_root.children or ()} if self.target_root else set()
        lacking = [
            one for one in self.source_root.children or () if not one.is_private and one.name not in own
        ]
        if lacking and target.parent.resolve().name.startswith("values"):
            others = (path.resolve() for path in target.parent.glob("*.xml") if path.name != target.name)
            defined = {name for path in others for name in _names(path, path.stat().st_mtime_ns)}
            for entry in lacking:
                entry.is_private = entry.name in defined

    def spell(self, translation: str, slot: Slot) -> str:
        return spelt_text(translation, slot.source.spellings)

    def finished(self, text: str) -> str:
        """The root declares the source's prefixes that are now in use, and not the source's locale."""
        old, new = _ROOT_TAG.match(self.source.text), _ROOT_TAG.match(text)
        assert old and new
        tag = new[1] if self.target else re.sub(r"""\s+tools:locale\s*=\s*["'][^"']*["']""", "", new[1])
        for namespace in _NAMESPACE.finditer(old[1]):
            if f"xmlns:{namespace[1]}" not in tag and re.search(rf"[<\s]{re.escape(namespace[1])}:", text):
                tag += namespace[0]
        return text[: new.start(1)] + tag + text[new.end(1) :]


@lru_cache(512)
def _names(path: Path, _version: int) -> list[str]:
    """Of a file's resources. One that cannot be read is reported when it is audited itself."""
    try:
        root = AndroidDocument(InputFile(path, is_limited=True)).source_root
    except NamesakeError:
        return []
    return [entry.name for entry in root.children or ()]


def _resources(
    root: etree._Element, places: Mapping[etree._Element, Place], file: FileText
) -> Iterator[Entry]:
    for element in root.iterchildren(etree.Element):
        kind = element.get("type") if element.tag == "item" else element.tag
        name = element.get("name", "") + (f" ({product})" if (product := element.get("product")) else "")
        entry = _entry(name if kind == "string" else f"{kind}/{name}", places[element], file)
        if kind == "string":
            _read(entry, element, places[element], file)
        elif kind in ("plurals", "string-array"):
            entry.children, entry.is_whole = list(_items(element, places, file)), True
        entry.is_private = (
            "false" in (element.get("translatable"), root.get("translatable"))
            or "MissingTranslation" in element.get(_TOOLS + "ignore", "")
            or not (entry.text or any(message.text for _, message in entry.messages()))
            or (kind == "string-array" and _holds_values(entry))
            or file.file.path.name.startswith("donottranslate")
        )
        yield entry


def _holds_values(array: Entry) -> bool:
    """Whether the program reads its items, as it does a preference's `entryValues`, and shows none."""
    texts = [item.text for _, item in array.messages() if item.text]
    if array.name.lower().endswith("values"):
        return not any(" " in text or (text.isalpha() and text.istitle()) for text in texts)
    return not any(character.isalpha() for text in texts for character in text)


def _items(group: etree._Element, places: Mapping[etree._Element, Place], file: FileText) -> Iterator[Entry]:
    for index, item in enumerate(group.iterchildren("item")):
        place = places[item]
        entry = _entry(item.get("quantity", str(index)), place, file)
        _read(entry, item, place, file)
        if group.tag == "plurals":
            quantity = _QUANTITY.search(file.text, place.start, place.inside[0])
            if not quantity or entry.name not in CATEGORIES:
                raise file.mistake(place.start, f"give this item a quantity, one of {', '.join(CATEGORIES)}.")
            entry.form = Form("", entry.name, quantity.end())
        yield entry


def _entry(name: str, place: Place, file: FileText) -> Entry:
    comment = _COMMENT_ON_LINE.match(file.text, place.end)
    assert comment
    shell = (">", f"</{place.name}>") if place.is_one_tag else ("", "")
    return Entry(name, place.start, place.inside, place.end, comment.end(), shell=shell)


def _read(entry: Entry, element: etree._Element, place: Place, file: FileText) -> None:
    spelt = "" if place.is_one_tag else file.text[slice(*place.inside)]
    if not _REFERENCE.fullmatch(spelt):
        entry.text, entry.tags, entry.spellings = read_text(spelt)
        is_formatted = "false" not in (element.get("formatted"), element.getparent().get("formatted"))
        entry.dialects = ("android",) if is_formatted else ()
