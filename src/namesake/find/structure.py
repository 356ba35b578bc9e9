"""What ties spans to one another: tags that nest, and specifiers that are filled in order."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal

import regex

from namesake.find.placeholders import FIELD_END, PLACEHOLDER, TAG_NAME, UNNUMBERED_PRINTF
from namesake.text.spans import Span

_VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
# Without attributes these are no HTML, and catalogs put text in them.
_ALSO_XML = ("<link>", "<source>")
_TAG = regex.compile(rf"<(/?) ({TAG_NAME}) (?:[\s%{{].*)? (?<!/)>", regex.VERBOSE | regex.DOTALL)
_UNNUMBERED = regex.compile(rf"(?!%L?n){UNNUMBERED_PRINTF} | \$?\{{ {FIELD_END}", regex.VERBOSE)
# `%02d` is left alone: no URL escapes that control character.
_PERCENT_ESCAPE = regex.compile(r"%%|%(?!0[1-9]d)[0-9A-Fa-f]{2}")
_URL_SIGN = regex.compile(r"[\w\"'][/?#]|//|mailto:|=[\"']?/")


def tag_role(text: str) -> Literal["open", "close"] | None:
    """None for void and self-closing tags, and for what is no tag."""
    tag = _TAG.fullmatch(text)
    if not tag or (tag[2].lower() in _VOID_TAGS and text.replace("/", "") not in _ALSO_XML):
        return None
    return "close" if tag[1] else "open"


def pair_tags(line: str, spans: Sequence[Span]) -> dict[int, int]:
    """The index of each properly nested opening tag, and that of its closing tag.

    A tag left open inside a pair, like the `<li>` of `<ul><li></ul>`, has no partner.
    """
    pairs = {}
    stack: list[tuple[str, int]] = []
    waiting: Counter[str] = Counter()
    for index, span in enumerate(spans):
        text = span.text(line)
        role = tag_role(text)
        if role == "open":
            stack.append((tag_name(text), index))
            waiting[tag_name(text)] += 1
        elif role == "close" and waiting[closed := tag_name(text)]:
            name = None
            while name != closed:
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
