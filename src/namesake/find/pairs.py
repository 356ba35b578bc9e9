"""Everything that opens and closes: tags, the marks of light markup, and Angular's codes for tags."""

import re
from collections.abc import Sequence

from namesake.find.labels import FAMILY_LABELS, MARK_OPEN, MARKS
from namesake.find.light_markup import mark_name
from namesake.find.structure import End, Role, pair_tags, tag_end
from namesake.text.angular import CODE_NAME
from namesake.text.spans import Span

_ELEMENT = r"""<(?:x|ph)(?::|\s(?:[^<>]*?\s)?(?:id|name|equiv)=["'])"""
_CODES = re.compile(rf"""(?:{_ELEMENT}|\{{\$){CODE_NAME.pattern}(?:["'].*/>|/>|\}})""")


def end_of(label: str, text: str) -> End | None:
    """Whether a span opens or closes something, and the name that it shares with its partner."""
    if label in MARKS:
        return End("open" if label == MARK_OPEN else "close", mark_name(text))
    if label in FAMILY_LABELS:
        return None
    if "_" in text and (code := _CODES.fullmatch(text)):
        return End("open" if code["opens"] else "close", code["name"])
    return tag_end(label, text)


def role_of(label: str, text: str) -> Role | None:
    end = end_of(label, text)
    return end.role if end else None


def pair_spans(line: str, spans: Sequence[Span]) -> dict[int, int]:
    """The index of each properly nested opening span, and that of its closing one."""
    return pair_tags(line, spans, end_of)
