"""Everything that opens and closes: tags, the marks of light markup, and Angular's codes for tags."""

import re
from collections.abc import Sequence

from namesake.find.labels import FAMILY_LABELS, MARK_OPEN, MARKS
from namesake.find.light_markup import mark_name
from namesake.find.structure import End, Role, pair_tags, tag_end
from namesake.text.spans import Span

# Angular numbers its openings and shares one closing: `START_LINK_1` … `CLOSE_LINK`. Chromium has `BEGIN_`.
_CODE = r"(?:(?P<opens>START|BEGIN)|CLOSE|END)_(?P<name>[A-Z][A-Z0-9_]*?)(?:_\d+)?"
_ELEMENT = r"""<(?:x|ph)(?::|\s(?:[^<>]*?\s)?(?:id|name|equiv)=["'])"""
_CODES = re.compile(rf"""(?:{_ELEMENT}|\{{\$){_CODE}(?:["'].*/>|/>|\}})""")


def code_end(name: str) -> End | None:
    """For the id of an inline code that stands for one end of an element, such as `START_LINK`."""
    return _as_end(re.fullmatch(_CODE, name))


def end_of(label: str, text: str) -> End | None:
    """Whether a span opens or closes something, and the name that it shares with its partner."""
    if label in MARKS:
        return End("open" if label == MARK_OPEN else "close", mark_name(text))
    if label in FAMILY_LABELS:
        return None
    return tag_end(label, text) or ("_" in text and _as_end(_CODES.fullmatch(text))) or None


def role_of(label: str, text: str) -> Role | None:
    end = end_of(label, text)
    return end.role if end else None


def pair_spans(line: str, spans: Sequence[Span]) -> dict[int, int]:
    """The index of each properly nested opening span, and that of its closing one."""
    return pair_tags(line, spans, end_of)


def _as_end(code: re.Match[str] | None) -> End | None:
    return End("open" if code["opens"] else "close", code["name"]) if code else None
