"""Changes to an XML file that keep the bytes of all else, which writing its tree again would not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from lxml import etree

from namesake.formats.entries import Edit, edited
from namesake.formats.xml_files import Element
from namesake.formats.xml_places import element_places

_ATTRIBUTE = re.compile(r"""\s++([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_DECLARED_ENCODING = re.compile(r"""\A(\ufeff?<\?xml[^>]*?encoding\s*=\s*["'])(?!(?i:utf-8))[^"']*""")


class XmlEdits:
    """Make it before the tree changes, and tell it of each change."""

    def __init__(self, text: str, root: Element) -> None:
        self._text, self._places = text, element_places(text, root)
        self._attributes: dict[Element, dict[str, str]] = defaultdict(dict)
        self._written: dict[Element, None] = {}

    def set(self, element: Element, name: str, value: str) -> None:
        if element.get(name) != value:
            element.set(name, value)
            self._attributes[element][name] = value

    def write(self, element: Element) -> None:
        """It is new in its parent, or its content has changed."""
        self._written[element] = None

    def replace(self, old: Element, new: Element) -> None:
        new.tail = old.tail
        old.getparent().replace(old, new)
        self._places[new] = self._places[old]
        self.write(new)

    def content(self) -> bytes | None:
        """As UTF-8. None if nothing has changed."""
        if not self._written:
            return None
        newline = "\r\n" if "\r\n" in self._text else "\n"
        edits = [(start, end, new.replace("\n", newline)) for start, end, new in self._edits()]
        return _DECLARED_ENCODING.sub(r"\1UTF-8", edited(self._text, edits)).encode()

    def _edits(self) -> Iterator[Edit]:
        for element, values in self._attributes.items():
            place = self._places[element]
            found = {m[1]: m for m in _ATTRIBUTE.finditer(self._text, place.start, place.inside[0])}
            end = max((m.end() for m in found.values()), default=place.start + 1 + len(place.name))
            for name, value in values.items():
                spelt = quoteattr(value)
                yield (*found[name].span(2), spelt) if name in found else (end, end, f" {name}={spelt}")
        parents: dict[Element, None] = {}
        for element in self._written:
            if old := self._places.get(element):
                yield old.start, old.end, _spelt(element)
            else:
                parents[element.getparent()] = None
        for parent in parents:
            yield from self._insertions(parent)

    def _insertions(self, parent: Element) -> Iterator[Edit]:
        place = self._places[parent]
        if place.is_one_tag:
            yield *place.inside, f">{''.join(map(_spelt, parent))}</{place.name}>"
            return
        position, space = place.inside[0], "" if (parent.text or "").strip() else parent.text or ""
        for element in parent.iterchildren(etree.Element):
            if element in self._places:
                position = self._places[element].end
            else:
                yield position, position, space + _spelt(element)


def _spelt(element: Element) -> str:
    """Without the namespaces that are declared around it, which lxml would repeat."""
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    for prefix, uri in element.getparent().nsmap.items():
        text = text.replace(f' xmlns{f":{prefix}" if prefix else ""}="{uri}"', "", 1)
    return text
