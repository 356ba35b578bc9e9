"""Spans that hold others, such as `<code>%s --all</code>`. One that changed is compared part by part."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from namesake.check.copies import Search, pair_copies
from namesake.check.problems import Problem, problem_at
from namesake.find.labels import CODE, HASHTAG, MARK_CLOSE, MARK_OPEN, OPTION, PATH
from namesake.find.patterns import Patterns
from namesake.text.spans import Span, between

_WHOLES = frozenset({CODE, PATH, OPTION, HASHTAG, MARK_OPEN, MARK_CLOSE})
# Code may hold code, and then a path, which may be bare on the other side.
_ROUNDS = ({CODE}, {CODE}, _WHOLES)


def open_changed(
    search: Search, source: str, wanted: Sequence[Span], output: str, found: Sequence[Span]
) -> tuple[list[Span], list[Span], list[Problem]]:
    """The spans of both sides, with its parts in place of each whole that has no copy; and those wholes."""
    problems: list[Problem] = []
    if not any(span.label in _WHOLES for span in (*wanted, *found)):
        return list(wanted), list(found), problems
    for labels in _ROUNDS:
        ours = [span for span in wanted if span.label in labels and not search.is_users(source, span)]
        theirs = [span for span in found if span.label in labels and not search.is_users(output, span)]
        copies, surplus = pair_copies(source, ours, output, theirs)
        lost = {s: parts for s in ours if s not in copies and (parts := _parts(search, source, s))}
        new = {s: parts for s in surplus if (parts := _parts(search, output, s))}
        # Where only a placeholder differs, as in `/tmp/%s` and `/tmp/%1$s`, that is the one to judge.
        frames = Counter(_frame(output, whole, parts) for whole, parts in new.items())
        for whole, parts in lost.items():
            frames[frame := _frame(source, whole, parts)] -= 1
            if frames[frame] < 0 and not any(whole.overlaps(problem.span) for problem in problems[-1:]):
                problems.append(problem_at("lost", whole, source))
        wanted = [part for span in wanted for part in lost.get(span, [span])]
        found = [part for span in found for part in new.get(span, [span])]
    return list(wanted), list(found), problems


def _parts(search: Search, line: str, whole: Span) -> list[Span]:
    text = whole.text(line)
    if whole.label == CODE and text[0] == "<":
        start, end = text.index(">") + 1, text.rindex("<")
        inner = [span.shifted(start) for span in search.parts(text[start:end])]
        parts = [Span(0, start, "MARKUP"), *inner, Span(end, len(text), "MARKUP")]
    elif whole.label == CODE and text[0] == "`":
        parts = search.parts(text.replace("`", " "))
    else:
        parts = _basic(*search.patterns.custom.items()).find_ungrouped(text, any_length=True)
        if whole.label != HASHTAG:
            # The `1` of `/etc/rc1.d` is no number, and the `\n` of `C:\new` no escape.
            kept = ("PLACEHOLDER", *search.patterns.custom)
            parts = [part for part in parts if part.label in kept and text[part.start] != "\\"]
    return [part.shifted(whole.start) for part in parts]


def _frame(line: str, whole: Span, parts: Sequence[Span]) -> tuple[str, ...]:
    slots = [part.shifted(-whole.start) for part in parts if part.label == "PLACEHOLDER"]
    return tuple(between(whole.text(line), slots))


@cache
def _basic(*custom: tuple[str, str]) -> Patterns:
    return Patterns(dict(custom))
