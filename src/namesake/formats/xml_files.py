"""XML, whole or as a stream, with errors that name the file and the line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO, TypeAlias

from lxml import etree

from namesake.errors import NamesakeError

# lxml documents this class as public, despite its name.
Element: TypeAlias = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CHUNK_BYTES = 1 << 15
_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False}


def parse_xml(content: bytes, path: object) -> Element:
    """The root element. No entity is expanded, and nothing outside the file is read."""
    with _well_formed(path):
        root = etree.parse(BytesIO(content), etree.XMLParser(**_SAFE, strip_cdata=False)).getroot()
    _refuse_entities(root, path)
    return root


def stream_xml(stream: IO[bytes], name: str, root_name: str, *tags: str) -> Iterator[Element]:
    """The elements with these tags, as safely as `parse_xml`. Each is forgotten once it is used."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **_SAFE)
    # A file of another kind has none of the tags, and would fill the memory before its root was seen.
    opening: etree.XMLPullParser | None = etree.XMLPullParser(events=["start"], **_SAFE)
    with _well_formed(name):
        while chunk := stream.read(_CHUNK_BYTES):
            if opening is not None and _has_right_root(opening, chunk, root_name, name):
                opening = None
            parser.feed(chunk)
            for _, element in parser.read_events():
                _refuse_entities(element, name)
                yield element
                _forget(element)
        parser.close()


def _forget(element: Element) -> None:
    element.clear()
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent


@contextmanager
def _well_formed(path: object) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = re.sub(r"\s*, line \d+, column \d+$", "", error.msg)
        raise NamesakeError(
            f"{path}, line {error.lineno or 1}: not well-formed XML ({cause}). Mend it or export it again."
        ) from None


def _refuse_entities(element: Element, path: object) -> None:
    if (entity := next(element.iter(etree.Entity), None)) is not None:
        raise NamesakeError(
            f"{path}, line {entity.getparent().sourceline}: the entity {entity.text} is not expanded. "
            "Write its text in its place."
        )


def _has_right_root(parser: etree.XMLPullParser, chunk: bytes, expected: str, path: str) -> bool:
    """False until the root has come."""
    parser.feed(chunk)
    for _, root in parser.read_events():
        if local_name(root) != expected:
            raise NamesakeError(
                f"{path}, line {root.sourceline}: the root is <{local_name(root)}>, not <{expected}>. "
                "Set `format` to what the file holds."
            )
        if (declarations := root.getroottree().docinfo.internalDTD) is not None and declarations.entities():
            raise NamesakeError(
                f"{path}, line 1: no entity is expanded. Write the text of each, and remove the DOCTYPE."
            )
        return True
    return False


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def child(element: Element, name: str) -> Element | None:
    """The first of this name, in any namespace. `find` takes several times as long."""
    return next(element.iterchildren("{*}" + name), None)
