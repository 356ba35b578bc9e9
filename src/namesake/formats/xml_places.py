"""Where each element stands in an XML text, which lxml does not say."""

import re
from typing import NamedTuple

from lxml import etree

_QUOTED = r""""[^"]*+"|'[^']*+'"""
# The text is known to be well-formed, so these are all that starts with `<`.
MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[(?P<data>.*?)\]\]>|<\?.*?\?>|<!(?:{_QUOTED}|[^>\["']++)*+[>\[]"""
    rf"""|<(?P<slash>/?)(?P<name>[^\s/<>]++)(?:{_QUOTED}|[^<>"']++)*+>""",
    re.DOTALL,
)


class Place(NamedTuple):
    """`inside` lies between the two tags. Of `<a/>`, it is the `/>`."""

    name: str
    start: int
    inside: tuple[int, int]
    end: int

    @property
    def is_one_tag(self) -> bool:
        return self.inside[1] == self.end


def element_places(text: str, root: etree._Element) -> dict[etree._Element, Place]:
    """`root` is what the text was parsed to, with no change since."""
    elements, places = root.iter(etree.Element), {}
    opened: list[tuple[etree._Element, re.Match[str]]] = []
    for tag in MARKUP.finditer(text):
        if tag["slash"]:
            element, first = opened.pop()
            places[element] = Place(tag["name"], first.start(), (first.end(), tag.start()), tag.end())
        elif tag["name"] and tag[0].endswith("/>"):
            places[next(elements)] = Place(tag["name"], tag.start(), (tag.end() - 2, tag.end()), tag.end())
        elif tag["name"]:
            opened.append((next(elements), tag))
    return places
