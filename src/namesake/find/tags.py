"""Which angle brackets are tags, and which elements hold no text to translate."""

import re

from namesake.find.family import Context, compiled, cover, matches
from namesake.find.labels import CODE, MARK_CLOSE, MARK_OPEN
from namesake.find.patterns import Patterns, blank
from namesake.find.structure import pair_tags, tag_name
from namesake.text.spans import Span

# These are also words, which a usage line puts in angle brackets.
WORD_TAGS = frozenset(
    "address area article audio base body button caption code data details dialog font footer form head "  # noqa: SIM905
    "header input label legend link main map mark menu meta object option output param picture script "
    "section select source style summary table template time title track var video".split()
)
INLINE_TAGS = frozenset(
    "abbr b bdi bdo big br cite del dfn em i ins kbd nobr q rp rt ruby s samp small span strike strong sub "  # noqa: SIM905
    "sup tt u wbr".split()
)
_OTHER_TAGS = frozenset(
    "a aside blockquote center col colgroup dd div dl dt embed fieldset figcaption figure hr html iframe "  # noqa: SIM905
    "img li nav noscript ol optgroup p pre svg tbody td textarea tfoot th thead tr ul".split()
)
HTML_TAGS = WORD_TAGS | INLINE_TAGS | _OTHER_TAGS
# Their values are shown or read out, and so translated.
SHOWN_ATTRIBUTES = frozenset(
    "abbr alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext label "  # noqa: SIM905
    "placeholder summary title".split()
)
# `<h1>` is a heading, and `<g1>`, `<x1>` and `<u1>` stand for the inline codes of XLIFF.
LONE_WORD = re.compile(r"<(?![ghux]x*\d+>)([^\W\d][\w-]*)>")
_NO_ATTRIBUTES = re.compile(r"<([A-Za-z]+):?\s[^<>=]*(?<!/)>")
WORDS_IN_BRACKETS = re.compile(r"<(?:[^\W\d]|\x00)[^<>=/]*(?<! )>")

# Its first attribute shows that it is a tag, whatever follows, as in `<a rel="external" …>`.
_LOOSE_TAG = r"""<[A-Za-z][\w:-]*+ \s++ [\w:@.-]++ = (?=["']) (?: "[^"<]*+" | '[^'<]*+' | [^<>"'] )*+ >"""
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt", "var"})
_FORBIDS = r"""(?i) ^<(?:script|style)\b | \s translate \s*=\s* \\?["']? no \b
  | \s class \s*=\s* \\?["'] [^"'<>]*? (?<![\w-]) notranslate (?![\w-])"""
_PROGRAM = r"(?is) <(script|style)\b [^<>]*+ > (?: (?!</?\1\b) . )*+ </\1\s*+>"


def tags_and_elements(line: str, spans: list[Span], context: Context) -> list[Span]:
    """An element of code, or one marked `translate="no"`, becomes one span with its tags."""
    if "<" not in line:
        return spans
    if "=" in line:
        spans = cover(spans, matches(_LOOSE_TAG, line, "MARKUP"))
    if "</" not in line:
        return spans
    if "</s" in line.lower():
        spans = cover(spans, matches(_PROGRAM, line, CODE))
    tags = [span for span in spans if span.label == "MARKUP"]
    elements = [
        Span(tags[opening].start, tags[closing].end, CODE)
        for opening, closing in pair_tags(line, tags).items()
        if tag_name(tag := tags[opening].text(line)) in _CODE_TAGS or forbids_translation(tag)
    ]
    return cover(spans, elements)


def words_in_angle_brackets(line: str, spans: list[Span], context: Context) -> list[Span]:
    """Takes away a tag such as `<folder>` or `<Layer %d>`, which HTML does not know and nothing closes."""
    if "<" not in line:
        return spans
    closed = {tag_name(span.text(line)) for span in spans if line.startswith("</", span.start)}

    def is_text(span: Span) -> bool:
        word = LONE_WORD.fullmatch(line, *span[:2]) or _NO_ATTRIBUTES.fullmatch(line, *span[:2])
        if span.label != "MARKUP" or not word or word[1].lower() in closed:
            return False
        # `<Name>` and `<Option>` are words, but `<BR>` is a tag.
        return word[1].lower() not in HTML_TAGS or (word[1].lower() in WORD_TAGS and not word[1].islower())

    def placeholders(words: Span) -> list[Span]:
        inside = Patterns().find_ungrouped(line[words.start + 1 : words.end], any_length=True)
        return [span.shifted(words.start + 1) for span in inside if span.label == "PLACEHOLDER"]

    return [part for span in spans for part in (placeholders(span) if is_text(span) else [span])]


def with_angle_brackets(line: str, spans: list[Span]) -> list[Span]:
    """With the brackets of `<folder>` as marks. No check needs them, but a model would drop them."""
    if "<" not in line:
        return spans
    marks = []
    for words in WORDS_IN_BRACKETS.finditer(blank(line, spans)):
        marks += [
            Span(words.start(), words.start() + 1, MARK_OPEN),
            Span(words.end() - 1, words.end(), MARK_CLOSE),
        ]
    return cover(spans, marks)


def forbids_translation(element: str) -> bool:
    """Whether the first tag says that what it holds must stay as it is."""
    return element.startswith("<") and bool(compiled(_FORBIDS).search(element.partition(">")[0]))
