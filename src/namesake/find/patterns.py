"""Spans that have a recognisable form: URLs, placeholders, markup, emoji, numbers and the like."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import regex

from namesake.errors import NamesakeError
from namesake.find.digits import IDENTIFIER, IP, NUMBER, TIME, VERSION, join_digit_groups
from namesake.find.labels import FAMILY_LABELS
from namesake.find.placeholders import MARKUP, PLACEHOLDER
from namesake.find.urls import EMAIL, URL
from namesake.text.spans import Span, merge

MAX_LINE_LENGTH = 100_000
CUSTOM_TIMEOUT_SECONDS = 2.0

_PICTURE = r"""(?: [\p{Extended_Pictographic}\p{Emoji_Modifier}]
    [\ufe0e\ufe0f]? \p{Emoji_Modifier}? \ufe0f? [\U000e0020-\U000e007f]*+ )"""
EMOJI = rf"(?: \p{{Regional_Indicator}}{{1,2}} | [0-9\#*]\ufe0f?\u20e3 | {_PICTURE} (?:\u200d{_PICTURE})*+ )"

# How far around its match a user's pattern is taken to look.
_REACH = 200
_TAKEN = "\x00"
_LABEL = regex.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class _Stage:
    """Patterns that compete, the leftmost match winning.

    `hint` is a quick test of a line, and `start` one of a position, that every match passes.
    """

    def __init__(self, hint: str, start: str, **patterns: str) -> None:
        # `re` is twice as fast, but has its own idea of a letter and a digit.
        self.hint = (regex if r"\w" in hint or r"\d" in hint else re).compile(hint)
        choices = "|".join(f"(?P<{label}>{pattern})" for label, pattern in patterns.items())
        self._expression = f"{start}(?:{choices})"

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        return regex.compile(self._expression, regex.VERBOSE | regex.V1)

    def find(self, line: str) -> list[Span]:
        return self._find_between(line, 0, len(line)) if self.hint.search(line) else []

    def _find_between(self, line: str, start: int, end: int) -> list[Span]:
        return [
            Span(*match.span(), str(match.lastgroup)) for match in self.pattern.finditer(line, start, end)
        ]


class _WordStage(_Stage):
    """Patterns that hold no plain space, so that only the words with a hint need a search."""

    def find(self, line: str) -> list[Span]:
        spans: list[Span] = []
        end = 0
        while hint := self.hint.search(line, end):
            space = line.find(" ", hint.start())
            end = space if space >= 0 else len(line)
            spans += self._find_between(line, line.rfind(" ", 0, hint.start()) + 1, end)
        return spans


class _SignStage(_Stage):
    """Patterns that start at a hint, so that no other place needs a try."""

    def find(self, line: str) -> list[Span]:
        spans = []
        end = 0
        while hint := self.hint.search(line, end):
            if match := self.pattern.match(line, hint.start()):
                spans.append(Span(*match.span(), str(match.lastgroup)))
            end = (match or hint).end()
        return spans


_CODE = _SignStage(r"[<&%{$#\\\x1b]", "", MARKUP=MARKUP, PLACEHOLDER=PLACEHOLDER)
_CODE_AND_ADDRESSES = _Stage(
    r"[.:@](?:(?<=@)|//|(?<=[\w-]\.)[a-z]{2}|(?<=[Ww]{3}\.))",
    "",
    MARKUP=MARKUP,
    PLACEHOLDER=PLACEHOLDER,
    EMAIL=EMAIL,
    URL=URL,
)
_EMOJI = _Stage(r"[©®\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001ffff]", "", EMOJI=EMOJI)
_DIGITS = _WordStage(
    r"\d",
    r"(?=\d|(?<![\p{Latin}_])[\p{Latin}_]*+[-:]?[\d:a-fA-F])",
    IP=IP,
    TIME=TIME,
    VERSION=VERSION,
    IDENTIFIER=IDENTIFIER,
    NUMBER=NUMBER,
)


class Patterns:
    """The basic patterns, and a user's own, which may cover code and addresses but never split them.

    Models are trained on what these find, so a change here changes training text. Add to `FullPatterns`.
    """

    def __init__(self, custom: Mapping[str, str] | None = None) -> None:
        self.custom = dict(custom or {})
        self._compiled = {label: _compile(label, pattern) for label, pattern in self.custom.items()}

    def find(self, line: str, dialects: Sequence[str] = ()) -> list[Span]:
        """Sorted spans that do not overlap. `dialects` are the formats that a file declares for the line."""
        return join_digit_groups(line, self.find_ungrouped(line, dialects))

    def find_ungrouped(
        self, line: str, dialects: Sequence[str] = (), *, any_length: bool = False
    ) -> list[Span]:
        """As `find`, but digits with a plain space between them are separate numbers."""
        if len(line) > MAX_LINE_LENGTH and not any_length:
            raise NamesakeError(
                f"The line has {len(line):,} characters and the limit is {MAX_LINE_LENGTH:,}. "
                "Split it into shorter lines."
            )
        return self._add_values(line, self._find_code(line, dialects), dialects)

    def _find_code(self, line: str, dialects: Sequence[str]) -> list[Span]:
        return (_CODE_AND_ADDRESSES if _CODE_AND_ADDRESSES.hint.search(line) else _CODE).find(line)

    def _add_values(self, line: str, spans: list[Span], dialects: Sequence[str]) -> list[Span]:
        if not line.isascii() and (emoji := _EMOJI.find(blank(line, spans))):
            spans = sorted(spans + emoji)
        if self._compiled:
            spans = merge(_widened(self._find_custom(line, spans), spans), spans)
        return sorted(spans + _DIGITS.find(blank(line, spans)))

    def is_users(self, line: str, span: Span) -> bool:
        """Whether a user's pattern gave the span. Its label may also be that of a pattern family."""
        if span.label not in self._compiled:
            return False
        pattern, start = self._compiled[span.label], max(span.start - _REACH, 0)
        nearby = pattern.finditer(line, start, span.end + _REACH, timeout=CUSTOM_TIMEOUT_SECONDS)
        return span.label not in FAMILY_LABELS or any(span.overlaps(Span(*m.span(), "")) for m in nearby)

    def _find_custom(self, line: str, solid: Sequence[Span]) -> list[Span]:
        """The user's matches, but for those that are only a part of a solid span."""
        spans = []
        taken = bytearray(len(line))
        for label, pattern in self._compiled.items():
            try:
                places = [match.span() for match in pattern.finditer(line, timeout=CUSTOM_TIMEOUT_SECONDS)]
            except TimeoutError:
                raise NamesakeError(
                    f"The pattern for {label} took more than {CUSTOM_TIMEOUT_SECONDS:g} s on one line. "
                    "Simplify it: a repeat inside a repeat, such as (a+)+, is the usual cause."
                ) from None
            for start, end in places:
                holder = _holder(solid, start) or _holder(solid, end)
                if holder and holder.start <= start and end <= holder.end:
                    continue
                if start < end and not any(taken[start:end]):
                    taken[start:end] = b"\x01" * (end - start)
                    spans.append(Span(start, end, label))
        return sorted(spans)


def parse_pattern_options(options: Iterable[str]) -> dict[str, str]:
    """`LABEL=REGEX` options as a mapping. A label given twice matches either expression."""
    choices: dict[str, list[str]] = {}
    for option in options:
        label, _, pattern = option.partition("=")
        if not pattern:
            raise NamesakeError(f"The pattern {option!r} is not LABEL=REGEX. Write it as in SKU=[A-Z]+-\\d+.")
        _compile(label, pattern)
        choices.setdefault(label, []).append(pattern)
    # (?|...) numbers the groups of each choice from 1, so that back-references still hold.
    return {
        label: patterns[0] if len(patterns) == 1 else "(?|" + "|".join(f"(?:{p})" for p in patterns) + ")"
        for label, patterns in choices.items()
    }


def _compile(label: str, pattern: str) -> regex.Pattern[str]:
    if not _LABEL.fullmatch(label):
        raise NamesakeError(
            f"The pattern label {label!r} is not a name. Start with a letter and use letters, digits, _ or -."
        )
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, RecursionError) as error:
        raise NamesakeError(
            f"The pattern for {label}, {pattern}, is not a regular expression: {error}. "
            "Put a backslash before a character that is meant literally."
        ) from None


def _holder(spans: Sequence[Span], position: int) -> Span | None:
    """The one of the sorted spans that a cut at this position would split."""
    before = bisect_left(spans, (position,))
    return spans[before - 1] if before and position < spans[before - 1].end else None


def _widened(custom: Sequence[Span], solid: Sequence[Span]) -> list[Span]:
    """Each custom span grown over the solid ones that it cuts into. Two that cut into the same become one."""
    grown: list[Span] = []
    for span in custom:
        start, end = (_holder(solid, span.start) or span).start, (_holder(solid, span.end) or span).end
        if grown and start < grown[-1].end:
            grown[-1] = grown[-1]._replace(end=end)
        else:
            grown.append(Span(start, end, span.label))
    return grown


def blank(line: str, spans: Sequence[Span]) -> str:
    """The line with NUL, which no built-in pattern matches, for each character of the sorted spans."""
    if not spans:
        return line
    pieces: list[str] = []
    position = 0
    for start, end, _ in spans:
        pieces += (line[position:start], _TAKEN * (end - start))
        position = end
    return "".join(pieces) + line[position:]
