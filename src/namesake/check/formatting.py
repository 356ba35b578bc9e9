"""Markup that a translator may add, drop or exchange, since it only changes how the text looks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from namesake.check.problems import Problem
from namesake.find.structure import pair_tags, tag_name
from namesake.find.tags import INLINE_TAGS

_LINE_BREAK = re.compile(r"(?i)<(?:w?br|nl)\s*/?>|\\n")
_BROKEN = re.compile(r"(?i)<\s+/?[a-z]+\s*/?>|</\s|</br|\\ n")
_EMPHASIS = re.compile(r"</?(?:b|i|u|em|strong|tt)>")
# An element around a part of a word, as in `<b>U</b>niform`. The translation has another word.
_IN_WORD = re.compile(r"<(b|i|u|em|strong)>[^\W\d]++</\1>(?=[a-z]{2})")
# Qt's rich text is a whole page, which a translator lays out anew. Its paragraphs need no closing tag.
_PAGE = re.compile(r"\s*<(?:qt|html)>")
_LAYOUT = re.compile(r"</?(?:qt|html|p|para|b|i|u|em|strong|tt|(?:br|nl) ?/?)>")
_MUST_PAIR = re.compile(r"<(/?)(b|i|u|em|strong|tt)>")


def reformatted(source: str, output: str, problems: Sequence[Problem]) -> Iterator[Problem]:
    """Those of the lost and invented spans that leave well-formed text with the same content."""
    lost, new = (
        [p for p in problems if p.kind == kind and p.text[:1] in "<\\"] for kind in ("lost", "invented")
    )
    if not (lost or new) or _BROKEN.search(output):
        return
    if (_PAGE.match(source) or _PAGE.match(output)) and _is_balanced(output):
        yield from (tag for tag in (*lost, *new) if _LAYOUT.fullmatch(tag.text))
    gone, come = ([tag for tag in tags if _LINE_BREAK.fullmatch(tag.text)] for tags in (lost, new))
    if not (gone and come):
        yield from (
            tag for tag in (*gone, *come) if tag.text in output and (tag.text[0] == "<" or tag.text in source)
        )
    bare = [
        tag
        for tag in new
        if tag.label == "MARKUP" and "=" not in tag.text and tag_name(tag.text) in INLINE_TAGS
    ]
    whole = [bare[index] for pair in pair_tags(output, [tag.span for tag in bare]).items() for index in pair]
    yield from whole
    gone, come = ([tag for tag in tags if _EMPHASIS.fullmatch(tag.text)] for tags in (lost, whole))
    if len(gone) == len(come) and _is_balanced(output):
        yield from gone
    for name, count in Counter(_IN_WORD.findall(source)).items():
        opening, closing = ([p for p in lost if p.text == tag] for tag in (f"<{name}>", f"</{name}>"))
        if len(opening) == len(closing) <= count:
            yield from (*opening, *closing)


def _is_balanced(line: str) -> bool:
    tags = Counter(_MUST_PAIR.findall(line))
    return all(tags["", name] == tags["/", name] for _, name in tags)
