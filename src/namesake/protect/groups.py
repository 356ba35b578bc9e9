"""What belongs together goes behind one mask: `-5 €`, `3 Mio. km`, `3/4`, `%d.%m.%Y`, `file_%s.txt`.

Masked one by one, each span would survive, but the model could drop a sign or swap the parts.
"""

import html
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from namesake.find.values.writing import Written
from namesake.text.spans import Span, merge

JOINABLE = ("NUMBER", "TIME", "VERSION", "IP", "IDENTIFIER", "PLACEHOLDER", "EMOJI")
AMOUNTS = ("NUMBER", "PLACEHOLDER")
JOINER = regex.compile(r"[-–./:,;x×_+=|\\#@~^*]{0,3}|[eE][-+]?|T")
REACH = 40
SIGN = r"(?<![\w%)\]}>.,-])[-−+±#.,]"
# The patterns for what comes before a span are matched backwards from it.
BEFORE_AMOUNT = regex.compile(rf"(?r)\p{{Latin}}*_+|(?:{SIGN})?\p{{Sc}}?[-−]?(?<![\w%)\]}}>.,][-−])")
SPACED_SIGN_BEFORE = regex.compile(r"(?r)\p{Sc}[ \u00a0\u202f]")
AFTER_AMOUNT = regex.compile(r"_[\p{Latin}_]*|\.[a-z]{2,4}\b|[ \u00a0\u202f]?\p{Sc}(?![\w{(])")
LETTERS_BEFORE, LETTERS_AFTER = regex.compile(r"(?r)\p{Latin}*"), regex.compile(r"\p{Latin}*")
# A call or a record with numbers in it: `range(1,10)`, `Meier,12,500`.
CODE = regex.compile(
    r"(?<![\w.,;])(?:[A-Za-z_][\w.]{0,40}+[(\[]-?[\d.]++(?:, ?-?[\d.]++)++[)\]]"
    r"|\p{Latin}++(?:[,;]\d++(?:\.\d++)?+){2,}+(?:[,;]\p{Latin}++)*+(?!\w))"
)
# A model that has rarely seen one turns it into noise.
LONE_SIGN = regex.compile(r"\p{Sc}")


class Group(NamedTuple):
    whole: Span
    parts: list[Span]


def group_values(
    line: str, spans: Sequence[Span], written: Sequence[Written]
) -> tuple[list[Group], dict[Span, str]]:
    """The groups once each number among `spans` is widened to its value, and the text of those values."""
    starts = [span.start for span in spans]
    values = {}
    for span, text, _ in written:
        if bisect_left(starts, span.start) < (last := bisect_left(starts, span.end)):
            # The value of `5 %%` ends inside the placeholder, which must stay whole.
            end = max(span.end, spans[last - 1].end) if line[span.end - 1] == "%" else span.end
            values[span._replace(end=end)] = text + line[span.end : end]
    # Only numbers give way to code, so that a term or a tag is never hidden in it.
    others = [span for span in spans if span.label != "NUMBER"]
    code = [Span(*match.span(), "IDENTIFIER") for match in CODE.finditer(line)] if values else []
    return group_spans(line, merge(set(merge(others, code)) - set(others), values, spans)), values


def group_spans(line: str, spans: Sequence[Span]) -> list[Group]:
    """Each of the sorted spans in one group, and a group with no parts for each lone currency sign."""
    groups: list[Group] = []
    for whole, parts in _widened(line, spans):
        last = groups[-1] if groups else None
        if last and _is_joinable(line, last.parts[-1]) and _is_joinable(line, parts[0]):
            gap = line[last.whole.end : whole.start]
            if JOINER.fullmatch(gap) or (gap == " " and last.parts[-1].label == whole.label == "EMOJI"):
                last.parts.extend(parts)
                groups[-1] = Group(last.whole._replace(end=whole.end), last.parts)
                continue
        groups.append(Group(whole, parts))
    parts_of = dict(groups)
    signs = (Span(*sign.span(), "CURRENCY") for sign in LONE_SIGN.finditer(line))
    return [Group(whole, parts_of.get(whole, [])) for whole in merge(parts_of, signs)]


def _widened(line: str, spans: Sequence[Span]) -> Iterator[Group]:
    taken = 0
    for index, span in enumerate(spans):
        first = max(taken, span.start - REACH)
        last = min(spans[index + 1].start if index + 1 < len(spans) else len(line), span.end + REACH)
        before = after = None
        if span.label in AMOUNTS:
            before = SPACED_SIGN_BEFORE.match(line, first, span.start)
            before = before or BEFORE_AMOUNT.match(line, first, span.start)
            after = AFTER_AMOUNT.match(line, span.end, min(last + 1, len(line)))
        elif _is_letter_entity(line, span):
            before, after = (
                LETTERS_BEFORE.match(line, first, span.start),
                LETTERS_AFTER.match(line, span.end, last),
            )
        taken = min(after.end(), last) if after else span.end
        yield Group(Span(before.start() if before else span.start, taken, span.label), [span])


def _is_joinable(line: str, span: Span) -> bool:
    return span.label in JOINABLE or _is_letter_entity(line, span)


def _is_letter_entity(line: str, span: Span) -> bool:
    """As in `Gr&ouml;&szlig;e`. The entities have to be kept, so their word is too."""
    return span.label == "MARKUP" and html.unescape(span.text(line)).isalpha()
