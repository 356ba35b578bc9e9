"""The attributes that a reader sees or hears, such as `title` and `alt`, are translated by themselves."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namesake.check.variants import Piece
from namesake.find.labels import MARK_CLOSE
from namesake.find.tags import SHOWN_ATTRIBUTES, forbids_translation
from namesake.protect.messages.expansion import Expansion, Line, Setting, copied, part_of
from namesake.text.spans import Span, replace

_ATTRIBUTE = re.compile(r"""([\w:@.-]++)\s*+=\s*+(?:(\\?["'])(.*?)\2|([^\s"'<>]+?)(?=\s|/?>))""", re.DOTALL)
_LINK_TITLE = re.compile(r"""\]\(\S++ ++(["'])(.*)\1\)""")
_BUTTON = re.compile(r"""(?i)<input\b.*\btype\s*=\s*\\?["']?(?:submit|button|reset)\b""")
_REFERENCE = re.compile(r"&#?\w{1,31};")
_SIGN = re.compile(r"""&(?!#?\w{1,31};)|[<>"']""")


class _Value(NamedTuple):
    tag: Span
    place: Span  # In the tag.
    quote: str


def shown_attributes(line: Line, setting: Setting) -> Expansion | None:
    text = line.text
    if not (("=" in text and "<" in text) or "](" in text):
        return None
    values = [value for span in setting.spans(line) for value in _values(text, span)]
    if not values:
        return None

    def join(texts: Sequence[str]) -> str:
        translation, *shown = texts
        for tag in dict.fromkeys(value.tag for value in values):
            own = {value.place: _escaped(new, value) for value, new in zip(values, shown) if value.tag == tag}  # noqa: B905
            translation = translation.replace(
                tag.text(text), replace(tag.text(text), [*own], own.values())[0], 1
            )
        return translation

    parts = [part_of(line, _unescaped(line, value.place.shifted(value.tag.start))) for value in values]
    return Expansion([part_of(line, [copied(line, 0, len(text))]), *parts], join)


def _values(line: str, span: Span) -> Iterator[_Value]:
    tag = span.text(line)
    if span.label == MARK_CLOSE and (title := _LINK_TITLE.fullmatch(tag)):
        yield _Value(span, Span(*title.span(2), ""), title[1])
    elif span.label == "MARKUP" and tag[1:2].isalpha() and tag[0] == "<" and not forbids_translation(tag):
        for found in _ATTRIBUTE.finditer(tag):
            name, place = found[1].lower(), Span(*found.span(3 if found[2] else 4), "")
            is_shown = name in SHOWN_ATTRIBUTES or (name == "value" and _BUTTON.match(tag))
            if is_shown and any(map(str.isalpha, place.text(tag))):
                yield _Value(span, place, found[2] or "")


def _unescaped(line: Line, value: Span) -> Iterator[Piece]:
    """A reference to a letter or a quote is read as that. Others stay, and are kept as any span is."""
    position = value.start
    for found in _REFERENCE.finditer(line.text, value.start, value.end):
        if (character := html.unescape(found[0])).isalpha() or character in "\"'&":
            yield from (copied(line, position, found.start()), Piece(character, *found.span()))
            position = found.end()
    yield copied(line, position, value.end)


def _escaped(text: str, value: _Value) -> str:
    quote = value.quote or '"'
    harmless = "'" if quote[-1] == '"' else '"'
    text = _SIGN.sub(lambda sign: sign[0] if sign[0] == harmless else html.escape(sign[0]), text)
    return text if value.quote else f'"{text}"'
