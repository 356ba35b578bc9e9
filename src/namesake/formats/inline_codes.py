"""Show XLIFF's inline codes to a model as short tags, and build the elements again from its output."""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby
from typing import Literal, NamedTuple

from lxml import etree

from namesake.formats.reading import local_name
from namesake.formats.units import Rejected

# The content of any other code is native markup, and no text to translate.
_CONTAINERS = ("g", "mrk", "pc")
_END_OF = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}


class Code(NamedTuple):
    """One end of a container, a whole element, or text that is not to be translated."""

    kind: Literal["open", "close", "whole", "text"]
    element: etree._Element
    text: str = ""


class Protection:
    """Whether text is to be translated. Markers can switch that across the segments of a unit."""

    def __init__(self, translate: bool) -> None:
        self._switches: dict[object, bool] = {None: translate}

    @property
    def translate(self) -> bool:
        return next(reversed(self._switches.values()))

    def start(self, key: object, marker: etree._Element) -> None:
        if setting := _translate_setting(marker):
            self._switches[key] = setting == "yes"

    def end(self, key: object) -> None:
        self._switches.pop(key, None)


class InlineText:
    """The content of an element as text with tags.

    Codes that nest become `<g1>…</g1>` and `<x2/>`, and may move. Where codes overlap, lack their other
    half or must not move, each run of them becomes an unpaired `<u1>`, and those keep their order.
    """

    def __init__(self, element: etree._Element, protection: Protection) -> None:
        self.element = element
        pieces = list(_pieces(element, protection))
        words = "".join(piece for piece in pieces if isinstance(piece, str))
        self.has_words = bool(words.strip())
        # Lengthen the names until the text itself spells no such tag.
        spelt = re.findall(r"</?[gxu](x*)\d", words)
        self._padding = "x" * (max(map(len, spelt), default=-1) + 1)
        self._codes: dict[str, list[Code]] = {}
        self._closers: dict[str, str] = {}
        self._is_fixed = not _may_move([piece for piece in pieces if isinstance(piece, Code)])
        self.text = "".join(self._fixed_tags(pieces) if self._is_fixed else self._movable_tags(pieces))

    def rebuilt(self, translation: str) -> etree._Element:
        """A new element with the translation and the source's codes."""
        parts = re.split(rf"(</?[gxu]{self._padding}\d+/?>)", translation)
        self._check(parts[1::2])
        parents = [etree.Element(self.element.tag, nsmap=self.element.nsmap)]
        for index, part in enumerate(parts):
            for code in self._codes[part] if index % 2 else [Code("text", self.element, part)]:
                if code.kind == "text":
                    _append_text(parents[-1], code.text)
                elif code.kind == "open":
                    parents.append(etree.SubElement(parents[-1], code.element.tag, code.element.attrib))
                elif code.kind == "close":
                    parents.pop()
                else:
                    parents[-1].append(deepcopy(code.element))
                    parents[-1][-1].tail = None
        return parents[0]

    def spell(self, target: etree._Element, protection: Protection) -> str:
        """A translation of this text, with the same tags for the same codes. Its other codes are left out."""
        tags: defaultdict[object, list[str]] = defaultdict(list)
        for tag, codes in self._codes.items():
            for code in codes:
                tags[_identity(code)].append(tag)
        parts: list[str] = []
        for piece in _pieces(target, protection):
            if isinstance(piece, str):
                parts.append(piece)
            elif not (waiting := tags[_identity(piece)]):
                parts.append(piece.text)
            elif (tag := waiting.pop(0)) not in parts:
                parts.append(tag)
        return "".join(parts)

    def _check(self, tags: list[str]) -> None:
        if sorted(tags) != sorted(self._codes):
            raise Rejected("the translation lost, doubled or invented an inline code")
        if self._is_fixed and tags != list(self._codes):
            raise Rejected("the translation changed the order of inline codes")
        awaited: list[str] = []
        for tag in tags:
            if tag in self._closers:
                awaited.append(self._closers[tag])
            elif tag.startswith("</") and not (awaited and awaited.pop() == tag):
                raise Rejected("the inline codes in the translation do not nest")

    def _fixed_tags(self, pieces: list[str | Code]) -> Iterator[str]:
        for _, group in groupby(pieces, key=type):
            run = list(group)
            if codes := [piece for piece in run if isinstance(piece, Code)]:
                tag = f"<u{self._padding}{len(self._codes) + 1}>"
                self._codes[tag] = codes
                yield tag
            else:
                yield from map(str, run)

    def _movable_tags(self, pieces: list[str | Code]) -> Iterator[str]:
        awaited: list[str] = []
        number = 0
        for piece in pieces:
            if isinstance(piece, str):
                yield piece
                continue
            if _ends(piece):
                tag = awaited.pop()
            elif _starts(piece):
                number += 1
                tag = f"<g{self._padding}{number}>"
                self._closers[tag] = f"</{tag[1:]}"
                awaited.append(self._closers[tag])
            else:
                number += 1
                tag = f"<x{self._padding}{number}/>"
            self._codes[tag] = [piece]
            yield tag


def switches_translation_on(element: etree._Element) -> bool:
    return any(marker.get("translate") == "yes" for marker in element.iter("{*}mrk", "{*}sm"))


def _pieces(element: etree._Element, protection: Protection) -> Iterator[str | Code]:
    def text(content: str | None) -> Iterator[str | Code]:
        if content:
            yield content if protection.translate else Code("text", element, content)

    yield from text(element.text)
    for child in element:
        name = local_name(child)
        is_protected = _translate_setting(child) == "no" and not switches_translation_on(child)
        if name in _CONTAINERS and not is_protected and (child.text or len(child)):
            protection.start(child, child)
            yield Code("open", child)
            yield from _pieces(child, protection)
            yield Code("close", child)
            protection.end(child)
        elif name:
            if name == "sm":
                protection.start(child.get("id", ""), child)
            elif name == "em":
                protection.end(child.get("startRef", ""))
            yield Code("whole", child)
        yield from text(child.tail)


def _identity(code: Code) -> object:
    """What a code shares with its copy in the translation."""
    if code.kind == "text":
        return code.text
    return code.kind, local_name(code.element), *map(code.element.get, ("id", "mid", "rid", "startRef"))


def _translate_setting(marker: etree._Element) -> str | None:
    return "no" if marker.get("mtype") == "protected" else marker.get("translate")


def _starts(code: Code) -> object:
    """What the code that ends this one will answer to `_ends`; None if it starts nothing."""
    if code.kind == "open":
        return (code.element,)
    name = local_name(code.element)
    if code.kind == "whole" and name in _END_OF:
        return _END_OF[name], code.element.get("rid") or code.element.get("id")
    return None


def _ends(code: Code) -> object:
    if code.kind == "close":
        return (code.element,)
    name = local_name(code.element)
    if code.kind == "whole" and name in _END_OF.values():
        return name, code.element.get("startRef") or code.element.get("rid") or code.element.get("id")
    return None


def _may_move(codes: list[Code]) -> bool:
    started = []
    for code in codes:
        is_pinned = code.element.get("canReorder", "yes") != "yes" or local_name(code.element) == "it"
        if is_pinned or code.kind == "text":
            return False
        if start := _starts(code):
            started.append(start)
        elif (end := _ends(code)) and not (started and started.pop() == end):
            return False
    return not started


def _append_text(parent: etree._Element, text: str) -> None:
    if not text:
        return
    try:
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + text
        else:
            parent.text = (parent.text or "") + text
    except ValueError:
        raise Rejected("the translation holds a character that XML forbids") from None
