"""The content of an XLIFF or TMX element as text, with a tag for each inline code.

A code is spelt as the placeholder or tag that it holds. Failing that it is named by its id: `<g:1>` and
`</g:1>` for the two ends of a pair, however the file writes them, and `<x:2/>` for any other.
"""

import re
from collections.abc import Iterator

from lxml import etree

from namesake.find.patterns import Patterns
from namesake.formats.reading import local_name
from namesake.text.spans import between

_PAIRED, _OPENING, _CLOSING = ("g", "pc"), ("bpt", "bx", "sc"), ("ept", "ex", "ec")
_SINGLE = ("x", "ph", "it", "ut")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


def spelt(element: etree._Element) -> str:
    return "".join(_pieces(element, {}))


def _pieces(element: etree._Element, opened: dict[str | None, str]) -> Iterator[str]:
    """`opened` has the name of each pair by TMX's `i`, which need not be the same in two languages."""
    yield element.text or ""
    for child in element:
        kind, name = local_name(child), _name(child)
        if child.get("copyOf") or kind not in (*_PAIRED, *_OPENING, *_CLOSING, *_SINGLE):
            # XLIFF lets a translation copy a code, and add or drop annotations.
            yield from _pieces(child, opened) if kind else ()
        elif kind in _PAIRED:
            yield from (f"<g{name}>", *_pieces(child, opened), f"</g{name}>")
        elif kind in _OPENING:
            opened[child.get("i")] = name
            yield _native(child) or f"<g{name}>"
        elif kind in _CLOSING:
            yield _native(child) or f"</g{opened.get(child.get('i', ''), name)}>"
        else:
            yield _native(child) or f"<x{name}/>"
        yield child.tail or ""


def _name(code: etree._Element) -> str:
    key = next(filter(None, map(code.get, ("startRef", "rid", "id", "x"))), None)
    return ":" + _NOT_IN_A_NAME.sub(lambda odd: f"_{ord(odd[0]):x}", key) if key else ""


def _native(code: etree._Element) -> str | None:
    """The code's content, if the patterns know all of it. A `<sub>` in it is translated, and left out."""
    text = ((code.text or "") + "".join(child.tail or "" for child in code)).strip()
    spans = Patterns().find_ungrouped(text, any_length=True)
    is_code = all(span.label in ("PLACEHOLDER", "MARKUP") for span in spans)
    return text if is_code and not "".join(between(text, spans)).strip() else None
