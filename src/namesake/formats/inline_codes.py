"""The inline codes of XLIFF and TMX as short tags, and elements built again from a text with such tags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count, groupby
from typing import Literal, NamedTuple

from lxml import etree

from namesake.formats.units import Held, Rejected, Unit
from namesake.formats.xml_files import local_name
from namesake.text.angular import CODE_NAME

# The content of any other code is native markup, and no text to translate.
_CONTAINERS = ("g", "mrk", "pc")
_CODES = ("g", "pc", "bpt", "ept", "bx", "ex", "sc", "ec", "x", "ph", "it", "ut")
_SELECTION = re.compile(r"\{\s*[\w.-]+\s*,\s*(?:plural|selectordinal|select)\s*,")
_END_OF = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}


class Code(NamedTuple):
    """One end of a container, a whole element, or text that is not to be translated."""

    kind: Literal["open", "close", "whole", "text"]
    element: etree._Element
    text: str = ""


class _Identity(NamedTuple):
    """What a code shares with its copy in the translation, which may write a pair as one element or two."""

    end: str | None
    id: str | None
    marked_text: str | None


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
    """The content of an element, or of several in a row, as text with tags.

    Codes that nest become `<g1>…</g1>` and `<x2/>`, and may move. Where codes overlap, lack their other
    half or must not move, each run of them becomes an unpaired `<u1>`, and those keep their order.
    """

    def __init__(self, elements: Sequence[etree._Element], protection: Protection) -> None:
        self.element = elements[0]
        pieces = list(_joined_pieces(elements, protection))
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

    def held(self) -> dict[str, Held]:
        return _held(self._codes)

    def spell(self, targets: Sequence[etree._Element], protection: Protection) -> tuple[str, dict[str, Held]]:
        """A translation of this text, with the same tags for the same codes, and what each tag holds."""
        waiting: defaultdict[object, list[str]] = defaultdict(list)
        for tag, codes in self._codes.items():
            for code in codes:
                waiting[_identity(code)].append(tag)
        tags = {
            (_identity(code), _content(code)): tag for tag, codes in self._codes.items() for code in codes
        }
        numbers = count(len(self._codes) - len(self._closers) + 1)
        found: defaultdict[str, list[Code]] = defaultdict(list)
        seen: set[_Identity] = set()
        parts: list[str] = []
        for piece in _joined_pieces(targets, protection):
            if isinstance(piece, str):
                parts.append(piece)
                continue
            identity = _identity(piece)
            seen.add(identity)
            start = identity._replace(end="start")
            if self._is_fixed and identity.end == "end" and waiting[start] and start not in seen:
                continue  # An end before its start counts as lost, since unpaired tags cannot show it.
            if waiting[identity]:
                tag = waiting[identity].pop(0)
                parts.append("" if found[tag] else tag)
                found[tag].append(piece)
            elif _is_code(piece):  # Doubled, or invented.
                tag = tags.setdefault((identity, _content(piece)), f"<x{self._padding}{next(numbers)}/>")
                parts.append(tag)
                found.setdefault(tag, [piece])
            else:  # A translation may add annotations, and copies of a code.
                parts.append(_content(piece))
        # A tag for a run of codes is lost with any one of them.
        lost = {tag for tag in self._codes if _code_count(found[tag]) < _code_count(self._codes[tag])}
        return "".join(part for part in parts if part not in lost), _held(found)

    def _check(self, tags: list[str]) -> None:
        # A language has its own number of plural branches, each with its codes. The check compares those.
        has_branches = bool(_SELECTION.search(self.text)) and not self._is_fixed
        if (not has_branches and sorted(tags) != sorted(self._codes)) or not set(tags) <= set(self._codes):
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
            half, _ = _pairing(piece)
            if half == "end":
                tag = awaited.pop()
            elif half == "start":
                number += 1
                tag = f"<g{self._padding}{number}>"
                self._closers[tag] = f"</{tag[1:]}"
                awaited.append(self._closers[tag])
            else:
                number += 1
                tag = f"<x{self._padding}{number}/>"
            self._codes[tag] = [piece]
            yield tag


def tagged_unit(sources: Sequence[etree._Element], targets: Sequence[etree._Element], key: str) -> Unit:
    """The texts of these elements as one source and one target, with the same tags for the same codes."""
    if len(sources) == len(targets) == 1 and not (len(sources[0]) or len(targets[0])):  # Most have no codes.
        return Unit(sources[0].text or "", targets[0].text or "", key=key, line=targets[0].sourceline)
    inline, line = InlineText(sources, Protection(True)), min(target.sourceline for target in targets)
    target, held = inline.spell(targets, Protection(True))
    return Unit(inline.text, target, key=key, line=line, source_tags=inline.held(), target_tags=held)


def switches_translation_on(element: etree._Element) -> bool:
    return any(marker.get("translate") == "yes" for marker in element.iter("{*}mrk", "{*}sm"))


def _joined_pieces(elements: Sequence[etree._Element], protection: Protection) -> Iterator[str | Code]:
    for index, element in enumerate(elements):
        yield from [" "] if index else []
        yield from _pieces(element, protection)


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
        elif name == "hi":  # TMX marks text with it, and it stands for no markup.
            yield from _pieces(child, protection)
        elif name:
            if name == "sm":
                protection.start(child.get("id", ""), child)
            elif name == "em":
                protection.end(child.get("startRef", ""))
            yield Code("whole", child)
        yield from text(child.tail)


def _identity(code: Code) -> _Identity:
    if code.kind == "text":
        return _Identity(None, None, code.text)
    element, name = code.element, local_name(code.element)
    if name in _END_OF.values() and element.get("i"):
        # TMX's `i` pairs two ends within one language, and the start's `x` matches them across languages.
        starts = element.itersiblings("{*}bpt", preceding=True)
        element = next((start for start in starts if start.get("i") == element.get("i")), element)
    key = next(filter(None, map(element.get, ("startRef", "rid", "id", "mid", "x"))), None)
    return _Identity(_pairing(code)[0], key, None if _is_code(code) else _content(code))


def _is_code(code: Code) -> bool:
    """Annotations and copies of a code may come and go."""
    return code.kind != "text" and local_name(code.element) in _CODES and not code.element.get("copyOf")


def _code_count(codes: list[Code]) -> int:
    return sum(map(_is_code, codes))


def _content(code: Code) -> str:
    """Protected text, or a code's native markup. A `<sub>` in that is translated, and left out."""
    if code.kind != "whole" or code.element.get("copyOf"):
        return code.text
    if not _is_code(code):
        return "".join(code.element.itertext())
    return ((code.element.text or "") + "".join(child.tail or "" for child in code.element)).strip()


def _held(runs: dict[str, list[Code]]) -> dict[str, Held]:
    held = {}
    for tag, codes in runs.items():
        is_spelt_out = all(_content(code) for code in codes if _is_code(code))
        held[tag] = Held("".join(map(_content, codes)) if is_spelt_out else "", _code_count(codes) > 0)
    return held


def _translate_setting(marker: etree._Element) -> str | None:
    return "no" if marker.get("mtype") == "protected" else marker.get("translate")


def _pairing(code: Code) -> tuple[str | None, object]:
    """Whether the code is the `start` or the `end` of a pair, and what its other half shares with it."""
    if code.kind in ("open", "close"):
        return "start" if code.kind == "open" else "end", code.element
    name = local_name(code.element)
    if code.kind == "whole" and (name in _END_OF or name in _END_OF.values()):
        pair_id = next(filter(None, map(code.element.get, ("startRef", "rid", "id", "i"))), None)
        return "start" if name in _END_OF else "end", (_END_OF.get(name, name), pair_id)
    is_alone = code.kind == "whole" and name in ("x", "ph")
    if is_alone and (angular := CODE_NAME.fullmatch(code.element.get("equiv") or code.element.get("id", ""))):
        return "start" if angular["opens"] else "end", angular["name"]
    return None, None


def _may_move(codes: list[Code]) -> bool:
    started = []
    for code in codes:
        is_pinned = code.element.get("canReorder", "yes") != "yes" or local_name(code.element) == "it"
        if is_pinned or code.kind == "text":
            return False
        half, pair = _pairing(code)
        if half == "start":
            started.append(pair)
        elif half == "end" and not (started and started.pop() == pair):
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
