"""What ties spans to one another: tags that nest, and specifiers that are filled in order."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

import regex

from namesake.find.placeholders import FIELD_END, PLACEHOLDER, TAG_NAME, UNNUMBERED_PRINTF
from namesake.text.spans import Span

VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
# Without attributes these are no HTML, and catalogs put text in them.
_ALSO_XML = ("<link>", "<source>")
_TAG = regex.compile(rf"<(/?) ({TAG_NAME}) (?:[\s%{{].*)? (?<!/)>", regex.VERBOSE | regex.DOTALL)
_UNNUMBERED = regex.compile(rf"(?!%L?n){UNNUMBERED_PRINTF} | \$?\{{ {FIELD_END}", regex.VERBOSE)
# `%02d` is left alone: no URL escapes that control character.
_PERCENT_ESCAPE = regex.compile(r"%%|%(?!0[1-9]d)[0-9A-Fa-f]{2}")
_URL_SIGN = regex.compile(r"[\w\"'][/?#]|//|mailto:|=[\"']?/")


Role = Literal["open", "close"]


class End(NamedTuple):
    """One end of a pair. The other has the same name."""

    role: Role
    name: str


# Takes a span's label and text.
ReadEnd = Callable[[str, str], End | None]


def tag_role(text: str) -> Role | None:
    """None for void and self-closing tags, and for what is no tag."""
    tag = _TAG.fullmatch(text)
    if not tag or (tag[2].lower() in VOID_TAGS and text.replace("/", "") not in _ALSO_XML):
        return None
    return "close" if tag[1] else "open"


def tag_end(label: str, text: str) -> End | None:
    role = tag_role(text) if text.startswith("<") else None
    return End(role, tag_name(text)) if role else None


def pair_tags(line: str, spans: Sequence[Span], read: ReadEnd = tag_end) -> dict[int, int]:
    """The index of each properly nested opening tag, and that of its closing tag.

    A tag left open inside a pair, like the `<li>` of `<ul><li></ul>`, has no partner.
    """
    pairs = {}
    stack: list[tuple[str, int]] = []
    waiting: Counter[str] = Counter()
    for index, span in enumerate(spans):
        end = read(span.label, span.text(line))
        if end and end.role == "open":
            stack.append((end.name, index))
            waiting[end.name] += 1
        elif end and waiting[end.name]:
            name = None
            while name != end.name:
                name, opening = stack.pop()
                waiting[name] -= 1
            pairs[opening] = index
    return dict(sorted(pairs.items()))


def tag_name(text: str) -> str:
    tag = _TAG.fullmatch(text)
    return tag[2].lower() if tag else ""


def is_ordered(text: str) -> bool:
    """Whether the text is or holds a placeholder that takes the next argument, as `%s` and `{}` do."""
    if "%" not in text and "{" not in text:
        return False
    if _URL_SIGN.search(text):
        text = _PERCENT_ESCAPE.sub(" ", text)
    return any(_UNNUMBERED.fullmatch(match[0]) for match in _placeholder().finditer(text))


@cache
def _placeholder() -> regex.Pattern[str]:
    return regex.compile(PLACEHOLDER, regex.VERBOSE)
